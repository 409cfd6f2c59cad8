#include "compiler/unit_writer.h"

#include <cstring>

namespace carmine {

uint32_t UnitWriter::reserve(size_t size) {
  const size_t offset = (bytes_.size() + alignof(ISeq) - 1) / alignof(ISeq) * alignof(ISeq);
  bytes_.resize(offset + size);
  return static_cast<uint32_t>(offset);
}

template <typename T>
UnitWriter::Extent UnitWriter::append(const std::vector<T>& elements) {
  const uint32_t offset = reserve(elements.size() * sizeof(T));
  if (!elements.empty()) std::memcpy(bytes_.data() + offset, elements.data(), elements.size() * sizeof(T));
  return {offset, elements.size()};
}

UnitWriter::Extent UnitWriter::append_text(std::string_view text) {
  const auto [entry, is_new] = text_offsets_.emplace(text, static_cast<uint32_t>(bytes_.size()));
  if (is_new) bytes_ += text;
  return {entry->second, text.size()};
}

UnitWriter::Extent UnitWriter::append_slices(const std::vector<Extent>& extents) {
  const uint32_t offset = reserve(extents.size() * sizeof(Slice<char>));
  for (size_t i = 0; i < extents.size(); ++i)
    point(*new (bytes_.data() + offset + i * sizeof(Slice<char>)) Slice<char>, extents[i]);
  return {offset, extents.size()};
}

uint32_t UnitWriter::write(const ISeqDraft& draft) {
  auto append_each = [&](const auto& elements, auto append_one) {
    std::vector<Extent> extents;
    extents.reserve(elements.size());
    for (const auto& element : elements) extents.push_back(append_one(element));
    return append_slices(extents);
  };
  const Extent texts = append_each(draft.texts, [&](std::string_view text) { return append_text(text); });
  const Extent switch_tables = append_each(draft.switch_tables, [&](const auto& cases) { return append(cases); });
  const Extent children = append_each(draft.children, [](uint32_t offset) { return Extent{offset, 1}; });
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

std::string UnitWriter::finish(uint32_t program, std::string_view encoding_name) {
  const Extent name = append_text(encoding_name);
  CompiledUnit& unit = *new (bytes_.data()) CompiledUnit;
  point(unit.program, {program, 1});
  point(unit.encoding_name, name);
  return std::move(bytes_);
}

}  // namespace carmine
