#pragma once

#include "vm/binding.h"

// What the collections do alike with the values that they hold.
namespace carmine {

// The hash code of a collection. All collections that hold a cycle, however deep down, get one and the same code,
// since such a collection can be `eql?` to another whose cycle closes elsewhere.
class ContentHash {
 public:
  // `kind` tells apart collections that have the same contents but are never equal.
  ContentHash(Context& cx, Value collection, Value kind);

  // Whether further values would make no difference.
  bool is_settled() const { return is_cyclic_; }
  void add(Value value) { code_ = combine_hashes(code_, code_of(value)); }
  // For collections whose order does not count.
  void add_unordered(Value key, Value value = nil) {
    const uint64_t key_code = code_of(key);
    code_ += combine_hashes(key_code, code_of(value));
  }
  uint64_t finish() const { return is_cyclic_ ? cyclic_code : to_hash_code(mix(code_)); }

 private:
  static constexpr uint64_t cyclic_code = 0x1f83d9abfb41bd6b;

  uint64_t code_of(Value value);

  Context& cx_;
  RecursionGuard guard_;
  bool is_cyclic_;
  uint64_t code_;
};

// The rest of a `dig`, once its first step has found `value`.
Value dig_into(Context& cx, Value value, Arguments path);

// As `range_extent`, but raises RangeError where that gives nothing.
Extent required_extent(Context& cx, const Range& range, int64_t size);
// For `values_at`: appends the part of `source` that the range selects, with nil for each position past its end.
void append_padded_range(Context& cx, Array& values, const Array& source, const Range& range);

inline void append_ascii(Context& cx, String& text, std::string_view ascii) {
  text.append_bytes(cx, ascii, CodeRange::Ascii);
}
// Appends `value.inspect`. The first one gives the text its encoding.
void append_inspected(Context& cx, String& text, Value value, bool is_first);

}  // namespace carmine
