#pragma once

#include <forward_list>
#include <memory>

#include "core/regexp/matchers/character_set.h"

// The code that our own backtracking matcher runs.
namespace carmine::backtracking {

using Position = const uint8_t*;

// Unless it says otherwise, an instruction goes on to the next, or fails.
enum class Operation : uint8_t {
  Bytes,     // The `least` bytes from `index` on in the program's `literals`.
  Member,    // One of `set`.
  Run,       // From `least` to `most` of `set`, as many as it can. It gives some back unless `is_final`.
  SkipIdle,  // Before the Fork of a lazy loop over `set`: the members at which leaving the loop would fail at once.
  Anchor,    // `anchor`, `is_negated`; for a word boundary, `set` has the word characters.
  Jump,      // To `target`.
  Fork,      // Tries the next instruction and then `target`, or the other way round if `is_lazy`. Fork `index`.
  Open,      // Group `index` starts here.
  Close,     // It ends here.
  Mark,      // Slot `index` gets the position.
  RepeatIfMoved,  // To `target`, unless the position is still that in slot `index`.
  BackReference,  // To group `index`; `ignores_case`.
  IfUnmatched,    // To `target` if group `index` has not matched.
  Atomic,         // Runs what follows up to its Accept, once, and goes on at `target`.
  LookAround,     // Likewise, from the same position; `is_negated`.
  Grapheme,       // One cluster of Unicode text.
  StepBack,       // By `least` characters.
  Accept,
};

struct Instruction {
  Operation operation;
  regexp::Anchor anchor = regexp::Anchor::LineStart;
  bool is_negated = false;
  bool is_lazy = false;
  bool is_final = false;
  bool ignores_case = false;
  bool has_captures = false;  // In a LookAround.
  uint32_t index = 0;
  uint32_t target = 0;
  uint32_t least = 0;
  uint32_t most = 0;
  const CharacterSet* set = nullptr;
  ByteSet starts;  // Where the text has none of these, the match is sure to fail from this instruction.
};

inline constexpr uint32_t no_limit = UINT32_MAX;

struct Program {
  const Alphabet& alphabet;
  std::vector<Instruction> code;
  std::forward_list<CharacterSet> sets;
  std::string literals;
  std::vector<uint32_t> referenced_groups;
  uint32_t group_count = 0;  // Group 0 included. Group n has slots 2n and 2n + 1.
  uint32_t slot_count = 0;
  uint32_t fork_count = 0;
  bool has_back_references = false;
};

// `Plain` code has no Run or SkipIdle, so that all of its choices are Forks, which can be memoised.
enum class Style : uint8_t { Quick, Plain };

// Null if the tree needs something that only Oniguruma has, or unrolls to too much code.
std::unique_ptr<Program> compile(const regexp::Tree& tree, const Alphabet& alphabet, Style style);

}  // namespace carmine::backtracking
