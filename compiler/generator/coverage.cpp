// The counting that Coverage asks for. Without a plan, none of this emits anything.
#include <algorithm>

#include "compiler/generator/generator.h"

namespace carmine {
namespace {

// `freezes` is whether string literals are frozen. A key always is.
bool is_constant(Node* node, bool freezes) {
  if (auto* pair = node_cast<PairNode>(node)) return is_constant(pair->key, true) && is_constant(pair->value, freezes);
  if (auto* symbol = node_cast<SymbolNode>(node)) return symbol->text->is<StringNode>();
  if (auto* regexp = node_cast<RegexpNode>(node)) return regexp->text->is<StringNode>();
  if (node_cast<StringNode>(node) != nullptr) return freezes;
  return node != nullptr && node->kind <= NodeKind::Imaginary && !node->is<SelfNode>();
}

Node* first_of(NodeList nodes) { return nodes.empty() ? nullptr : nodes[0]; }

// A collection of constants is made in one step.
Node* first_element(NodeList elements, bool freezes) {
  return std::ranges::all_of(elements, [&](Node* element) { return is_constant(element, freezes); }) ? nullptr
                                                                                                     : elements[0];
}

Node* first_of_assignment(AssignNode& assignment) {
  const bool has_owner = assignment.target->is<CallNode>() || assignment.target->is<ScopedConstantNode>();
  return has_owner ? assignment.target : assignment.value;
}

// The part that runs before anything of the node itself does, if there is one.
Node* first_part(Node& node, bool freezes) {
  switch (node.kind) {
    case NodeKind::Call: return node.as<CallNode>().receiver;
    case NodeKind::Assign: return first_of_assignment(node.as<AssignNode>());
    case NodeKind::Array: return first_element(node.as<ArrayNode>().elements, freezes);
    case NodeKind::Hash: return first_element(node.as<HashNode>().elements, freezes);
    case NodeKind::Pair: return node.as<PairNode>().key;
    case NodeKind::And: return node.as<AndNode>().left;
    case NodeKind::Or: return node.as<OrNode>().left;
    case NodeKind::If: return node.as<IfNode>().condition;
    case NodeKind::Case: {
      auto& choice = node.as<CaseNode>();
      return choice.subject != nullptr ? choice.subject : first_of(choice.clauses[0]->as<WhenNode>().conditions);
    }
    case NodeKind::CaseIn: return node.as<CaseInNode>().subject;
    case NodeKind::Parentheses: return node.as<ParenthesesNode>().body;
    case NodeKind::Statements: return first_of(node.as<StatementsNode>().statements);
    case NodeKind::Begin: return node.as<BeginNode>().body;
    default: return nullptr;
  }
}

}  // namespace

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

// As on CRuby, a statement of several lines counts on the one where it starts to run.
void Generator::count_line(Node* statement) {
  if (plan() == nullptr || !plan()->lines || statement == nullptr || statement->is<BeginNode>()) return;
  const bool freezes = compilation_.tree.frozen_string_literals.value_or(false);
  while (Node* part = first_part(*statement, freezes)) statement = part;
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
