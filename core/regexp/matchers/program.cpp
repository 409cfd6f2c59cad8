#include "core/regexp/matchers/program.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/regexp/matchers/long_foldings.h"
#include "support/ascii.h"

namespace carmine::backtracking {
namespace {

using regexp::Anchor;
using regexp::Kind;
using regexp::Node;

constexpr size_t most_steps = 100'000;
constexpr int most_call_depth = 40;  // Calls nest deeper than the tree does, for which the stack was checked.

bool is_one_character(const Node& node) {
  return node.kind == Kind::Character || node.kind == Kind::Any || node.kind == Kind::Set;
}

bool can_be_empty(const Node& node) {
  switch (node.kind) {
    case Kind::Character:
    case Kind::Any:
    case Kind::Set:
    case Kind::Grapheme:
    case Kind::LineBreak: return false;
    case Kind::Repeat: return node.least == 0 || can_be_empty(node.child());
    case Kind::Capture:
    case Kind::Atomic:
    case Kind::Sequence: return std::ranges::all_of(node.children, can_be_empty);
    case Kind::Alternation: return std::ranges::any_of(node.children, can_be_empty);
    default: return true;
  }
}

bool has_captures(const Node& node) {
  return node.kind == Kind::Capture || node.kind == Kind::Call || node.kind == Kind::Keep ||
         std::ranges::any_of(node.children, has_captures);
}

Node tree_of(std::string_view source) { return regexp::parse(source, Encoding::Utf8).root; }

class Compiler {
 public:
  Compiler(Program& program, Style style)
      : program_(program), code_(program.code), alphabet_(program.alphabet), style_(style) {}

  bool compile_all(const Node& root) {
    code_.reserve(16);
    captures_.resize(program_.group_count);
    find_groups(root);
    compile(root);
    emit({Operation::Accept});
    return is_supported_;
  }

 private:
  uint32_t here() const { return static_cast<uint32_t>(code_.size()); }

  uint32_t emit(const Instruction& instruction) {
    code_.push_back(instruction);
    return here() - 1;
  }

  uint32_t emit_fork(bool is_lazy = false) {
    return emit({.operation = Operation::Fork, .is_lazy = is_lazy, .index = program_.fork_count++});
  }

  // Has the instruction at `address` go to what comes next.
  void land(uint32_t address) { code_[address].target = here(); }

  const CharacterSet* add_set(const Node& node) { return &program_.sets.emplace_front(node, alphabet_); }

  // Unrolled loops, and equal letters, share their sets.
  const CharacterSet* set_of(const Node& node) {
    const uintptr_t key = node.kind == Kind::Character ? uintptr_t{node.code} << 2 | (node.ignores_case ? 3 : 1)
                                                       : reinterpret_cast<uintptr_t>(&node);
    const CharacterSet*& set = sets_[key];
    if (set == nullptr) set = add_set(node);
    return set;
  }

  void compile(const Node& node) {
    if (++steps_ > most_steps) is_supported_ = false;
    if (!is_supported_) return;
    ++depth_;
    compile_kind(node);
    --depth_;
  }

  void compile_kind(const Node& node) {
    switch (node.kind) {
      case Kind::Character: return compile_sequence({&node, 1});
      case Kind::Any:
      case Kind::Set: emit({.operation = Operation::Member, .set = set_of(node)}); return;
      case Kind::Anchor: return compile_anchor(node);
      case Kind::Sequence: return compile_sequence(node.children);
      case Kind::Alternation: return compile_choice(node.children, [&](const Node& child) { compile(child); });
      case Kind::Repeat: return compile_repeat(node);
      case Kind::Capture: return compile_capture(node);
      case Kind::Call: return compile_call(node);
      case Kind::Atomic: return compile_atomic(node.child());
      case Kind::LookAhead:
      case Kind::LookBehind: return compile_look_around(node);
      case Kind::BackReference: return compile_back_reference(node);
      case Kind::Conditional: return compile_conditional(node);
      case Kind::LineBreak: return compile_line_break();
      case Kind::Grapheme: return compile_grapheme();
      case Kind::Keep: emit({.operation = Operation::Mark, .index = 0}); return;
      default: is_supported_ = false;
    }
  }

  void compile_sequence(std::span<const Node> nodes) {
    bool continues_bytes = false;
    for (const Node& node : nodes) {
      const bool has_cases = node.ignores_case && (node.code >= 0x80 || ascii::is_alpha(static_cast<int>(node.code)));
      if (node.kind != Kind::Character) {
        compile(node);
      } else if (has_cases) {
        emit({.operation = Operation::Member, .set = set_of(node)});
      } else {
        if (!continues_bytes)
          emit({.operation = Operation::Bytes, .index = static_cast<uint32_t>(program_.literals.size())});
        char bytes[longest_character];
        const size_t length = encode_character(alphabet_.encoding(), node.code, bytes);
        program_.literals.append(bytes, length);
        code_.back().least += length;
      }
      continues_bytes = node.kind == Kind::Character && !has_cases;
    }
    steps_ += nodes.size();
  }

  void compile_capture(const Node& node) {
    const auto group = static_cast<uint32_t>(node.group);
    open_groups_.push_back(node.group);
    emit({.operation = Operation::Open, .index = group});
    compile(node.child());
    emit({.operation = Operation::Close, .index = group});
    open_groups_.pop_back();
  }

  // A call that does not recurse is a copy of its group.
  void compile_call(const Node& node) {
    if (node.group == 0 || depth_ > most_call_depth || std::ranges::contains(open_groups_, node.group)) {
      is_supported_ = false;
    } else {
      compile(*captures_[node.group]);
    }
  }

  void find_groups(const Node& node) {
    if (node.kind == Kind::Capture) captures_[node.group] = &node;
    if (node.kind == Kind::BackReference || node.kind == Kind::Conditional)
      program_.referenced_groups.insert(program_.referenced_groups.end(), node.groups.begin(), node.groups.end());
    for (const Node& child : node.children) find_groups(child);
  }

  void compile_anchor(const Node& node) {
    // Where a newline is more than a byte.
    if (!is_ascii_compatible(alphabet_.encoding())) {
      static const Node line_start = tree_of(R"((?>\A|(?<=\n)(?!\z)))");
      static const Node line_end = tree_of(R"((?=\n|\z))");
      static const Node last_line_end = tree_of(R"((?=\n?\z))");
      if (node.anchor == Anchor::LineStart) return compile(line_start);
      if (node.anchor == Anchor::LineEnd) return compile(line_end);
      if (node.anchor == Anchor::LastLineEnd) return compile(last_line_end);
    }
    const CharacterSet*& word = word_sets_[node.is_ascii_only ? 1 : 0];
    if (node.anchor == Anchor::WordBoundary && word == nullptr)
      word = add_set({.kind = Kind::Set,
                      .children = {{.kind = Kind::Property, .is_ascii_only = node.is_ascii_only, .name = "word"}}});
    emit({.operation = Operation::Anchor, .anchor = node.anchor, .is_negated = node.is_negated, .set = word});
  }

  template <typename Choices, typename CompileOne>
  void compile_choice(const Choices& choices, CompileOne compile_one) {
    std::vector<uint32_t> exits;
    for (size_t i = 0; i + 1 < choices.size(); ++i) {
      const uint32_t fork = emit_fork();
      compile_one(choices[i]);
      exits.push_back(emit({Operation::Jump}));
      land(fork);
    }
    compile_one(choices.back());
    for (uint32_t exit : exits) land(exit);
  }

  // Whether a loop over it may move by bytes, which takes being able to tell from a byte that a character starts.
  bool loops_by_bytes(const Node& body) {
    return style_ == Style::Quick && is_one_character(body) &&
           (alphabet_.layout() != Alphabet::Layout::Other || set_of(body)->coverage() == CharacterSet::Coverage::None);
  }

  bool is_run(const Node& node) { return node.kind == Kind::Repeat && !node.is_lazy && loops_by_bytes(node.child()); }

  void compile_repeat(const Node& node) {
    if (is_run(node)) {
      emit({.operation = Operation::Run,
            .least = static_cast<uint32_t>(node.least),
            .most = node.most == regexp::unbounded ? no_limit : node.most,
            .set = set_of(node.child())});
      return;
    }
    const bool loops = node.most == regexp::unbounded;
    // `x+` enters its loop at the body, since a copy of the body would double the code at each level of nesting.
    const bool enters_body = loops && node.least > 0 && !is_one_character(node.child()) && !can_be_empty(node.child());
    for (int i = enters_body ? 1 : 0; i < node.least && is_supported_; ++i) compile(node.child());
    if (loops) return compile_loop(node, enters_body);
    std::vector<uint32_t> forks;
    for (int i = node.least; i < node.most && is_supported_; ++i) {
      forks.push_back(emit_fork(node.is_lazy));
      compile(node.child());
    }
    for (uint32_t fork : forks) land(fork);
  }

  void compile_loop(const Node& node, bool enters_body) {
    const Node& body = node.child();
    if (enters_body) emit({.operation = Operation::Jump, .target = here() + 2});
    const uint32_t head = here();
    const CharacterSet* set = loops_by_bytes(body) ? set_of(body) : nullptr;
    if (set != nullptr && set->coverage() != CharacterSet::Coverage::Some)
      emit({.operation = Operation::SkipIdle, .set = set});
    const uint32_t fork = emit_fork(node.is_lazy);
    if (can_be_empty(body)) {
      const uint32_t slot = program_.slot_count++;
      emit({.operation = Operation::Mark, .index = slot});
      compile(body);
      emit({.operation = Operation::RepeatIfMoved, .index = slot, .target = head});
    } else {
      compile(body);
      emit({.operation = Operation::Jump, .target = head});
    }
    land(fork);
  }

  void compile_atomic(const Node& body) {
    if (is_run(body)) {
      compile_repeat(body);
      code_.back().is_final = true;
      return;
    }
    const uint32_t start = emit({Operation::Atomic});
    compile(body);
    emit({Operation::Accept});
    land(start);
  }

  void compile_look_around(const Node& node) {
    const uint32_t start =
        emit({.operation = Operation::LookAround, .is_negated = node.is_negated, .has_captures = has_captures(node)});
    compile_choice(node.children, [&](const Node& child) {
      if (node.kind == Kind::LookBehind)
        emit({.operation = Operation::StepBack, .least = static_cast<uint32_t>(child.least)});
      compile(child);
    });
    emit({Operation::Accept});
    land(start);
  }

  // Of several groups with one name, the last that matches counts.
  void compile_back_reference(const Node& node) {
    if (node.level) is_supported_ = false;
    const auto compile_one = [&](int group) {
      emit({.operation = Operation::BackReference,
            .ignores_case = node.ignores_case,
            .index = static_cast<uint32_t>(group)});
    };
    if (node.groups.size() == 1) return compile_one(node.groups.front());
    const uint32_t start = emit({Operation::Atomic});
    compile_choice(std::vector(node.groups.rbegin(), node.groups.rend()), compile_one);
    emit({Operation::Accept});
    land(start);
  }

  void compile_conditional(const Node& node) {
    const uint32_t test =
        emit({.operation = Operation::IfUnmatched, .index = static_cast<uint32_t>(node.groups.front())});
    compile(node.children[0]);
    const uint32_t exit = emit({Operation::Jump});
    land(test);
    compile(node.children[1]);
    land(exit);
  }

  void compile_line_break() {
    static const Node narrow = tree_of(R"((?>\r\n|[\n-\r]))");
    static const Node wide = tree_of(R"((?>\r\n|[\n-\r\u0085\u2028\u2029]))");
    compile(alphabet_.is_unicode() ? wide : narrow);
  }

  void compile_grapheme() {
    static const Node simple = tree_of(R"((?>\r\n|(?m:.)))");
    if (!alphabet_.is_unicode()) return compile(simple);
    emit({Operation::Grapheme});
  }

  Program& program_;
  std::vector<Instruction>& code_;
  const Alphabet& alphabet_;
  Style style_;
  std::map<uintptr_t, const CharacterSet*> sets_;
  const CharacterSet* word_sets_[2] = {};
  std::vector<const Node*> captures_;
  std::vector<int> open_groups_;
  int depth_ = 0;
  size_t steps_ = 0;
  bool is_supported_ = true;
};

// From what is known so far of the instructions that can follow.
ByteSet starts_of(const Program& program, const Instruction& instruction) {
  const ByteSet anything = ByteSet().set();
  if (instruction.operation == Operation::Accept) return anything;
  const ByteSet& next = (&instruction)[1].starts;
  const ByteSet& target = program.code[instruction.target].starts;
  switch (instruction.operation) {
    case Operation::Bytes: return ByteSet().set(static_cast<uint8_t>(program.literals[instruction.index]));
    case Operation::Member: return instruction.set->bytes();
    case Operation::Run: return instruction.least > 0 ? instruction.set->bytes() : instruction.set->bytes() | next;
    case Operation::Anchor:
      if (instruction.anchor == Anchor::TextEnd) return next & ByteSet().set(end_of_text);
      if (instruction.anchor != Anchor::LineEnd && instruction.anchor != Anchor::LastLineEnd) return next;
      return next & ByteSet().set(end_of_text).set('\n');
    case Operation::Jump: return target;
    case Operation::LookAround: return instruction.is_negated ? target : next & target;
    case Operation::Fork:
    case Operation::RepeatIfMoved:
    case Operation::IfUnmatched: return next | target;
    case Operation::BackReference:
    case Operation::Grapheme:
    case Operation::StepBack: return anything;
    default: return next;
  }
}

// No set has the later bytes of a UTF-8 character, so whatever skips by these sets stops only between characters.
void find_starts(Program& program) {
  const ByteSet boundaries = ~(ByteSet(program.alphabet.layout() == Alphabet::Layout::Utf8 ? UINT64_MAX : 0) << 0x80);
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto instruction = program.code.rbegin(); instruction != program.code.rend(); ++instruction) {
      const ByteSet starts = starts_of(program, *instruction) & boundaries;
      if (std::exchange(instruction->starts, starts) != starts) changed = true;
    }
  }
  for (Instruction& run : program.code)
    if (run.operation == Operation::Run && (run.least == run.most || (run.set->bytes() & (&run)[1].starts).none()))
      run.is_final = true;
}

}  // namespace

std::unique_ptr<Program> compile(const regexp::Tree& tree, const Alphabet& alphabet, Style style) {
  auto program = std::make_unique<Program>(Program{alphabet});
  program->group_count = tree.group_count + 1;
  program->slot_count = 2 * program->group_count;
  program->has_back_references = tree.has_back_references;
  std::optional<Node> spelled_out;
  if (tree.ignores_case && !alphabet.long_foldings().empty() &&
      !spell_out_long_foldings(spelled_out.emplace(tree.root), alphabet))
    return nullptr;
  if (!Compiler(*program, style).compile_all(spelled_out ? *spelled_out : tree.root)) return nullptr;
  find_starts(*program);
  return program;
}

}  // namespace carmine::backtracking
