#pragma once

#include <cstdlib>

#include "core/regexp/matchers/program.h"
#include "support/hashing.h"

namespace carmine::backtracking {

// How each Fork turned out at each position of one text.
//
// With back-references that also depends on what the groups hold, and there are too many such states to list. Then it
// keeps only the hashes of the latest that failed.
class Memo {
 public:
  enum class Outcome : uint8_t { Unknown, Fails, Succeeds };

  Memo(const Program& program, std::string_view text, const Position* slots)
      : program_(program), begin_(reinterpret_cast<Position>(text.data())), slots_(slots) {
    const size_t words = program.has_back_references ? hash_count : (text.size() + 1) * program.fork_count / 32 + 1;
    words_.reset(static_cast<uint64_t*>(std::calloc(words, sizeof(uint64_t))));
    if (words_ == nullptr) throw std::bad_alloc();
  }

  Outcome recall(uint32_t fork, Position position) const {
    const size_t cell = cell_of(fork, position);
    if (!program_.has_back_references) return static_cast<Outcome>(words_[cell / 32] >> cell % 32 * 2 & 3);
    const uint64_t hash = hash_with_slots(cell, position);
    return words_[hash % hash_count] == hash ? Outcome::Fails : Outcome::Unknown;
  }

  void remember(uint32_t fork, Position position, Outcome outcome) {
    const size_t cell = cell_of(fork, position);
    if (!program_.has_back_references) {
      if (recall(fork, position) == Outcome::Unknown)
        words_[cell / 32] |= static_cast<uint64_t>(outcome) << cell % 32 * 2;
    } else if (outcome == Outcome::Fails) {
      const uint64_t hash = hash_with_slots(cell, position);
      words_[hash % hash_count] = hash;
    }
  }

 private:
  static constexpr size_t hash_count = 1 << 19;

  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  size_t cell_of(uint32_t fork, Position position) const { return (position - begin_) * program_.fork_count + fork; }

  // Of the groups that are referred to, and of which loops have yet to move in their current pass.
  uint64_t hash_with_slots(size_t cell, Position position) const {
    uint64_t hash = cell;
    for (uint32_t group : program_.referenced_groups)
      for (Position end : std::span(slots_ + 2 * size_t{group}, 2))
        hash = combine_hashes(hash, reinterpret_cast<uintptr_t>(end));
    for (uint32_t slot = 2 * program_.group_count; slot < program_.slot_count; ++slot)
      if (slots_[slot] == position) hash = combine_hashes(hash, slot);
    return hash;
  }

  const Program& program_;
  Position begin_;
  const Position* slots_;
  std::unique_ptr<uint64_t[], Free> words_;  // Two bits for each outcome. Pages that are never touched cost nothing.
};

}  // namespace carmine::backtracking
