// Making, comparing and joining strings.
#include "core/string/string.h"

#include <algorithm>
#include <bit>

#include "core/core.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

Value allocate_string(Context& cx, Module& klass) {
  String& string = String::with_capacity(cx, 0, Encoding::Binary);
  string.klass = &klass;
  return string;
}

bool is_plain(Context& cx, const String& string) { return string.klass == &cx.builtin(Builtin::String); }

String& initialize(Context& cx, String& self, std::optional<Value> source, Keywords keywords) {
  keywords.allow_only(cx, {"encoding"_sym, "capacity"_sym});
  if (source) self.assign(cx, to_str(cx, *source));
  if (const Value encoding = keywords.get(cx, "encoding"_sym, nil); !encoding.is_nil())
    self.set_encoding(cx, to_encoding(cx, encoding));
  if (const Value capacity = keywords.get(cx, "capacity"_sym, nil); !capacity.is_nil())
    self.reserve(cx, std::max<int64_t>(to_int64(cx, capacity), 0));
  return self;
}

String* try_convert_string(Context& cx, Value /*self*/, Value value) { return try_to_str(cx, value); }

String& replace(Context& cx, String& self, Value other) {
  check_frozen(cx, self);
  self.assign(cx, to_str(cx, other));
  return self;
}

String& clear(Context& cx, String& self) {
  self.keep_only(cx, 0, 0);
  return self;
}

// Like a literal, it has nothing but its text.
bool is_bare(Context& cx, const String& string) { return is_plain(cx, string) && string.shape == 0; }

Value dup(Context& cx, String& self) {
  if (is_bare(cx, self)) return self.duplicate(cx);
  Object& copy = allocate_instance(cx, real_class_of(cx, self)).as_object();
  copy_fields(cx, self, copy);
  call(cx, copy, "initialize_dup"_sym, {self});
  return copy;
}

String& freeze(Context& cx, String& self) {
  self.check_unlocked(cx);
  self.freeze();
  return self;
}

String& copy_in_class(Context& cx, String& self) {
  String& copy = self.duplicate(cx);
  copy.klass = &self.klass->real_class();
  return copy;
}

String& unfrozen(Context& cx, String& self) {
  return self.is_frozen() || self.is_chilled() ? copy_in_class(cx, self) : self;
}

String& deduplicated(Context& cx, String& self) {
  if (is_bare(cx, self)) return deduplicate(cx, self);
  if (self.is_frozen()) return self;
  String& copy = copy_in_class(cx, self);
  return is_plain(cx, copy) ? deduplicate(cx, copy) : freeze(cx, copy);
}

String& to_s(Context& cx, String& self) {
  return &self.klass->real_class() == &cx.builtin(Builtin::String) ? self : self.duplicate(cx);
}

Symbol to_sym(Context& cx, String& self) { return intern(cx, self); }
size_t size(Context& cx, String& self) { return character_count(cx, self); }
bool is_empty(Context& /*cx*/, String& self) { return self.empty(); }
uint64_t hash(Context& cx, String& self) { return to_hash_code(self.hash(cx)); }
bool is_eql(Context& /*cx*/, String& self, Value other) {
  return other.is<String>() && self.equals(other.as<String>());
}

bool is_equal(Context& cx, String& self, Value other) {
  if (other.is<String>()) return self.equals(other.as<String>());
  return responds_to(cx, other, "to_str"_sym) && equal(cx, other, self);
}

std::optional<int> order(Context& cx, String& self, Value other) {
  if (String* text = try_to_str(cx, other)) return compare_strings(self, *text);
  const RecursionGuard guard(cx, "<=>"_sym, self, other);
  const Value reversed = guard.is_recursive() ? nil : try_call(cx, other, "<=>"_sym, {self});
  if (reversed.is_nil() || reversed.is_undefined()) return std::nullopt;
  return -comparison_sign(cx, reversed, self, other);
}

String& plus(Context& cx, String& self, String& other) {
  const Encoding encoding = self.encoding() == other.encoding() ? self.encoding() : common_encoding(cx, self, other);
  String& sum = String::with_capacity(cx, self.size() + other.size(), encoding);
  sum.append_bytes(cx, self.view(), self.known_code_range());
  if (!other.empty()) sum.append_bytes(cx, other.view(), other.known_code_range());
  if (self.empty() && self.encoding() != other.encoding()) sum.set_code_range(CodeRange::Unknown);
  return sum;
}

String& times(Context& cx, String& self, int64_t count) {
  if (count < 0) raise(cx, Builtin::ArgumentError, "negative argument");
  int64_t size = 0;
  if (__builtin_mul_overflow(self.size(), count, &size)) raise(cx, Builtin::ArgumentError, "argument too big");
  String& product = String::with_capacity(cx, size, self.encoding());
  // Reading what has just been written waits for memory, so only a short text is doubled.
  constexpr size_t most_doubled = 256;
  const String& source = self.size() > most_doubled ? self : product;
  if (size > 0) product.append(cx, self);
  while (product.size() < static_cast<size_t>(size))
    product.append_bytes(cx, source.view().substr(0, size - product.size()), product.known_code_range());
  return product;
}

void append_integer(Context& cx, String& self, Value integer) {
  if (!integer.is_fixnum()) raise(cx, Builtin::RangeError, "bignum out of char range");
  const int64_t code = integer.as_fixnum();
  if (code < 0 || code > UINT32_MAX) raise(cx, Builtin::RangeError, code, " out of char range");
  if (self.encoding() == Encoding::UsAscii && code >= 0x80 && code <= 0xff) self.set_encoding(cx, Encoding::Binary);
  if (self.encoding() != Encoding::Binary || code > 0xff) return append_code_point(cx, self, code);
  const auto byte = static_cast<char>(code);
  self.append_bytes(cx, {&byte, 1}, code < 0x80 ? CodeRange::Ascii : CodeRange::Valid);
}

String& concat(Context& cx, String& self, Arguments additions) {
  if (additions.size() == 1) return append_to_string(cx, self, additions[0]);
  check_frozen(cx, self);
  // Any of them may be this very string.
  String& all = String::with_capacity(cx, 0, self.encoding());
  for (Value addition : additions) append_to_string(cx, all, addition);
  self.append(cx, all);
  return self;
}

String& reversed(Context& cx, String& self) {
  String& result = String::with_capacity(cx, self.size(), self.encoding());
  result.resize(cx, self.size());
  char* bytes = result.mutable_data(cx);
  if (has_single_byte_characters(self)) {
    size_t done = 0;
    for (; done + 8 <= self.size(); done += 8) {
      const uint64_t word = std::byteswap(load_bytes<uint64_t>(self.data() + self.size() - done - 8));
      std::memcpy(bytes + done, &word, sizeof word);
    }
    std::ranges::reverse_copy(self.view().substr(0, self.size() - done), bytes + done);
  } else {
    for (size_t offset = 0, length = 0; offset < self.size(); offset += length) {
      length = character_step(self.encoding(), self.view().substr(offset));
      copy_bytes(bytes + self.size() - offset - length, {self.data() + offset, length});
    }
  }
  if (self.known_code_range() != CodeRange::Broken) result.set_code_range(self.known_code_range());
  return result;
}

String& reverse(Context& cx, String& self) { return replace(cx, self, reversed(cx, self)); }

uint32_t ord(Context& cx, String& self) {
  if (self.empty()) raise(cx, Builtin::ArgumentError, "empty string");
  return character_at(cx, self, 0).code;
}

String& chr(Context& cx, String& self) {
  return self.substring(cx, 0, self.empty() ? 0 : character_step(self.encoding(), self.view()));
}

EncodingObject& encoding(Context& cx, String& self) { return encoding_object(cx, self.encoding()); }
bool is_valid(Context& /*cx*/, String& self) { return self.is_valid(); }
bool is_ascii(Context& /*cx*/, String& self) { return self.is_ascii(); }

String& force_encoding(Context& cx, String& self, Value encoding) {
  check_frozen(cx, self);
  self.set_encoding(cx, to_encoding(cx, encoding));
  return self;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<replace>("initialize_copy"),
    method<replace>("replace"),
    method<clear>("clear"),
    method<dup>("dup"),
    method<freeze>("freeze"),
    method<unfrozen>("+@"),
    method<deduplicated>("-@", "dedup"),
    method<to_s>("to_s", "to_str"),
    method<to_sym>("to_sym", "intern"),
    method<size>("length", "size"),
    method<is_empty>("empty?"),
    method<hash>("hash"),
    method<is_eql>("eql?"),
    method<is_equal>("==", "==="),
    method<order>("<=>"),
    method<plus>("+"),
    method<times>("*"),
    method<append_to_string>("<<"),
    method<concat>("concat"),
    method<reversed>("reverse"),
    method<reverse>("reverse!"),
    method<ord>("ord"),
    method<chr>("chr"),
    method<encoding>("encoding"),
    method<force_encoding>("force_encoding"),
    method<is_valid>("valid_encoding?"),
    method<is_ascii>("ascii_only?"),
};

constexpr MethodDefinition singleton_methods[] = {intrinsic<start_new>("new"),
                                                  method<try_convert_string>("try_convert")};

}  // namespace

int compare_strings(String& left, String& right) {
  const int order = left.view().compare(right.view());
  if (order != 0) return order < 0 ? -1 : 1;
  if (left.equals(right)) return 0;
  return left.encoding() < right.encoding() ? -1 : 1;
}

String& append_to_string(Context& cx, String& string, Value addition) {
  if (addition.is<String>()) [[likely]]
    string.append(cx, addition.as<String>());
  else if (addition.is_integer())
    append_integer(cx, string, addition);
  else
    string.append(cx, to_str(cx, addition));
  return string;
}

String& ascii_in(Context& cx, std::string_view text, Encoding encoding) {
  if (unit_length(encoding) == 1) {
    String& narrow = String::create(cx, text, encoding);
    if (is_ascii_compatible(encoding)) narrow.set_code_range(CodeRange::Ascii);
    return narrow;
  }
  String& wide = String::with_capacity(cx, text.size() * unit_length(encoding), encoding);
  for (char c : text) append_code_point(cx, wide, c);
  return wide;
}

void define_string(Context& cx) {
  for (Builtin klass : {Builtin::String, Builtin::Symbol})
    include_module(cx, cx.builtin(klass), cx.builtin(Builtin::Comparable));
  cx.builtin(Builtin::String).allocator = allocate_string;
  define_methods(cx, Builtin::String, methods);
  define_singleton_methods(cx, Builtin::String, singleton_methods);
  for (auto* define :
       {define_encoding, define_string_bytes, define_string_slicing, define_string_searching, define_string_trimming,
        define_string_case_mapping, define_string_translation, define_string_successor, define_string_quoting,
        define_string_iteration, define_string_numbers, define_string_scrubbing, define_symbol, define_formatting,
        define_packing, define_unpacking, define_transcoding, define_converter})
    define(cx);
}

}  // namespace carmine
