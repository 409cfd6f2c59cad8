#pragma once

#include <string>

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
  std::string_view deferred_body;
  std::vector<uint32_t> children;  // What `write` returned for each.
};

// Lays out a CompiledUnit.
class UnitWriter {
 public:
  explicit UnitWriter(size_t expected_size) : bytes_(sizeof(CompiledUnit) + expected_size, '\0') {}

  // Returns the ISeq's offset.
  uint32_t write(const ISeqDraft& draft);
  // Its parts could no longer tell their distances.
  bool is_too_large() const { return size_ > INT32_MAX; }
  std::string finish(uint32_t program, UnitTraits traits);

 private:
  struct Extent {
    uint32_t offset;
    size_t size;
  };

  uint32_t reserve(size_t size, size_t alignment = alignof(ISeq));
  template <typename T>
  Extent append(const std::vector<T>& elements);
  Extent append_text(std::string_view text);
  template <typename Element, typename Append>
  Extent append_slices(const std::vector<Element>& elements, Append append_one);
  template <typename T>
  void point(Slice<T>& slice, Extent extent) {
    slice.point_at(bytes_.data() + extent.offset, extent.size);
  }

  std::string bytes_;
  size_t size_ = sizeof(CompiledUnit);
  uint32_t methods_compiled_ = 0;
  uint32_t bodies_deferred_ = 0;
};

}  // namespace carmine
