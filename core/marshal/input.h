#pragma once

#include "vm/binding.h"

namespace carmine::marshal {

// The bytes of a dump, from a String or a stream. It never reads a stream past the dump's end.
class Input {
 public:
  Input(Context& cx, Value source) : cx_(cx), source_(source), string_(source.try_as<String>()) {}

  uint8_t byte() {
    return string_ != nullptr && position_ < string_->size() ? string_->data()[position_++] : byte_from_stream();
  }
  int64_t number();
  // A number that is not negative.
  size_t count();
  // A new binary String.
  String& bytes(size_t length);
  String& counted_bytes() { return bytes(count()); }

 private:
  uint8_t byte_from_stream();
  [[noreturn]] void raise_too_short() const;

  Context& cx_;
  Value source_;
  String* string_;
  size_t position_ = 0;
};

}  // namespace carmine::marshal
