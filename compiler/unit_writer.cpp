#include "compiler/unit_writer.h"

#include <cstring>

namespace carmine {

uint32_t UnitWriter::reserve(size_t size, size_t alignment) {
  const size_t offset = (size_ + alignment - 1) & ~(alignment - 1);
  size_ = offset + size;
  if (size_ > bytes_.size()) bytes_.resize(size_ + size_ / 2);
  return static_cast<uint32_t>(offset);
}

template <typename T>
UnitWriter::Extent UnitWriter::append(const std::vector<T>& elements) {
  const uint32_t offset = reserve(elements.size() * sizeof(T));
  if (!elements.empty()) std::memcpy(bytes_.data() + offset, elements.data(), elements.size() * sizeof(T));
  return {offset, elements.size()};
}

UnitWriter::Extent UnitWriter::append_text(std::string_view text) {
  const uint32_t offset = reserve(text.size(), 1);
  text.copy(bytes_.data() + offset, text.size());
  return {offset, text.size()};
}

template <typename Element, typename Append>
UnitWriter::Extent UnitWriter::append_slices(const std::vector<Element>& elements, Append append_one) {
  const uint32_t offset = reserve(elements.size() * sizeof(Slice<char>));
  for (size_t i = 0; i < elements.size(); ++i) {
    const Extent extent = append_one(elements[i]);
    point(*new (bytes_.data() + offset + i * sizeof(Slice<char>)) Slice<char>, extent);
  }
  return {offset, elements.size()};
}

uint32_t UnitWriter::write(const ISeqDraft& draft) {
  const Extent deferred_body = append_text(draft.deferred_body);
  const Extent texts = append_slices(draft.texts, [&](std::string_view text) { return append_text(text); });
  const Extent switch_tables = append_slices(draft.switch_tables, [&](const auto& cases) { return append(cases); });
  const Extent children = append_slices(draft.children, [](uint32_t offset) { return Extent{offset, 1}; });
  const Extent instructions = append(draft.instructions);
  const Extent positions = append(draft.positions);
  const Extent entry_points = append(draft.entry_points);
  const Extent locals = append(draft.locals);
  const Extent calls = append(draft.calls);
  const Extent catch_table = append(draft.catch_table);

  const uint32_t offset = reserve(sizeof(ISeq));
  ISeq& iseq = *new (bytes_.data() + offset) ISeq;
  iseq.kind = draft.kind;
  iseq.position = draft.position;
  iseq.signature = draft.signature;
  iseq.max_depth = draft.max_depth;
  if (deferred_body.size > 0) iseq.deferred_index = bodies_deferred_++;
  if (deferred_body.size == 0 && draft.kind == ISeq::Kind::Method) ++methods_compiled_;
  point(iseq.deferred_body, deferred_body);
  point(iseq.instructions, instructions);
  point(iseq.positions, positions);
  point(iseq.entry_points, entry_points);
  point(iseq.locals, locals);
  point(iseq.calls, calls);
  point(iseq.catch_table, catch_table);
  point(iseq.switch_tables, switch_tables);
  point(iseq.texts, texts);
  point(iseq.children, children);
  return offset;
}

std::string UnitWriter::finish(uint32_t program, UnitTraits traits) {
  CompiledUnit& unit = *new (bytes_.data()) CompiledUnit;
  point(unit.program, {program, 1});
  unit.traits = traits;
  unit.traits.methods_compiled = methods_compiled_;
  unit.traits.bodies_deferred = bodies_deferred_;
  bytes_.resize(size_);
  return std::move(bytes_);
}

}  // namespace carmine
