#include "compiler/emitter.h"

#include <algorithm>
#include <utility>

#include "support/hashing.h"

namespace carmine {

void Emitter::emit(Opcode opcode, uint32_t first, uint32_t second) {
  const bool starts_line =
      std::exchange(starts_line_, false) && std::exchange(started_line_, position_.line) != position_.line;
  const Instruction instruction{opcode, starts_line, 0, first, second};
  const bool is_call = info_of(opcode).first == OperandKind::Call;
  const StackEffect effect = stack_effect(instruction, is_call ? draft_.calls[first].stack_size() : 0);
  set_depth(depth_ - effect.popped + effect.pushed);
  if (draft_.instructions.empty()) {
    constexpr size_t usual_length = 32;
    draft_.instructions.reserve(usual_length);
    draft_.positions.reserve(usual_length);
    draft_.calls.reserve(usual_length / 2);
    draft_.texts.reserve(usual_length / 2);
    label_targets_.reserve(usual_length / 2);
  }
  draft_.instructions.push_back(instruction);
  draft_.positions.push_back(position_);
}

Label Emitter::new_label() {
  label_targets_.push_back(0);
  return {static_cast<uint32_t>(label_targets_.size() - 1)};
}

Label Emitter::bound_label() {
  const Label label = new_label();
  bind(label);
  return label;
}

void Emitter::bind(Label label, uint32_t depth) {
  bind(label);
  set_depth(depth);
}

void Emitter::set_depth(uint32_t depth) {
  depth_ = depth;
  draft_.max_depth = std::max(draft_.max_depth, depth);
}

void Emitter::locate(SourceRange range, uint32_t offset) {
  position_.range = {first_offset_ + range.begin, first_offset_ + range.end};
  if (offset >= line_range_.begin && offset <= line_range_.end) return;
  position_.line = source_.line_at(offset);
  line_range_ = source_.line_range(position_.line);
}

uint32_t Emitter::intern(std::string_view text) {
  uint32_t& index = recent_texts_[hash_bytes(text, 0) % recent_texts_.size()];
  if (index >= draft_.texts.size() || draft_.texts[index] != text) {
    index = static_cast<uint32_t>(draft_.texts.size());
    draft_.texts.push_back(text);
  }
  return index;
}

void Emitter::resolve_labels() {
  std::vector<Instruction>& code = draft_.instructions;
  for (Instruction& instruction : code)
    if (info_of(instruction.opcode).first == OperandKind::Target) instruction.first = label_targets_[instruction.first];
  for (std::vector<SwitchCase>& table : draft_.switch_tables)
    for (SwitchCase& entry : table) entry.target = label_targets_[entry.target];

  // Backwards, so that a forward jump finds its target already shortened.
  for (size_t i = code.size(); i-- > 0;) {
    Instruction& jump = code[i];
    if (jump.opcode < Opcode::Jump || jump.opcode > Opcode::JumpIfNil || jump.first <= i) continue;
    const Instruction& target = code[jump.first];
    if (target.starts_line) continue;
    if (target.opcode == Opcode::Jump && target.first > jump.first) {
      jump.first = target.first;
    } else if (target.opcode == Opcode::Return && jump.opcode == Opcode::Jump) {
      draft_.positions[i] = draft_.positions[jump.first];
      jump = {Opcode::Return, jump.starts_line, 0, 0, 0};
    }
  }
}

}  // namespace carmine
