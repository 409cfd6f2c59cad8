#include <vector>

#include "compiler/iseq.h"

namespace carmine {
namespace {

class Verifier {
 public:
  explicit Verifier(const ISeq& iseq) : iseq_(iseq), depths_(iseq.instructions.size(), unreached) {}

  std::string run() {
    reach(0, 0);
    for (uint32_t entry : iseq_.entry_points) reach(entry, 0);
    for (const CatchEntry& entry : iseq_.catch_table)
      if (entry.kind <= CatchEntry::Kind::Break)
        reach(entry.target, entry.depth + (entry.kind == CatchEntry::Kind::Ensure ? 2 : 1));
    while (!pending_.empty() && fault_.empty()) {
      current_ = pending_.back();
      pending_.pop_back();
      step(iseq_.instructions[current_], depths_[current_]);
    }
    return fault_;
  }

 private:
  static constexpr uint32_t unreached = UINT32_MAX;

  void fail(std::string_view reason) {
    if (!fault_.empty()) return;
    fault_ = "line " + std::to_string(iseq_.positions[current_].line) + ", instruction " + std::to_string(current_) +
             ": " + std::string(reason);
  }

  void reach(uint32_t index, uint32_t depth) {
    if (index >= depths_.size()) return fail("control leaves the code");
    if (depth > iseq_.max_depth) return fail("the stack passes its stated depth");
    if (depths_[index] == unreached) {
      depths_[index] = depth;
      pending_.push_back(index);
    } else if (depths_[index] != depth) {
      fail("paths meet with different stack depths");
    }
  }

  bool is_valid(OperandKind kind, uint32_t operand, bool is_outer) const {
    switch (kind) {
      case OperandKind::Text:
      case OperandKind::Name: return operand < iseq_.texts.size();
      case OperandKind::Slot: return is_outer || operand < iseq_.locals.size();
      case OperandKind::Call: return operand < iseq_.calls.size();
      case OperandKind::Child: return operand == no_child || operand < iseq_.children.size();
      case OperandKind::Table: return operand < iseq_.switch_tables.size();
      default: return true;
    }
  }

  void step(const Instruction& instruction, uint32_t depth) {
    const InstructionInfo& info = info_of(instruction.opcode);
    const bool is_outer = info.second == OperandKind::Depth && instruction.second > 0;
    if (!is_valid(info.first, instruction.first, is_outer) || !is_valid(info.second, instruction.second, false))
      return fail("an operand is out of range");
    const StackEffect effect =
        stack_effect(instruction, info.first == OperandKind::Call ? iseq_.calls[instruction.first].stack_size() : 0);
    if (effect.popped > depth) return fail("the stack underflows");
    const uint32_t after = depth - effect.popped + effect.pushed;
    if (falls_through(instruction.opcode)) reach(current_ + 1, after);
    if (info.second == OperandKind::Table)
      for (const SwitchCase& entry : iseq_.switch_tables[instruction.second]) reach(entry.target, after);
    if (info.first != OperandKind::Target || instruction.opcode == Opcode::Remember) return;
    if (instruction.opcode == Opcode::Once) return reach(instruction.first, depth + 1);
    reach(instruction.first, instruction.opcode == Opcode::PushResumePoint ? depth : after);
  }

  const ISeq& iseq_;
  std::vector<uint32_t> depths_;
  std::vector<uint32_t> pending_;
  uint32_t current_ = 0;
  std::string fault_;
};

}  // namespace

std::string verify(const ISeq& iseq) {
  std::string fault = Verifier(iseq).run();
  for (uint32_t i = 0; fault.empty() && i < iseq.children.size(); ++i) fault = verify(iseq.child(i));
  return fault;
}

}  // namespace carmine
