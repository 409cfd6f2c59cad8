#include "core/marshal/input.h"

#include "vm/calls/call.h"

namespace carmine::marshal {

void Input::raise_too_short() const { raise(cx_, Builtin::ArgumentError, "marshal data too short"); }

uint8_t Input::byte_from_stream() {
  if (string_ != nullptr) raise_too_short();
  const Value next = call(cx_, source_, "getbyte"_sym);
  if (next.is_nil()) raise(cx_, Builtin::EOFError, "end of file reached");
  return static_cast<uint8_t>(to_int64(cx_, next));
}

int64_t Input::number() {
  const int first = static_cast<int8_t>(byte());
  if (first > 4 || first < -4) return first > 0 ? first - 5 : first + 5;
  const int length = std::abs(first);
  int64_t number = 0;
  for (int i = 0; i < length; ++i) number |= int64_t{byte()} << (8 * i);
  return first < 0 ? number - (int64_t{1} << (8 * length)) : number;
}

size_t Input::count() {
  const int64_t count = number();
  if (count < 0) raise(cx_, Builtin::ArgumentError, "negative length in marshal data");
  return count;
}

String& Input::bytes(size_t length) {
  if (string_ != nullptr) {
    if (length > string_->size() - position_) raise_too_short();
    return String::create(cx_, string_->view().substr(std::exchange(position_, position_ + length), length),
                          Encoding::Binary);
  }
  if (length == 0) return String::create(cx_, "", Encoding::Binary);
  const Value read = call(cx_, source_, "read"_sym, {Value::fixnum(static_cast<int64_t>(length))});
  if (read.is_nil()) raise_too_short();
  const String& text = to_str(cx_, read);
  if (text.size() != length) raise_too_short();
  return String::create(cx_, text.view(), Encoding::Binary);
}

}  // namespace carmine::marshal
