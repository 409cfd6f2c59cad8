#pragma once

#include "vm/context.h"

namespace carmine {

// Entries lie in order of insertion, with holes where some were removed. A small table is searched linearly, a larger
// one through an index. Looking a key up may call its `hash` and `eql?`. Changes check that it is not frozen.
struct Hash : ObjectOfType<Type::Hash> {
  enum HashFlag : uint8_t { ByIdentity = 0x10, HasDefaultProc = 0x20, HoldsKeywords = 0x40 };

  struct Entry {
    Value key;  // Undefined in a hole.
    Value value;
    uint64_t hash;  // Has the bits of a fixnum, or of false in a hole.
  };

  // Forbids new keys while it lives, so that positions stay as they are.
  class Iteration {
   public:
    explicit Iteration(Hash& hash) : hash_(hash) { ++hash.iterations; }
    Iteration(const Iteration&) = delete;
    Iteration& operator=(const Iteration&) = delete;
    ~Iteration() { --hash_.iterations; }

   private:
    Hash& hash_;
  };

  static Hash& create(Context& cx, size_t capacity = 0);

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool has(HashFlag flag) const { return (flags & flag) != 0; }

  // Undefined if the key is absent.
  Value find(Context& cx, Value key);
  // As `[]`: asks for the default if the key is absent.
  Value get(Context& cx, Value key);
  // A String key is stored as a frozen copy.
  void set(Context& cx, Value key, Value value);
  // Adds the key itself, never a copy, unless it is there already. Returns whether it did.
  bool insert(Context& cx, Value key, Value value);
  // The value that it had, or undefined.
  Value remove(Context& cx, Value key);
  void clear(Context& cx);
  // Makes room for so many entries in all.
  void reserve(Context& cx, size_t wanted);
  // Takes the other's entries and its way of comparing keys, but not its default.
  void assign(Context& cx, const Hash& other);
  Hash& duplicate(Context& cx) const;
  // Hashes every key anew, as after a change to `ByIdentity`.
  void rehash(Context& cx);

  // The first position from `position` on that holds an entry, or -1.
  int64_t next_position(size_t position) const {
    for (position = position < first_ ? first_ : position; position < used_; ++position)
      if (!entries_[position].key.is_undefined()) return static_cast<int64_t>(position);
    return -1;
  }
  // -1 if the key is absent.
  int64_t position_of(Context& cx, Value key);
  const Entry& entry_at(size_t position) const { return entries_[position]; }
  // All the entries and holes, three values each. They stay where they are during an iteration.
  std::span<Value> words() const { return {reinterpret_cast<Value*>(entries_), size_t{3} * used_}; }
  void set_value_at(Context& cx, size_t position, Value value);
  void remove_at(Context& cx, size_t position);

  // Calls `visit(key, value)`, which may run Ruby code.
  template <typename Visit>
  void for_each(Visit visit) {
    const Iteration iteration(*this);
    for (int64_t i = next_position(0); i >= 0; i = next_position(i + 1))
      visit(Value(entries_[i].key), Value(entries_[i].value));
  }

  Value default_value;  // Or the default Proc.
  // While the prelude iterates, the thread that began it. Any other may add keys, which leaves positions as they are.
  const Thread* iterating_thread = nullptr;
  uint32_t iterations = 0;

 private:
  static constexpr uint32_t most_unindexed = 8;

  uint64_t hash_of(Context& cx, Value key) const;
  Entry* find_entry(Context& cx, Value key, uint64_t hash);
  Entry* find_identical(Value key, uint64_t hash) const;
  void add(Entry entry);
  void add_new(Context& cx, Entry entry);
  void rebuild(Context& cx, size_t capacity);

  uint32_t size_ = 0;
  uint32_t first_ = 0;  // Only holes lie before it.
  uint32_t used_ = 0;
  uint32_t capacity_ = 0;
  Entry* entries_ = nullptr;
  uint32_t* index_ = nullptr;  // Twice `capacity_` positions, counted from 1.
};

}  // namespace carmine
