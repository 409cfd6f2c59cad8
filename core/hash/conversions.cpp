// A Hash as arrays and as text.
#include <bit>
#include <cstring>

#include "core/array/array.h"
#include "core/enumerable/contents.h"
#include "core/hash/hash.h"
#include "core/string/string.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

// It is the stores that wait for memory, so they are few and wide.
template <Value Hash::Entry::* Part>
void copy_column(std::span<const Hash::Entry> entries, Value* to) {
  using Pair [[gnu::vector_size(16), gnu::aligned(alignof(Value))]] = uint64_t;
  auto bits_at = [&](size_t index) { return std::bit_cast<uint64_t>(entries[index].*Part); };
  constexpr size_t line = 8;
  size_t i = 0;
  for (; i + line <= entries.size(); i += line) {
    prefetch_ahead_of(to + i);
#pragma GCC unroll 4
    for (size_t j = i; j < i + line; j += 2) *reinterpret_cast<Pair*>(to + j) = Pair{bits_at(j), bits_at(j + 1)};
  }
  for (; i < entries.size(); ++i) to[i] = entries[i].*Part;
}

template <Value Hash::Entry::* Part>
Array& column(Context& cx, Hash& self) {
  Array& result = Array::unfilled(cx, self.size());
  if (self.empty()) return result;
  Value* next = result.mutable_elements(cx).data();
  const std::span entries(&self.entry_at(0), self.words().size() / 3);
  if (entries.size() == self.size()) {
    copy_column<Part>(entries, next);
    return result;
  }
  for (const Hash::Entry& entry : entries)
    if (!entry.key.is_undefined()) *next++ = entry.*Part;
  return result;
}

Array& to_a(Context& cx, Hash& self) {
  Array& pairs = Array::with_capacity(cx, self.size());
  self.for_each([&](Value key, Value value) { pairs.push(cx, Array::of(cx, {key, value})); });
  return pairs;
}

Value flatten(Context& cx, Hash& self, std::optional<int64_t> depth) {
  return call(cx, to_a(cx, self), "flatten"_sym, {make_integer(cx, depth.value_or(1))});
}

Hash& invert(Context& cx, Hash& self) {
  Hash& inverse = Hash::create(cx, self.size());
  self.for_each([&](Value key, Value value) { inverse.set(cx, value, key); });
  return inverse;
}

Hash& itself(Context& /*cx*/, Hash& self) { return self; }
Hash& deconstruct_keys(Context& /*cx*/, Hash& self, Value /*keys*/) { return self; }

// A Symbol as it stands before a colon.
String& label_of(Context& cx, Symbol key) {
  String& name = to_string(cx, key);
  return is_plain_label(cx, key) ? name : quote_string(cx, name);
}

void append_inspected_entries(Context& cx, String& text, Hash& hash) {
  bool is_first = true;
  hash.for_each([&](Value key, Value value) {
    if (!is_first) append_ascii(cx, text, ", ");
    if (key.is_symbol()) {
      String& label = label_of(cx, Symbol(key));
      if (is_first) text.set_encoding(cx, label.encoding());
      text.append(cx, label);
    } else {
      append_inspected(cx, text, key, is_first);
    }
    append_ascii(cx, text, key.is_symbol() ? ": " : " => ");
    append_inspected(cx, text, value, is_first = false);
  });
}

String& inspect_hash(Context& cx, Hash& self) {
  const RecursionGuard guard(cx, "inspect"_sym, self);
  if (guard.is_recursive()) return String::ascii(cx, "{...}");
  String& text = String::ascii(cx, "{");
  append_inspected_entries(cx, text, self);
  append_ascii(cx, text, "}");
  return text;
}

constexpr MethodDefinition methods[] = {
    method<column<&Hash::Entry::key>>("keys"),
    method<column<&Hash::Entry::value>>("values"),
    method<to_a>("to_a"),
    method<flatten>("flatten"),
    method<invert>("invert"),
    method<itself>("to_hash"),
    method<deconstruct_keys>("deconstruct_keys"),
    method<inspect_hash>("inspect", "to_s"),
};

}  // namespace

Array& keys_of(Context& cx, Hash& hash) { return column<&Hash::Entry::key>(cx, hash); }

void define_hash_conversions(Context& cx) { define_methods(cx, Builtin::Hash, methods); }

}  // namespace carmine
