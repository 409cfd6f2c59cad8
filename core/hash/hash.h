#pragma once

#include "vm/binding.h"

namespace carmine {

void define_hash_comparisons(Context& cx);
void define_hash_conversions(Context& cx);
void define_hash_iteration(Context& cx);

Array& keys_of(Context& cx, Hash& hash);

// An empty Hash that compares keys as `model` does.
inline Hash& create_hash_like(Context& cx, const Hash& model, size_t capacity = 0) {
  Hash& hash = Hash::create(cx, capacity);
  hash.flags |= model.flags & Hash::ByIdentity;
  return hash;
}

// The position of the first entry for which `accepts(key, value)`, which may run Ruby code, is true; or -1.
template <typename Accepts>
int64_t find_position(Hash& hash, Accepts accepts) {
  const Hash::Iteration iteration(hash);
  int64_t position = hash.next_position(0);
  while (position >= 0 && !accepts(Value(hash.entry_at(position).key), Value(hash.entry_at(position).value)))
    position = hash.next_position(position + 1);
  return position;
}

}  // namespace carmine
