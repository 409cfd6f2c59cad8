#include <algorithm>
#include <vector>

#include "compiler/iseq.h"

namespace carmine {
namespace {

class Verifier {
 public:
  Verifier(const ISeq& iseq, const Verifier* outer)
      : iseq_(iseq), outer_(outer), depths_(iseq.instructions.size(), unreached) {}

  std::string run() {
    if (!has_valid_tables()) return "line " + std::to_string(iseq_.position.line) + ": a table is out of range";
    if (iseq_.is_deferred()) return {};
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
    for (uint32_t i = 0; fault_.empty() && i < iseq_.children.size(); ++i)
      fault_ = Verifier(iseq_.child(i), this).run();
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

  bool has_valid_tables() const {
    auto is_text = [&](uint64_t index) { return index < iseq_.texts.size(); };
    auto is_valid_call = [&](const CallDescription& call) {
      return is_text(call.name) && call.keyword_count <= call.argument_count &&
             call.argument_count <= iseq_.max_depth &&
             (call.keyword_count == 0 || is_text(uint64_t{call.first_keyword} + call.keyword_count - 1));
    };
    auto is_valid_case = [&](const SwitchCase& each) {
      return each.literal.opcode <= Opcode::PushFrozenString && is_valid(each.literal);
    };
    auto is_valid_entry = [&](const CatchEntry& entry) {
      return entry.kind <= CatchEntry::Kind::EnsureRunning && entry.begin <= entry.end && entry.end <= depths_.size() &&
             entry.depth < iseq_.max_depth;
    };
    const Signature& signature = iseq_.signature;
    if (iseq_.kind > ISeq::Kind::Eval || !is_text(0) ||
        !std::ranges::all_of(iseq_.locals, is_text, &LocalVariable::name) ||
        std::max({signature.required, signature.optional, signature.post, signature.keywords, signature.slot_count()}) >
            iseq_.locals.size())
      return false;
    const bool has_its_parts =
        iseq_.is_deferred()
            ? (iseq_.kind == ISeq::Kind::Method || iseq_.kind == ISeq::Kind::Block) && depths_.empty() &&
                  iseq_.children.size() == 0
            : !depths_.empty() && iseq_.entry_points.size() == (signature.optional > 0 ? signature.optional + 1 : 0);
    return has_its_parts && std::ranges::all_of(iseq_.calls, is_valid_call) &&
           std::ranges::all_of(iseq_.catch_table, is_valid_entry) &&
           std::ranges::all_of(iseq_.switch_tables,
                               [&](const auto& table) { return std::ranges::all_of(table, is_valid_case); }) &&
           std::ranges::all_of(iseq_.instructions, [&](const Instruction& each) { return is_valid(each); });
  }

  // The scopes around an `eval` are not known here.
  bool has_slot(uint32_t slot, uint32_t depth) const {
    if (depth == 0) return slot < iseq_.locals.size();
    return iseq_.kind == ISeq::Kind::Block ? outer_ != nullptr && outer_->has_slot(slot, depth - 1)
                                           : iseq_.kind == ISeq::Kind::Eval && outer_ == nullptr;
  }

  bool is_valid(const Instruction& instruction) const {
    const InstructionInfo& info = info_of(instruction.opcode);
    auto is_valid_operand = [&](OperandKind kind, uint32_t operand) {
      switch (kind) {
        case OperandKind::Text:
        case OperandKind::Name: return operand < iseq_.texts.size();
        case OperandKind::Slot: return has_slot(operand, info.second == OperandKind::Depth ? instruction.second : 0);
        case OperandKind::Call: return operand < iseq_.calls.size();
        case OperandKind::Child:
          return operand < iseq_.children.size() || (operand == no_child && info.first == OperandKind::Call);
        case OperandKind::Table: return operand < iseq_.switch_tables.size();
        case OperandKind::Target: return operand < depths_.size();
        default: return true;
      }
    };
    return is_valid_operand(info.first, instruction.first) && is_valid_operand(info.second, instruction.second);
  }

  void step(const Instruction& instruction, uint32_t depth) {
    const InstructionInfo& info = info_of(instruction.opcode);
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
  const Verifier* outer_;
  std::vector<uint32_t> depths_;
  std::vector<uint32_t> pending_;
  uint32_t current_ = 0;
  std::string fault_;
};

}  // namespace

std::string verify(const ISeq& iseq) { return Verifier(iseq, nullptr).run(); }

}  // namespace carmine
