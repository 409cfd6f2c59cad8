#include "vm/objects/hash.h"

#include <algorithm>

#include "vm/calls/call.h"
#include "vm/classes/module.h"
#include "vm/errors.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

constexpr size_t max_capacity = size_t{1} << 30;
// Beside the `HashFlag`s. Only a new key changes the index, and many copies never get one.
constexpr uint8_t shares_index = 0x80;

bool is_compared_by_bits(Value key) { return !key.is_object() || key.as_object().type == Type::Symbol; }

size_t free_slot(const uint32_t* index, size_t capacity, uint64_t hash) {
  const size_t mask = 2 * capacity - 1;
  size_t slot = hash >> 1 & mask;
  while (index[slot] != 0) slot = (slot + 1) & mask;
  return slot;
}

uint32_t* allocate_index(size_t capacity) {
  return static_cast<uint32_t*>(heap::allocate_bytes(2 * capacity * sizeof(uint32_t)));
}

uint32_t* copy_index(const uint32_t* index, size_t capacity) {
  uint32_t* const copy = allocate_index(capacity);
  std::copy_n(index, 2 * capacity, copy);
  return copy;
}

Hash::Entry* allocate_entries(Context& cx, size_t count, size_t overwritten) {
  constexpr size_t words = sizeof(Hash::Entry) / sizeof(Value);
  return reinterpret_cast<Hash::Entry*>(allocate_values(cx, count * words, overwritten * words));
}

}  // namespace

Hash& Hash::create(Context& cx, size_t capacity) {
  auto& hash = create_object<Hash>(cx, cx.builtin(Builtin::Hash));
  if (capacity > 0) hash.rebuild(cx, capacity);
  return hash;
}

inline uint64_t Hash::hash_of(Context& cx, Value key) const {
  return (is_compared_by_bits(key) || has(ByIdentity) ? identity_hash(cx, key) : hash_code(cx, key)) << 1 | 1;
}

inline Hash::Entry* Hash::find_identical(Value key, uint64_t hash) const {
  if (index_ == nullptr) {
    for (Entry* entry = entries_; entry != entries_ + used_; ++entry)
      if (entry->key == key) return entry;
    return nullptr;
  }
  const uint32_t mask = 2 * capacity_ - 1;
  for (uint32_t slot = hash >> 1 & mask; index_[slot] != 0; slot = (slot + 1) & mask)
    if (Entry& entry = entries_[index_[slot] - 1]; entry.key == key) return &entry;
  return nullptr;
}

// `eql?` can change the table. If it has moved the entries, the search starts again.
inline Hash::Entry* Hash::find_entry(Context& cx, Value key, uint64_t hash) {
  if (is_compared_by_bits(key) || has(ByIdentity)) return find_identical(key, hash);
  Entry* entries = entries_;
  for (uint32_t step = 0;; ++step) {
    const uint32_t position = index_ != nullptr ? index_[((hash >> 1) + step) & (2 * capacity_ - 1)] - 1 : step;
    if (position >= used_) return nullptr;
    Entry& entry = entries[position];
    if (entry.hash != hash) continue;
    const bool matches = entry.key == key || eql(cx, key, entry.key);
    if (entries != entries_) {
      entries = entries_;
      step = UINT32_MAX;
    } else if (matches && !entry.key.is_undefined()) {
      return &entry;
    }
  }
}

Value Hash::find(Context& cx, Value key) {
  const Entry* entry = empty() ? nullptr : find_entry(cx, key, hash_of(cx, key));
  return entry != nullptr ? entry->value : undefined;
}

int64_t Hash::position_of(Context& cx, Value key) {
  const Entry* entry = empty() ? nullptr : find_entry(cx, key, hash_of(cx, key));
  return entry != nullptr ? entry - entries_ : -1;
}

Value Hash::get(Context& cx, Value key) {
  const Value value = find(cx, key);
  if (!value.is_undefined()) [[likely]]
    return value;
  if (klass != &cx.builtin(Builtin::Hash)) return call(cx, *this, "default"_sym, {key});
  return has(HasDefaultProc) ? yield(cx, Block(default_value), {*this, key}) : default_value;
}

inline void Hash::add(Entry entry) {
  entries_[used_++] = entry;
  ++size_;
  if (index_ == nullptr) return;
  // A hole's slot is taken over, or a key that keeps coming and going would leave an ever longer trail.
  const uint32_t mask = 2 * capacity_ - 1;
  uint32_t slot = entry.hash >> 1 & mask;
  while (index_[slot] != 0 && (size_ == used_ || entries_[index_[slot] - 1].hash != 0)) slot = (slot + 1) & mask;
  index_[slot] = used_;
}

inline void Hash::add_new(Context& cx, Entry entry) {
  if (iterations > 0 && (iterating_thread == nullptr || iterating_thread == cx.thread))
    raise(cx, Builtin::RuntimeError, "can't add a new key into hash during iteration");
  // Small tables grow fourfold, since each rebuilding costs more than the room that it saves.
  if (used_ == capacity_) {
    const size_t kept = iterations > 0 ? used_ : size_;
    rebuild(cx,
            std::bit_ceil(std::max<size_t>(4, kept >= most_unindexed && kept <= 128 ? 3 * kept : kept + kept / 2 + 1)));
  }
  if ((flags & shares_index) != 0) [[unlikely]] {
    index_ = copy_index(index_, capacity_);
    flags &= ~shares_index;
  }
  add(entry);
}

bool Hash::insert(Context& cx, Value key, Value value) {
  check_frozen(cx, *this);
  const uint64_t hash = hash_of(cx, key);
  if (find_entry(cx, key, hash) != nullptr) return false;
  add_new(cx, {key, value, hash});
  return true;
}

void Hash::set(Context& cx, Value key, Value value) {
  check_frozen(cx, *this);
  const uint64_t hash = hash_of(cx, key);
  if (Entry* entry = find_entry(cx, key, hash)) {
    entry->value = value;
    return;
  }
  if (key.is<String>() && !has(ByIdentity) && &real_class_of(cx, key) == &cx.builtin(Builtin::String))
    key = key.as<String>().frozen_copy(cx);
  add_new(cx, {key, value, hash});
}

void Hash::rebuild(Context& cx, size_t capacity) {
  if (capacity > max_capacity) throw std::bad_alloc();
  uint32_t* index = nullptr;
  if (capacity > most_unindexed) {
    capacity = std::bit_ceil(capacity);
    index = allocate_index(capacity);
    std::fill_n(index, 2 * capacity, 0);
  }
  const std::span<const Entry> old(entries_, used_);
  entries_ = allocate_entries(cx, capacity, size_);
  entries_[0].key = undefined;
  index_ = index;
  flags &= ~shares_index;
  capacity_ = static_cast<uint32_t>(capacity);
  uint32_t count = 0;
  Entry* const entries = entries_;
  const bool keeps_holes = iterations > 0;
  for (const Entry& entry : old)
    if (entry.hash != 0 || keeps_holes) entries[count++] = entry;
  for (uint32_t i = 0; index != nullptr && i < count; ++i)
    if (entries[i].hash != 0) index[free_slot(index, capacity, entries[i].hash)] = i + 1;
  used_ = count;
  if (!keeps_holes) first_ = 0;
}

void Hash::reserve(Context& cx, size_t wanted) {
  if (wanted > size_ + (capacity_ - used_) && iterations == 0) rebuild(cx, wanted);
}

void Hash::set_value_at(Context& cx, size_t position, Value value) {
  check_frozen(cx, *this);
  if (position < used_ && !entries_[position].key.is_undefined()) entries_[position].value = value;
}

void Hash::remove_at(Context& cx, size_t position) {
  check_frozen(cx, *this);
  if (position >= used_ || entries_[position].key.is_undefined()) return;
  entries_[position] = {undefined, nil, 0};
  --size_;
  while (first_ < used_ && entries_[first_].key.is_undefined()) ++first_;
}

Value Hash::remove(Context& cx, Value key) {
  check_frozen(cx, *this);
  const Entry* entry = empty() ? nullptr : find_entry(cx, key, hash_of(cx, key));
  if (entry == nullptr) return undefined;
  const Value value = entry->value;
  remove_at(cx, entry - entries_);
  return value;
}

void Hash::clear(Context& cx) {
  check_frozen(cx, *this);
  if (iterations > 0) std::fill_n(entries_, used_, Entry{undefined, nil, 0});
  size_ = first_ = used_ = capacity_ = 0;
  entries_ = nullptr;
  index_ = nullptr;
  flags &= ~shares_index;
}

void Hash::assign(Context& cx, const Hash& other) {
  check_frozen(cx, *this);
  if (&other == this) return;
  if (iterations > 0) raise(cx, Builtin::RuntimeError, "can't replace hash during iteration");
  clear(cx);
  flags = (flags & ~ByIdentity) | (other.flags & ByIdentity);
  if (other.empty()) return;
  if (other.size_ != other.used_) {
    rebuild(cx, other.size());
    for (int64_t i = other.next_position(0); i >= 0; i = other.next_position(i + 1)) add(other.entries_[i]);
    return;
  }
  const size_t capacity = other.size_ > most_unindexed ? other.capacity_ : other.size_;
  entries_ = allocate_entries(cx, capacity, other.used_);
  if (capacity > most_unindexed) {
    index_ = other.index_;
    flags |= shares_index;
    const_cast<Hash&>(other).flags |= shares_index;
  }
  std::copy_n(other.entries_, other.used_, entries_);
  capacity_ = static_cast<uint32_t>(capacity);
  size_ = used_ = other.used_;
}

Hash& Hash::duplicate(Context& cx) const {
  Hash& copy = create(cx);
  copy.assign(cx, *this);
  return copy;
}

void Hash::rehash(Context& cx) {
  if (iterations > 0) raise(cx, Builtin::RuntimeError, "rehash during iteration");
  check_frozen(cx, *this);
  // Such keys' hashes never change.
  if (std::all_of(entries_, entries_ + used_, [](const Entry& entry) { return is_compared_by_bits(entry.key); }))
    return;
  Hash& fresh = create(cx, size());
  fresh.flags |= flags & ByIdentity;
  for_each([&](Value key, Value value) { fresh.set(cx, key, value); });
  if (iterations > 0) raise(cx, Builtin::RuntimeError, "rehash during iteration");
  size_ = used_ = fresh.used_;
  first_ = 0;
  capacity_ = fresh.capacity_;
  entries_ = fresh.entries_;
  index_ = fresh.index_;
  flags &= ~shares_index;
}

}  // namespace carmine
