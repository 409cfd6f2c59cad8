// The counting that Coverage asks for. Without a plan, none of this emits anything.
#include "compiler/generator/generator.h"

namespace carmine {

uint32_t Generator::add_point(Text kind, SourceRange range, uint32_t choice) {
  const Source& source = compilation_.tree.source;
  // An empty clause's range takes in the end of its line.
  if (source.text(range).ends_with('\n')) --range.end;
  std::vector<CoveragePoint>& points = plan()->points;
  points.push_back({kind, range.begin, source.line_at(range.begin), source.column_at(range.begin),
                    source.line_at(range.end), source.column_at(range.end), choice});
  return static_cast<uint32_t>(points.size() - 1);
}

void Generator::count(Text primitive, uint32_t point) {
  push_integer(plan()->first_counter + point);
  call_primitive(primitive, 1);
  emit(Opcode::Pop);
}

void Generator::count_line(const Node* statement) {
  if (plan() == nullptr || !plan()->lines || statement == nullptr || statement->is<BeginNode>()) return;
  const int line = compilation_.tree.source.line_at(statement->range.begin);
  if (std::exchange(counted_line_, line) != line) count("count_run", add_point("line", statement->range));
}

// A block may become a method's body.
void Generator::count_call(SourceRange range) {
  const bool is_callable = draft().kind == ISeq::Kind::Method || draft().kind == ISeq::Kind::Block;
  if (plan() != nullptr && plan()->methods && is_callable) count("count_call", add_point("callable", range));
}

Generator::Choice Generator::open_choice(Text kind, SourceRange range) {
  return plan() != nullptr && plan()->branches ? Choice(add_point(kind, range)) : std::nullopt;
}

void Generator::count_branch(Choice choice, Text kind, const Node* body, SourceRange without_body) {
  if (choice) count("count_run", add_point(kind, body != nullptr ? body->range : without_body, *choice));
}

// Leaves the value on the stack.
void Generator::skip_if_nil(const CallNode& call, Label end) {
  const Choice choice = open_choice("&.", call.range);
  const Label if_nil = choice ? new_label() : end;
  duplicate();
  emit(Opcode::JumpIfNil, if_nil);
  if (!choice) return;
  const Label goes_on = new_label();
  count_branch(choice, "then", &call, {});
  emit(Opcode::Jump, goes_on);
  bind(if_nil);
  count_branch(choice, "else", &call, {});
  emit(Opcode::Jump, end);
  bind(goes_on);
}

}  // namespace carmine
