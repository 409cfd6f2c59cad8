// A string as bytes.
#include <dlfcn.h>

#include <cerrno>

#include "core/string/string.h"
#include "vm/calls/call.h"
#include "vm/objects/range.h"

namespace carmine {
namespace {

int64_t signed_size(const String& string) { return static_cast<int64_t>(string.size()); }
int64_t bytesize(Context& /*cx*/, String& self) { return signed_size(self); }

Value get_byte(Context& /*cx*/, String& self, int64_t index) {
  const size_t offset = index < 0 ? index + self.size() : index;
  return offset < self.size() ? Value::fixnum(static_cast<uint8_t>(self.data()[offset])) : nil;
}

char low_byte(Value integer) { return static_cast<char>(low_bits(integer)); }

Value set_byte(Context& cx, String& self, int64_t index, Value value) {
  const char byte = low_byte(value.is_fixnum() ? value : to_integer(cx, value));
  const size_t offset = index < 0 ? index + self.size() : index;
  if (offset >= self.size()) raise(cx, Builtin::IndexError, "index ", index, " out of string");
  const bool stays_ascii = self.known_code_range() == CodeRange::Ascii && (byte & 0x80) == 0;
  self.mutable_data(cx)[offset] = byte;
  if (stays_ascii) self.set_code_range(CodeRange::Ascii);
  return value;
}

String* byteslice(Context& cx, String& self, Value first, std::optional<Value> second) {
  std::optional<Extent> extent;
  if (!second && first.is<Range>()) {
    extent = clip_extent(cx, first.as<Range>(), signed_size(self));
    if (extent) extent = clip_extent(extent->start, extent->length, signed_size(self));  // `to_int` may shrink it.
  } else {
    const int64_t start = to_int64(cx, first);
    const int64_t length = second ? to_int64(cx, *second) : 1;
    extent = clip_extent(start, length, signed_size(self));
    if (!second && extent && extent->length == 0) return nullptr;
  }
  return extent ? &self.substring(cx, extent->start, extent->length) : nullptr;
}

Extent checked_extent(Context& cx, String& string, Extent wanted) {
  if (wanted.length < 0) raise(cx, Builtin::IndexError, "negative length ", wanted.length);
  const std::optional<Extent> extent = clip_extent(wanted.start, wanted.length, signed_size(string));
  if (!extent) raise(cx, Builtin::IndexError, "index ", wanted.start, " out of string");
  require_character_boundary(cx, string, extent->start);
  require_character_boundary(cx, string, extent->start + extent->length);
  return *extent;
}

Extent extent_of_range(Context& cx, String& string, Value range) {
  const std::optional<Extent> extent = clip_extent(cx, binding::convert<Range&>(cx, range), signed_size(string));
  if (!extent) raise(cx, Builtin::RangeError, inspect(cx, range), " out of range");
  return *extent;
}

// (index, length, text [, index, length]) or (range, text [, range])
String& bytesplice(Context& cx, String& self, Arguments arguments) {
  const size_t count = arguments.size();
  if (count != 2 && count != 3 && count != 5)
    raise(cx, Builtin::ArgumentError, "wrong number of arguments (given ", count, ", expected 2, 3, or 5)");
  const bool by_ranges = count == 2 || (count == 3 && !arguments[0].is_integer());
  auto extent_at = [&](String& string, size_t position) {
    if (position >= count) return Extent{0, signed_size(string)};
    if (by_ranges) return extent_of_range(cx, string, arguments[position]);
    return Extent{to_int64(cx, arguments[position]), to_int64(cx, arguments[position + 1])};
  };
  Extent target = extent_at(self, 0);
  String& text = to_str(cx, arguments[by_ranges ? 1 : 2]);
  Extent source = extent_at(text, by_ranges ? 2 : 3);
  target = checked_extent(cx, self, target);
  source = checked_extent(cx, text, source);
  const Encoding encoding = common_encoding(cx, self, text);
  const CodeRange range = text.is_ascii() ? CodeRange::Ascii : CodeRange::Unknown;
  self.replace_bytes(cx, target.start, target.length, text.view().substr(source.start, source.length), range);
  self.set_encoding(cx, encoding);
  return self;
}

String& append_as_bytes(Context& cx, String& self, Arguments additions) {
  check_frozen(cx, self);
  for (Value addition : additions) {
    if (!addition.is_integer() && !addition.is<String>())
      raise(cx, Builtin::TypeError, "wrong argument type ", real_class_of(cx, addition),
            " (expected String or Integer)");
  }
  const size_t original_size = self.size();
  const bool extends_ascii = is_ascii_compatible(self.encoding());
  for (Value addition : additions) {
    const char byte = addition.is_integer() ? low_byte(addition) : '\0';
    auto* text = addition.try_as<String>();
    const bool is_ascii = text != nullptr ? text->known_code_range() == CodeRange::Ascii : (byte & 0x80) == 0;
    const std::string_view bytes = text == nullptr ? std::string_view(&byte, 1)
                                   : text == &self ? self.view().substr(0, original_size)
                                                   : text->view();
    self.append_bytes(cx, bytes, is_ascii && extends_ascii ? CodeRange::Ascii : CodeRange::Unknown);
  }
  return self;
}

String& binary(Context& cx, String& self) {
  String& copy = self.duplicate(cx);
  copy.set_encoding(cx, Encoding::Binary);
  return copy;
}

uint64_t sum(Context& /*cx*/, String& self, std::optional<int64_t> bits) {
  uint64_t total = 0;
  for (char byte : self.view()) total += static_cast<uint8_t>(byte);
  const int64_t width = bits.value_or(16);
  return width > 0 && width < 64 ? total & ((uint64_t{1} << width) - 1) : total;
}

// libcrypt is opened on first use, since linking it would slow every start-up.
String& crypt(Context& cx, String& self, String& salt) {
  require_ascii_compatible(cx, self);
  require_ascii_compatible(cx, salt);
  if (salt.view().substr(0, salt.view().find('\0')).size() < 2)
    raise(cx, Builtin::ArgumentError, "salt too short (need >=2 bytes)");
  if (self.view().find('\0') != not_found) raise(cx, Builtin::ArgumentError, "string contains null byte");
  void* library = dlopen("libcrypt.so.1", RTLD_LAZY);
  auto* hash = library == nullptr
                   ? nullptr
                   : reinterpret_cast<char* (*)(const char*, const char*, void*)>(dlsym(library, "crypt_r"));
  if (hash == nullptr) raise(cx, Builtin::NotImplementedError, "crypt() function is unimplemented on this machine");
  constexpr size_t work_area_size = 32768;  // `struct crypt_data`
  const char* result = hash(self.data(), salt.data(), heap::allocate(work_area_size));
  if (result == nullptr) raise_system_error(cx, errno, "crypt");
  return String::create(cx, result, Encoding::Binary);
}

constexpr MethodDefinition methods[] = {
    method<bytesize>("bytesize"),
    method<get_byte>("getbyte"),
    method<set_byte>("setbyte"),
    method<byteslice>("byteslice"),
    method<bytesplice>("bytesplice"),
    method<append_as_bytes>("append_as_bytes"),
    method<binary>("b"),
    method<sum>("sum"),
    method<crypt>("crypt"),
};

}  // namespace

void define_string_bytes(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
