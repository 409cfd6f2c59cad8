#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/iseq.h"

namespace carmine {

// An ISeq while it is being made.
struct ISeqDraft {
  ISeq::Kind kind = ISeq::Kind::Program;
  Position position{};
  Signature signature;
  uint32_t max_depth = 0;
  std::vector<Instruction> instructions;
  std::vector<Position> positions;
  std::vector<uint32_t> entry_points;
  std::vector<LocalVariable> locals;
  std::vector<CallDescription> calls;
  std::vector<CatchEntry> catch_table;
  std::vector<std::vector<SwitchCase>> switch_tables;
  std::vector<std::string_view> texts;
  std::vector<uint32_t> children;  // What `write` returned for each.
};

// Lays out a CompiledUnit.
class UnitWriter {
 public:
  UnitWriter() : bytes_(sizeof(CompiledUnit), '\0') {}

  // Returns the ISeq's offset. Its texts must outlive the writer.
  uint32_t write(const ISeqDraft& draft);
  std::string finish(uint32_t program, std::string_view encoding_name);

 private:
  struct Extent {
    uint32_t offset;
    size_t size;
  };

  uint32_t reserve(size_t size);
  template <typename T>
  Extent append(const std::vector<T>& elements);
  Extent append_text(std::string_view text);
  Extent append_slices(const std::vector<Extent>& extents);
  template <typename T>
  void point(Slice<T>& slice, Extent extent) {
    slice.point_at(bytes_.data() + extent.offset, extent.size);
  }

  std::string bytes_;
  std::unordered_map<std::string_view, uint32_t> text_offsets_;
};

}  // namespace carmine
