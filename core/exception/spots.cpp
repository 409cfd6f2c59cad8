#include "core/exception/spots.h"

#include "compiler/iseq.h"
#include "frontend/parse.h"

namespace carmine {
namespace {

using Spot = std::optional<SourceRange>;

// The outermost of its type that `accepts` takes.
template <typename T, typename Accepts>
T* find_node(const SyntaxTree& tree, Accepts accepts) {
  T* found = nullptr;
  walk(tree.body, [&](T& node) {
    if (found == nullptr && accepts(node)) found = &node;
  });
  return found;
}

template <typename T>
T* node_at(const SyntaxTree& tree, SourceRange range) {
  return find_node<T>(tree, [&](T& node) { return node.range == range; });
}

template <typename Assignment>
Assignment* assignment_to(const SyntaxTree& tree, SourceRange target) {
  return find_node<Assignment>(tree, [&](Assignment& node) { return node.target->range == target; });
}

Spot word_at(const SyntaxTree& tree, uint32_t offset, Text word) {
  if (!tree.source.text().substr(offset).starts_with(word)) return std::nullopt;
  return SourceRange{offset, offset + static_cast<uint32_t>(word.size())};
}

Spot word_after(const SyntaxTree& tree, uint32_t offset, Text word) {
  const size_t found = tree.source.text().find(word, offset);
  return found != Text::npos ? word_at(tree, static_cast<uint32_t>(found), word) : std::nullopt;
}

Spot through(Spot first, Spot last) { return first && last ? Spot({first->begin, last->end}) : std::nullopt; }

// A name, and the `.`, `&.` or `::` before it if that is on the same line.
Spot with_dot(const SyntaxTree& tree, Spot name) {
  if (!name) return name;
  Text before = tree.source.text().substr(0, name->begin);
  before = before.substr(0, before.find_last_not_of(" \t") + 1);
  for (const Text dot : {"&.", "::", "."})
    if (before.ends_with(dot)) return SourceRange{static_cast<uint32_t>(before.size() - dot.size()), name->end};
  return name;
}

Spot name_of_call(const SyntaxTree& tree, const CallNode& call) {
  if (call.style == CallStyle::Index)
    return through(word_at(tree, call.name_offset, "["),
                   word_after(tree, call.arguments.empty() ? call.name_offset : call.arguments.back()->range.end, "]"));
  if (call.style == CallStyle::Operator)
    return word_at(tree, call.name_offset, call.name.substr(0, call.name.find('@')));
  const Spot name = word_at(tree, call.name_offset, call.name);
  return call.receiver != nullptr ? with_dot(tree, name) : name;
}

Spot arguments_of_call(const CallNode& call) {
  return call.arguments.empty() ? std::nullopt : through(call.arguments.front()->range, call.arguments.back()->range);
}

// The value, after the indexes if the target has any.
Spot arguments_of_assignment(Node* target, const Node& value) {
  const auto* call = node_cast<CallNode>(target);
  return call != nullptr && !call->arguments.empty() ? through(call->arguments[0]->range, value.range) : value.range;
}

// `is_setter` tells apart the two calls that `a.b += 1` makes of its target.
Spot spot_call(const SyntaxTree& tree, CallNode& call, bool is_setter, Culprit culprit) {
  const Node* value = nullptr;
  if (const auto* plain = assignment_to<AssignNode>(tree, call.range)) value = plain->value;
  if (const auto* compound = assignment_to<OperatorAssignNode>(tree, call.range)) value = compound->value;
  if (culprit == Culprit::Arguments)
    return value != nullptr ? arguments_of_assignment(&call, *value) : arguments_of_call(call);
  const Spot name = name_of_call(tree, call);
  return value != nullptr && is_setter ? through(name, word_after(tree, call.range.end, "=")) : name;
}

Spot spot_call(const SyntaxTree& tree, SourceRange range, Text name, Culprit culprit) {
  if (const auto* compound = node_at<OperatorAssignNode>(tree, range))
    return culprit == Culprit::Name ? word_after(tree, compound->target->range.end, compound->name)
                                    : arguments_of_assignment(compound->target, *compound->value);
  auto* call =
      find_node<CallNode>(tree, [&](CallNode& node) { return node.range == range && name.starts_with(node.name); });
  return call != nullptr ? spot_call(tree, *call, name != call->name, culprit) : std::nullopt;
}

}  // namespace

Spot spot_instruction(const SyntaxTree& tree, const ISeq& iseq, uint32_t index, Culprit culprit) {
  const Instruction& instruction = iseq.instructions[index];
  const SourceRange range = iseq.positions[index].range;
  if (instruction.opcode == Opcode::Call)
    return spot_call(tree, range, iseq.text(iseq.calls[instruction.first].name), culprit);
  if (instruction.opcode != Opcode::GetConstant && instruction.opcode != Opcode::GetScopedConstant) return std::nullopt;
  const Text name = iseq.text(instruction.first);
  if (range.end > tree.source.text().size() || range.end < name.size()) return std::nullopt;
  const Spot spot = word_at(tree, range.end - static_cast<uint32_t>(name.size()), name);
  return instruction.opcode == Opcode::GetScopedConstant ? with_dot(tree, spot) : spot;
}

Spot spot_definition(const SyntaxTree& tree, const ISeq& iseq) {
  const SourceRange range = iseq.position.range;
  if (const auto* method = node_at<DefNode>(tree, range))
    return with_dot(tree, word_at(tree, method->name_offset, method->name));
  if (const auto* lambda = find_node<LambdaNode>(tree, [&](LambdaNode& node) { return node.block->range == range; }))
    return word_at(tree, lambda->range.begin, "->");
  if (node_at<BlockNode>(tree, range) == nullptr) return std::nullopt;
  return word_at(tree, range.begin, tree.source.text(range).starts_with('{') ? "{" : "do");
}

}  // namespace carmine
