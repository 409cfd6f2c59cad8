#pragma once

#include <algorithm>
#include <utility>

#include "core/regexp/matchers/matcher.h"
#include "core/regexp/matchers/memo.h"
#include "support/ascii.h"

namespace carmine::backtracking {

inline std::string_view text_between(Position from, Position to) {
  return {reinterpret_cast<const char*>(from), static_cast<size_t>(to - from)};
}

// Removes the character that starts `text`. Nothing if it is cut short.
inline std::optional<uint32_t> take_character(Encoding encoding, std::string_view& text) {
  const std::string_view character = text.substr(0, character_length(encoding, text));
  text.remove_prefix(character.size());
  return character.empty() ? std::nullopt : std::optional(decode_character(encoding, character));
}

// The second text may end inside a character.
inline bool folds_alike(const Alphabet& alphabet, std::string_view left, std::string_view right) {
  if (alphabet.knows_only_ascii()) return ascii::equal_ignoring_case(left, right);
  while (!left.empty() && !right.empty()) {
    const std::optional<uint32_t> one = take_character(alphabet.encoding(), left);
    const std::optional<uint32_t> other = take_character(alphabet.encoding(), right);
    if (!one || !other || !std::ranges::equal(alphabet.fold(*one).codes, alphabet.fold(*other).codes)) return false;
  }
  return left.empty() && right.empty();
}

// Runs a Program on one text. If it `Memoises`, which takes Plain code, it does not try anything twice.
template <bool Memoises>
class Machine {
 public:
  // If it `may_give_up`, it does so once it has worked harder than memoising would for the text that it has seen.
  Machine(Context& cx, const Program& program, const SearchRequest& request, bool may_give_up)
      : program_(program),
        begin_(reinterpret_cast<Position>(request.text.data())),
        end_(begin_ + request.text.size()),
        search_start_(begin_ + request.search_start),
        from_(begin_ + request.from),
        furthest_(from_),
        watchdog_(cx, request.timeout),
        may_give_up_(may_give_up) {
    if (program.slot_count > std::size(inline_slots_))
      slots_ = (more_slots_ = std::make_unique<Position[]>(program.slot_count)).get();
    std::fill_n(slots_, program.slot_count, nullptr);
    if constexpr (Memoises) memo_ = std::make_unique<Memo>(program, request.text, slots_);
  }

  Position begin() const { return begin_; }
  Position end() const { return end_; }
  bool has_given_up() const { return has_given_up_; }
  size_t byte_at(Position position) const { return position < end_ ? *position : end_of_text; }

  // Fills `groups` if the program matches from there.
  bool match(Position start, GroupSpan* groups) {
    slots_[0] = start;
    const Position finish = run(program_.code.data(), start);
    if (finish == nullptr || has_given_up_) return false;
    groups[0] = {std::min(slots_[0], finish) - begin_, finish - begin_};
    for (size_t i = 1; i < program_.group_count; ++i)
      groups[i] = slots_[2 * i + 1] != nullptr ? GroupSpan{slots_[2 * i] - begin_, slots_[2 * i + 1] - begin_}
                                               : GroupSpan{-1, -1};
    return true;
  }

  // Where a Run from `position` ends at the most, and in `shortest` at the least. Null if it fails.
  Position run_forward(const Instruction& run, Position position, Position& shortest) {
    const CharacterSet& set = *run.set;
    if (set.coverage() == CharacterSet::Coverage::None) {
      const Position limit =
          run.most < static_cast<size_t>(end_ - position) && run.most != no_limit ? position + run.most : end_;
      const Position longest = set.skip_bytes(position, limit);
      spend(position, longest);
      if (static_cast<size_t>(longest - position) < run.least) return nullptr;
      shortest = position + run.least;
      return longest;
    }
    return run_forward_by_characters(run, position, shortest);
  }

 private:
  static constexpr int64_t steps_between_checks = 1 << 14;

  static constexpr uint64_t passes = 16;
  static constexpr uint64_t least_length = 1024;

  using Outcome = Memo::Outcome;
  enum class Pass : uint8_t { Counts, EndsLoop, Fails };

  // Something to do on the way back.
  struct Entry {
    enum class Kind : uint8_t {
      OtherBranch,  // Of the Fork at `index`, at `first`.
      Exhausted,    // Both branches of that Fork have failed.
      ShorterRun,   // The Run at `index` ended at `first`, and may end as early as `second`.
      Group,        // Restores group `index`.
      Slot,         // Restores slot `index`.
    };

    bool restores() const { return kind >= Kind::Group; }

    Kind kind;
    uint32_t index;
    Position first;
    Position second;
  };
  using Kind = typename Entry::Kind;

  // Up to an Accept. Returns the position there, or null with the stack and the slots as they were.
  Position run(const Instruction* instruction, Position position) {
    const Instruction* const code = program_.code.data();
    const size_t base = top_ - stack_;
    while (true) {
      const Instruction& current = *instruction++;
      const auto address = static_cast<uint32_t>(&current - code);
      switch (current.operation) {
        case Operation::Bytes: position = match_bytes(current, position); break;
        case Operation::Member: {
          const size_t length = current.set->match(position, end_);
          position = length > 0 ? position + length : nullptr;
          break;
        }
        case Operation::Run: {
          Position shortest = nullptr;
          position = run_forward(current, position, shortest);
          if (position != nullptr && !current.is_final) position = choose_end_of_run(address, position, shortest);
          break;
        }
        case Operation::SkipIdle:
          position = skip_idle(*current.set, code[instruction->target].starts, position);
          continue;
        case Operation::Anchor:
          if (!is_at(current, position)) position = nullptr;
          break;
        case Operation::Jump: instruction = code + current.target; continue;
        case Operation::Fork: {
          const Instruction* other = code + current.target;
          if (current.is_lazy) std::swap(instruction, other);
          if constexpr (Memoises) {
            const Outcome known = memo_->recall(current.index, position);
            if (known == Outcome::Succeeds) return position;
            if (known == Outcome::Fails) {
              position = nullptr;
              break;
            }
          } else {
            const size_t byte = byte_at(position);
            const bool may_start = instruction->starts[byte];
            const bool may_start_other = other->starts[byte];
            if (!may_start && !may_start_other) {
              position = nullptr;
              break;
            }
            if (!may_start) instruction = other;
            if (!may_start || !may_start_other) continue;
          }
          push({Kind::OtherBranch, address, position});
          continue;
        }
        case Operation::Open: {
          Position* group = slots_ + 2 * current.index;
          push({Kind::Group, current.index, std::exchange(group[0], position), std::exchange(group[1], nullptr)});
          continue;
        }
        case Operation::Close:
          // Only a back-reference can see this slot before either another Close or its Open's entry rewrites it.
          if (program_.has_back_references) push({Kind::Slot, 2 * current.index + 1, nullptr});
          slots_[2 * current.index + 1] = position;
          continue;
        case Operation::Mark:
          push({Kind::Slot, current.index, std::exchange(slots_[current.index], position)});
          continue;
        case Operation::RepeatIfMoved:
          switch (slots_[current.index] != position ? Pass::Counts : judge_empty_pass(current.index)) {
            case Pass::Counts: instruction = code + current.target; continue;
            case Pass::EndsLoop: continue;
            case Pass::Fails: position = nullptr;
          }
          break;
        case Operation::BackReference: position = match_group(current, position); break;
        case Operation::IfUnmatched:
          if (slots_[2 * current.index + 1] == nullptr) instruction = code + current.target;
          continue;
        case Operation::Atomic:
        case Operation::LookAround:
          position = run_nested(current, position);
          instruction = code + current.target;
          break;
        case Operation::Grapheme: position = match_grapheme(position); break;
        case Operation::StepBack: position = step_back(position, current.least); break;
        case Operation::Accept: return position;
      }
      if (position == nullptr && (position = backtrack(base, instruction)) == nullptr) return nullptr;
    }
  }

  // Undoes up to the latest choice above `base`, and takes its next option. Null if there is none.
  Position backtrack(size_t base, const Instruction*& instruction) {
    if (--fuel_ < 0) [[unlikely]]
      refuel();
    while (top_ > stack_ + base) {
      const Entry entry = *--top_;
      if (entry.restores()) {
        restore(entry);
        continue;
      }
      if (has_given_up_) continue;
      const Instruction& origin = program_.code[entry.index];
      instruction = &origin + 1;
      if (entry.kind == Kind::OtherBranch) {
        if constexpr (Memoises) push({Kind::Exhausted, entry.index, entry.first});
        if (!origin.is_lazy) instruction = &program_.code[origin.target];
        return entry.first;
      }
      if constexpr (Memoises) {
        memo_->remember(origin.index, entry.first, Outcome::Fails);
      } else if (const Position shorter = choose_end_of_run(entry.index, entry.first - 1, entry.second)) {
        return shorter;
      }
    }
    return nullptr;
  }

  void restore(const Entry& entry) {
    if (entry.kind == Kind::Slot) {
      slots_[entry.index] = entry.first;
    } else {
      slots_[2 * entry.index] = entry.first;
      slots_[2 * entry.index + 1] = entry.second;
    }
  }

  // Its choices are dropped once it has matched, but what it captured must still be undone on the way back.
  [[gnu::noinline]] Position run_nested(const Instruction& opening, Position position) {
    const size_t base = top_ - stack_;
    const Position finish = run(&opening + 1, position);
    const bool is_look_around = opening.operation == Operation::LookAround;
    if (finish == nullptr) return opening.is_negated && !has_given_up_ ? position : nullptr;
    if (Memoises && is_look_around && !opening.has_captures)
      for (const Entry& entry : std::span(stack_ + base, top_))
        if (!entry.restores()) memo_->remember(program_.code[entry.index].index, entry.first, Outcome::Succeeds);
    top_ = std::remove_if(stack_ + base, top_, [](const Entry& entry) { return !entry.restores(); });
    return opening.is_negated ? nullptr : is_look_around ? position : finish;
  }

  Position match_bytes(const Instruction& bytes, Position position) const {
    if (static_cast<size_t>(end_ - position) < bytes.least) return nullptr;
    const auto* wanted = reinterpret_cast<Position>(program_.literals.data()) + bytes.index;
    for (size_t i = 0; i < bytes.least; ++i)
      if (position[i] != wanted[i]) return nullptr;
    return position + bytes.least;
  }

  [[gnu::noinline]] Position match_group(const Instruction& reference, Position position) {
    const Position* group = slots_ + 2 * reference.index;
    if (group[1] == nullptr || group[1] - group[0] > end_ - position) return nullptr;
    const size_t length = group[1] - group[0];
    const std::string_view wanted = text_between(group[0], group[1]);
    const std::string_view found = text_between(position, position + length);
    fuel_ -= static_cast<int64_t>(length / 16);
    const bool matches = wanted == found || (reference.ignores_case && folds_alike(program_.alphabet, wanted, found));
    return matches ? position + length : nullptr;
  }

  [[gnu::noinline]] Position match_grapheme(Position start) {
    unicode::GraphemeSegmenter segmenter;
    Position position = start;
    for (std::string_view rest = text_between(start, end_); !rest.empty(); position = end_ - rest.size()) {
      const std::optional<uint32_t> code = take_character(program_.alphabet.encoding(), rest);
      if (!code || (segmenter.starts_cluster(*code) && position > start)) break;
    }
    spend(start, position);
    return position > start ? position : nullptr;
  }

  [[gnu::noinline]] Position run_forward_by_characters(const Instruction& run, Position position, Position& shortest) {
    const Position start = position;
    const bool counts = run.most != no_limit || run.set->coverage() == CharacterSet::Coverage::Some;
    shortest = run.least == 0 ? position : nullptr;
    for (uint64_t count = 0; run.most == no_limit || count < run.most;) {
      if (shortest != nullptr && !counts) {
        position = run.set->skip_bytes(position, end_);
        break;
      }
      const size_t length = run.set->match(position, end_);
      if (length == 0) break;
      position += length;
      if (++count == run.least) shortest = position;
    }
    spend(start, position);
    return shortest != nullptr ? position : nullptr;
  }

  // The last position down to `shortest` at which what follows the Run can start.
  Position choose_end_of_run(uint32_t address, Position position, Position shortest) {
    const ByteSet& starts = program_.code[address + 1].starts;
    for (; !starts[byte_at(position)]; --position)
      if (position == shortest) return nullptr;
    if (position > shortest) push({Kind::ShorterRun, address, position, shortest});
    return position;
  }

  Position skip_idle(const CharacterSet& set, const ByteSet& exits, Position position) {
    const Position start = position;
    while (position < end_ && set.has_byte(*position) && !exits[*position]) ++position;
    spend(start, position);
    return position;
  }

  Position step_back(Position position, size_t count) const {
    for (; count > 0; --count) {
      if (position == begin_) return nullptr;
      --position;
      if (program_.alphabet.layout() == Alphabet::Layout::Other) [[unlikely]]
        position =
            begin_ + character_start(program_.alphabet.encoding(), text_between(begin_, end_), position - begin_);
      else if (program_.alphabet.layout() == Alphabet::Layout::Utf8)
        while (position > begin_ && utf8::is_continuation(static_cast<char>(*position))) --position;
    }
    return position;
  }

  bool is_at(const Instruction& anchor, Position position) const {
    using regexp::Anchor;
    switch (anchor.anchor) {
      case Anchor::LineStart: return position == begin_ || (position[-1] == '\n' && position < end_);
      case Anchor::LineEnd: return position == end_ || *position == '\n';
      case Anchor::TextStart: return position == begin_;
      case Anchor::TextEnd: return position == end_;
      case Anchor::LastLineEnd: return position == end_ || (position + 1 == end_ && *position == '\n');
      case Anchor::SearchStart: return position == search_start_;
      default: break;
    }
    const bool follows_word = position > begin_ && anchor.set->match(step_back(position, 1), end_) > 0;
    return (follows_word != (anchor.set->match(position, end_) > 0)) != anchor.is_negated;
  }

  // In Ruby, a pass through a loop that matched nothing still counts if it set a group for the first time, or emptied
  // one. It fails if it only moved a group that was empty.
  [[gnu::noinline]] Pass judge_empty_pass(uint32_t loop_slot) const {
    Pass verdict = Pass::EndsLoop;
    for (const Entry* entry = top_ - 1; entry->kind != Kind::Slot || entry->index != loop_slot; --entry) {
      if (entry->kind != Kind::Group) continue;
      const Position* group = slots_ + 2 * entry->index;
      if (entry->second == nullptr || (entry->first < std::min(entry->second, group[0]) && group[0] == group[1]))
        return Pass::Counts;
      if (entry->first == entry->second && entry->first < slots_[loop_slot]) verdict = Pass::Fails;
    }
    return verdict;
  }

  void push(const Entry& entry) {
    if (top_ == stack_end_) [[unlikely]]
      grow_stack();
    *top_++ = entry;
  }

  [[gnu::noinline]] void grow_stack() {
    const size_t size = top_ - stack_;
    auto larger = std::make_unique_for_overwrite<Entry[]>(2 * size);
    top_ = std::copy_n(stack_, size, larger.get());
    stack_ = larger.get();
    stack_end_ = stack_ + 2 * size;
    grown_stack_ = std::move(larger);
  }

  void spend(Position start, Position finish) {
    fuel_ -= finish - start;
    furthest_ = std::max(furthest_, finish);
  }

  [[gnu::noinline]] void refuel() {
    spent_ += steps_between_checks - std::exchange(fuel_, steps_between_checks);
    furthest_ = std::max({furthest_, slots_[0], top_ > stack_ ? top_[-1].first : nullptr});
    has_given_up_ =
        has_given_up_ || (may_give_up_ && spent_ > (furthest_ - from_ + least_length) * (passes + program_.fork_count));
    watchdog_.check();
  }

  const Program& program_;
  Position begin_;
  Position end_;
  Position search_start_;
  Position from_;
  Position furthest_;  // Roughly.
  Watchdog watchdog_;
  bool may_give_up_;
  uint64_t spent_ = 0;
  int64_t fuel_ = steps_between_checks;
  bool has_given_up_ = false;
  Position* slots_ = inline_slots_;
  Entry* stack_ = inline_stack_;
  Entry* top_ = inline_stack_;
  Entry* stack_end_ = std::end(inline_stack_);
  std::unique_ptr<Position[]> more_slots_;
  std::unique_ptr<Entry[]> grown_stack_;
  std::unique_ptr<Memo> memo_;
  Position inline_slots_[32];
  Entry inline_stack_[64];
};

}  // namespace carmine::backtracking
