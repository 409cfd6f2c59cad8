// Chooses the positions at which a match is worth trying, and the machine to try it on.
#include "core/regexp/matchers/backtracker.h"

#include <cstring>

#include "core/regexp/matchers/machine.h"
#include "core/regexp/pattern.h"

namespace carmine {
namespace {

using namespace backtracking;
using regexp::Anchor;
using regexp::Node;

// The longest run of bytes that every match has: one that no branch can jump over, outside look-arounds.
std::string_view required_bytes(const Program& program) {
  std::string_view longest;
  uint32_t reached_by_all = 0;
  for (uint32_t address = 0; address < program.code.size(); ++address) {
    const Instruction& instruction = program.code[address];
    if (instruction.operation == Operation::Bytes && address >= reached_by_all && instruction.least > longest.size())
      longest = std::string_view(program.literals).substr(instruction.index, instruction.least);
    reached_by_all = std::max(reached_by_all, instruction.target);
  }
  return longest;
}

// Null if they are not there.
Position find_bytes(Position from, Position end, std::string_view bytes) {
  return static_cast<Position>(bytes.size() == 1 ? std::memchr(from, bytes[0], end - from)
                                                 : memmem(from, end - from, bytes.data(), bytes.size()));
}

// What a program's first instructions tell about where its matches start.
class Starts {
 public:
  explicit Starts(const Program& program)
      : table_(to_table(program.code.front().starts)), required_(required_bytes(program)) {
    if (program.alphabet.layout() == Alphabet::Layout::Other) stepped_ = program.alphabet.encoding();
    const Instruction* first = program.code.data();
    while (first->operation == Operation::Open) ++first;
    if (first->operation == Operation::Anchor) anchor_ = first->anchor;
    if (first->operation == Operation::Bytes && !stepped_)
      prefix_ = std::string_view(program.literals).substr(first->index, first->least);
    if (first->operation == Operation::Run && first->most == no_limit && !program.has_back_references) run_ = first;
    is_whole_pattern_ = !prefix_.empty() && program.code.size() == 2 && program.group_count == 1;
  }

  // Whether the program is nothing but its prefix, so that it needs no machine.
  bool is_whole_pattern() const { return is_whole_pattern_; }

  bool find_prefix(const SearchRequest& request) const {
    const auto* begin = reinterpret_cast<Position>(request.text.data());
    const Position found = find_bytes(begin + request.from, begin + request.text.size(), prefix_);
    if (found != nullptr) request.groups[0] = {found - begin, found - begin + std::ssize(prefix_)};
    return found != nullptr;
  }

  template <typename AnyMachine>
  bool search(AnyMachine& machine, const SearchRequest& request) const {
    Position start = machine.begin() + request.from;
    const Position end = machine.end();
    if (request.is_anchored || anchor_ == Anchor::TextStart || anchor_ == Anchor::SearchStart)
      return table_[machine.byte_at(start)] && machine.match(start, request.groups);
    if (required_.size() > prefix_.size() && find_bytes(start, end, required_) == nullptr) return false;
    while ((start = next_candidate(start, machine.begin(), end)) != nullptr) {
      if (machine.match(start, request.groups)) return true;
      if (start == end || machine.has_given_up()) return false;
      // From further inside a leading run, the rest would only be tried at positions where it has just failed.
      Position shortest = nullptr;
      const Position run_end = run_ != nullptr ? machine.run_forward(*run_, start, shortest) : nullptr;
      start = run_end != nullptr && run_end > start ? run_end : after(start, end);
    }
    return false;
  }

 private:
  Position after(Position position, Position end) const {
    return position + (stepped_ ? character_step(*stepped_, text_between(position, end)) : 1);
  }

  Position next_candidate(Position position, Position begin, Position end) const {
    if (!prefix_.empty()) return find_bytes(position, end, prefix_);
    if (anchor_ == Anchor::LineStart && position > begin) {
      const Position newline = find_bytes(position - 1, end, "\n");
      return newline != nullptr ? newline + 1 : nullptr;
    }
    if (stepped_)
      while (position < end && !table_[*position]) position = after(position, end);
    else
      while (position < end && !table_[*position]) ++position;
    return position < end || table_[end_of_text] ? position : nullptr;
  }

  ByteTable table_;
  std::optional<Encoding> stepped_;  // The encoding, if the search must go from character to character.
  std::optional<Anchor> anchor_;
  std::string_view prefix_;
  std::string_view required_;
  const Instruction* run_ = nullptr;
  bool is_whole_pattern_ = false;
};

bool has_node(const Node& node, bool (*test)(const Node&)) {
  return test(node) || std::ranges::any_of(node.children, [&](const Node& child) { return has_node(child, test); });
}

// Whether it has a choice inside a loop, and so may try exponentially many ways.
bool repeats_a_choice(const Node& node) {
  const auto is_choice = [](const Node& part) {
    return part.least != part.most || part.kind == regexp::Kind::Alternation || part.kind == regexp::Kind::Call;
  };
  return node.kind == regexp::Kind::Repeat && (node.most == regexp::unbounded || node.most > 1) &&
         has_node(node.child(), is_choice);
}

// With back-references it is slower, and saves nothing in a search that is merely quadratic.
bool gains_by_memoising(const regexp::Tree& tree) {
  return !tree.has_back_references || has_node(tree.root, repeats_a_choice);
}

// Memoising costs more than it saves until a search has gone back over its text several times, so it starts only then.
class Backtracker : public Matcher {
 public:
  Backtracker(Pattern& pattern, std::unique_ptr<Program> program)
      : pattern_(pattern),
        quick_(std::move(program)),
        starts_(*quick_),
        can_memoise_(gains_by_memoising(pattern.whole_tree())) {}

  bool search(Context& cx, const SearchRequest& request) override {
    if (starts_.is_whole_pattern() && !request.is_anchored) return starts_.find_prefix(request);
    Machine<false> machine(cx, *quick_, request, can_memoise_);
    const bool found = starts_.search(machine, request);
    return machine.has_given_up() ? search_with_memory(cx, request) : found;
  }

 private:
  [[gnu::noinline]] bool search_with_memory(Context& cx, const SearchRequest& request) {
    if (plain_ == nullptr) plain_ = compile(pattern_.whole_tree(), quick_->alphabet, Style::Plain);
    can_memoise_ = plain_ != nullptr;
    if (!can_memoise_) return search(cx, request);
    Machine<true> machine(cx, *plain_, request, false);
    return Starts(*plain_).search(machine, request);
  }

  Pattern& pattern_;
  std::unique_ptr<Program> quick_;
  std::unique_ptr<Program> plain_;
  Starts starts_;
  bool can_memoise_;
};

// Where such a part succeeded is not remembered, so its loops may cover the same text again and again.
bool forgets_a_loop(const Node& node) {
  const bool forgets = node.kind == regexp::Kind::Atomic ||
                       (node.kind == regexp::Kind::LookAhead && has_node(node, [](const Node& part) {
                          return part.kind == regexp::Kind::Capture || part.kind == regexp::Kind::Call;
                        }));
  return forgets && has_node(node, [](const Node& part) {
           return part.most == regexp::unbounded || part.kind == regexp::Kind::Call;
         });
}

}  // namespace

std::unique_ptr<Matcher> compile_backtracker(Pattern& pattern, const Alphabet& alphabet) {
  std::unique_ptr<Program> program = compile(pattern.whole_tree(), alphabet, Style::Quick);
  return program != nullptr ? std::make_unique<Backtracker>(pattern, std::move(program)) : nullptr;
}

bool backtracks_in_linear_time(Context& cx, const regexp::Tree& tree) {
  // A cluster can be as long as the text, and is read anew from each of its characters.
  const auto is_unbounded = [](const Node& node) {
    return node.kind == regexp::Kind::Grapheme || forgets_a_loop(node);
  };
  return !tree.has_back_references && !has_node(tree.root, is_unbounded) &&
         compile(tree, Alphabet::of(cx, tree.fixed_encoding.value_or(Encoding::Utf8)), Style::Plain) != nullptr;
}

}  // namespace carmine
