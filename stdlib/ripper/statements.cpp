// Statements and control structures.
#include "stdlib/ripper/replay.h"
#include "vm/calls/dispatch.h"

namespace carmine {

Value Replay::run() {
  if (!tree_.valid()) {
    finish();
    return nil;
  }
  const Value program = statements(tree_.body);
  finish();
  return send("on_program"_sym, program);
}

Value Replay::value_of(Node* node) {
  if (node == nullptr) return nil;
  check_stack(cx_);
  pass(node->range.begin);
  return visit(*node, [&](auto& typed) {
    if constexpr (requires { this->replay(typed); }) {
      return replay(typed);
    } else {
      return variable(typed);
    }
  });
}

// It starts just after what opened it. A terminator there ends an empty statement.
Value Replay::statements(Node* body) {
  const NodeList all = body != nullptr ? body->as<StatementsNode>().statements : NodeList{};
  const bool starts_empty = all.empty() || at_terminator();
  const Value first = starts_empty ? send("on_void_stmt"_sym) : value_of(all[0]);
  Value result = send("on_stmts_add"_sym, send("on_stmts_new"_sym), first);
  for (Node* statement : all.subspan(starts_empty ? 0 : 1)) {
    const Value value = value_of(statement);
    result = send("on_stmts_add"_sym, result, value);
  }
  while (at_terminator()) take();
  return result;
}

Value Replay::body(Node* body) {
  if (auto* begin = node_cast<BeginNode>(body)) return clauses(*begin);
  const Value all = statements(body);
  return send("on_bodystmt"_sym, all, nil, nil, nil);
}

Value Replay::clauses(BeginNode& node) {
  const Value main = statements(node.body);
  const Value rescues = rescue_clauses(node.rescues);
  const Value otherwise = accept(Kind::Else) ? statements(node.else_branch) : nil;
  const Value ensure = clause("on_ensure"_sym, node.ensure);
  return send("on_bodystmt"_sym, main, rescues, otherwise, ensure);
}

Value Replay::rescue_clauses(NodeList clauses) {
  if (clauses.empty()) return nil;
  check_stack(cx_);
  const RescueNode& first = clauses[0]->as<RescueNode>();
  take();
  const bool is_list = first.classes.size() > 1 || (!first.classes.empty() && first.classes[0]->is<SplatNode>());
  const Value classes =
      is_list ? value_list(first.classes) : array_of(first.classes, [&](Node* each) { return value_of(each); });
  const Value variable = target(first.target);
  const Value handler = after_then(first.body);
  const Value others = rescue_clauses(clauses.subspan(1));
  return send("on_rescue"_sym, classes, variable, handler, others);
}

// `else` or `ensure`. Nil for null.
Value Replay::clause(Symbol handler, Node* body) {
  if (body == nullptr) return nil;
  take();
  return send(handler, statements(body));
}

// A pattern's closing parentheses may lie before the `then`.
Value Replay::after_then(Node* body) {
  while (accept(Kind::RightParenthesis) || accept(Kind::Comma)) continue;
  if (at_terminator()) take();
  accept(Kind::Then);
  return statements(body);
}

Value Replay::loop_body(Node* body) {
  take();
  return statements(body);
}

Value Replay::replay(ParenthesesNode& node) {
  take();
  return conclude(node, "on_paren"_sym, statements(node.body));
}

Value Replay::replay(BeginNode& node) {
  take();
  return conclude(node, "on_begin"_sym, clauses(node));
}

Value Replay::replay(RescueModifierNode& node) {
  const Value body = value_of(node.body);
  const Value handler = value_of(node.handler);
  return send("on_rescue_mod"_sym, body, handler);
}

Value Replay::replay(IfNode& node) {
  if (node.form == Form::Modifier) {
    const Value body = value_of(node.body);
    const Value condition = value_of(node.condition);
    return send(node.unless ? "on_unless_mod"_sym : "on_if_mod"_sym, condition, body);
  }
  const Value condition = value_of(node.condition);
  const Value body = node.form == Form::Ternary ? value_of(node.body) : after_then(node.body);
  const Value otherwise = node_cast<StatementsNode>(node.else_branch) != nullptr
                              ? clause("on_else"_sym, node.else_branch)
                              : value_of(node.else_branch);
  const Symbol handler = node.form == Form::Ternary ? "on_ifop"_sym
                         : node.form == Form::Elsif ? "on_elsif"_sym
                         : node.unless              ? "on_unless"_sym
                                                    : "on_if"_sym;
  return conclude(node, handler, condition, body, otherwise);
}

Value Replay::replay(WhileNode& node) {
  if (node.form == Form::Modifier) {
    const Value body = value_of(node.body);
    const Value condition = value_of(node.condition);
    return send(node.until ? "on_until_mod"_sym : "on_while_mod"_sym, condition, body);
  }
  const Value condition = value_of(node.condition);
  return conclude(node, node.until ? "on_until"_sym : "on_while"_sym, condition, loop_body(node.body));
}

Value Replay::replay(ForNode& node) {
  const Value variables = target(node.target);
  const Value collection = value_of(node.collection);
  return conclude(node, "on_for"_sym, variables, collection, loop_body(node.body));
}

// Each clause holds those after it, so their events go out last to first.
Value Replay::case_clauses(NodeList clauses, Node* else_branch) {
  Vector<std::pair<Value, Value>> parts;
  for (Node* each : clauses) {
    auto* in = node_cast<InNode>(each);
    Value test = in != nullptr ? pattern(in->pattern) : list(each->as<WhenNode>().conditions);
    if (in != nullptr && in->guard != nullptr)
      test = send(in->unless ? "on_unless_mod"_sym : "on_if_mod"_sym, value_of(in->guard), test);
    parts.push_back({test, after_then(in != nullptr ? in->body : each->as<WhenNode>().body)});
  }
  Value rest = clause("on_else"_sym, else_branch);
  for (size_t i = parts.size(); i-- > 0;)
    rest = send(clauses[i]->is<InNode>() ? "on_in"_sym : "on_when"_sym, parts[i].first, parts[i].second, rest);
  return rest;
}

Value Replay::replay(CaseNode& node) {
  const Value subject = value_of(node.subject);
  return conclude(node, "on_case"_sym, subject, case_clauses(node.clauses, node.else_branch));
}

Value Replay::replay(CaseInNode& node) {
  const Value subject = value_of(node.subject);
  return conclude(node, "on_case"_sym, subject, case_clauses(node.clauses, node.else_branch));
}

Value Replay::jump(const Node& node, Symbol handler, NodeList values) {
  take();
  return conclude(node, handler, values.empty() ? send("on_args_new"_sym) : arguments(values, nullptr));
}

Value Replay::replay(ReturnNode& node) {
  return node.arguments.empty() ? conclude(node, "on_return0"_sym) : jump(node, "on_return"_sym, node.arguments);
}
Value Replay::replay(BreakNode& node) { return jump(node, "on_break"_sym, node.arguments); }
Value Replay::replay(NextNode& node) { return jump(node, "on_next"_sym, node.arguments); }
Value Replay::replay(RedoNode& node) { return conclude(node, "on_redo"_sym); }
Value Replay::replay(RetryNode& node) { return conclude(node, "on_retry"_sym); }

Value Replay::replay(AliasNode& node) {
  const bool of_globals = node.new_name->is<GlobalVariableNode>();
  const Value new_name = of_globals ? take_at(node.new_name->range.begin) : value_of(node.new_name);
  const Value old_name = of_globals ? take() : value_of(node.old_name);
  return send(of_globals ? "on_var_alias"_sym : "on_alias"_sym, new_name, old_name);
}

Value Replay::replay(UndefNode& node) {
  return send("on_undef"_sym, array_of(node.names, [&](Node* name) { return value_of(name); }));
}

Value Replay::replay(AtStartNode& node) {
  take();
  take();
  return conclude(node, "on_BEGIN"_sym, statements(node.body));
}

Value Replay::replay(AtExitNode& node) {
  take_at(node.block->range.begin);
  return conclude(node, "on_END"_sym, statements(node.block->as<BlockNode>().body));
}

}  // namespace carmine
