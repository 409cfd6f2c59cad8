#pragma once

#include <array>
#include <optional>

#include "compiler/unit_writer.h"

namespace carmine {

struct Label {
  uint32_t id;
};

// Appends instructions to a draft, keeping track of the stack's depth and of labels.
class Emitter {
 public:
  // The source's offsets count from `first_offset`.
  Emitter(const Source& source, uint32_t first_offset) : source_(source), first_offset_(first_offset) {}

  void emit(Opcode opcode, uint32_t first = 0, uint32_t second = 0);
  void emit(Opcode opcode, Label target, uint32_t second = 0) { emit(opcode, target.id, second); }
  void emit(const Instruction& instruction) { emit(instruction.opcode, instruction.first, instruction.second); }

  Label new_label();
  void bind(Label label) { label_targets_[label.id] = here(); }
  // For a label that control does not fall into.
  void bind(Label label, uint32_t depth);
  Label bound_label();
  uint32_t here() const { return static_cast<uint32_t>(draft_.instructions.size()); }
  uint32_t depth() const { return depth_; }
  void set_depth(uint32_t depth);

  // Instructions are attributed to `range`, on the line that holds `offset`.
  void locate(SourceRange range, uint32_t offset);
  void locate(SourceRange range) { locate(range, range.begin); }
  Position position() const { return position_; }
  void start_line() { starts_line_ = true; }

  // The index of the text, which seldom gets a second.
  uint32_t intern(std::string_view text);
  ISeqDraft& draft() { return draft_; }
  // Turns labels into instruction indexes, and shortens chains of jumps.
  void resolve_labels();

 private:
  const Source& source_;
  uint32_t first_offset_;
  ISeqDraft draft_;
  std::vector<uint32_t> label_targets_;
  std::array<uint32_t, 64> recent_texts_{};  // By hash.
  Position position_{};
  SourceRange line_range_{1, 0};
  uint32_t depth_ = 0;
  bool starts_line_ = false;
  std::optional<int> started_line_;
};

}  // namespace carmine
