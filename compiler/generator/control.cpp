// Sequences, conditions, loops and `case`.
#include "compiler/generator/generator.h"

namespace carmine {

namespace {

// `left && right` or `left || right`
struct Junction {
  Node* left;
  Node* right;
  bool stops_when;
};

std::optional<Junction> as_junction(Node* node) {
  if (auto* conjunction = node_cast<AndNode>(node)) return Junction{conjunction->left, conjunction->right, false};
  if (auto* disjunction = node_cast<OrNode>(node)) return Junction{disjunction->left, disjunction->right, true};
  return std::nullopt;
}

}  // namespace

void Generator::generate(StatementsNode& node, bool used) {
  if (node.statements.empty()) return compile(nullptr, used);
  for (Node*& statement : node.statements) {
    const bool is_used = used && &statement == &node.statements.back();
    if (plan() != nullptr && statement != nullptr && (is_used || !has_no_effect(*statement))) count_line(statement);
    start_line();
    compile(statement, is_used);
  }
}

void Generator::generate(ParenthesesNode& node, bool used) {
  auto* body = node_cast<StatementsNode>(node.body);
  // Those that stand for a `#{}` start no line.
  if (plan() != nullptr && compilation_.tree.source.text(node.range).starts_with('(')) count_line(body);
  compile(body != nullptr && body->statements.size() == 1 ? body->statements[0] : node.body, used);
}

// Jumps if the condition's truth is `when`, and pushes nothing. Chains of `&&` and `||` lean left, and may be long.
void Generator::branch(Node* condition, bool when, Label target) {
  struct Pending {
    Node* condition;
    bool when;
    Label target;
    Label decided;
  };
  if (condition != nullptr && too_deep(*condition)) return;
  std::vector<Pending> rights;
  while (const std::optional<Junction> junction = as_junction(condition)) {
    rights.push_back({junction->right, when, target, new_label()});
    if (junction->stops_when != when) target = rights.back().decided;
    when = junction->stops_when;
    condition = junction->left;
  }
  branch_on_value(condition, when, target);
  for (; !rights.empty(); rights.pop_back()) {
    branch(rights.back().condition, rights.back().when, rights.back().target);
    bind(rights.back().decided);
  }
}

void Generator::branch_on_value(Node* condition, bool when, Label target) {
  if (auto* parentheses = node_cast<ParenthesesNode>(condition)) return branch(parentheses->body, when, target);
  if (auto* body = node_cast<StatementsNode>(condition); body != nullptr && body->statements.size() == 1) {
    count_line(body);
    return branch(body->statements[0], when, target);
  }
  if (condition == nullptr || condition->is<NilNode>() || condition->is<TrueNode>() || condition->is<FalseNode>()) {
    if ((node_cast<TrueNode>(condition) != nullptr) == when) emit(Opcode::Jump, target);
    return;
  }
  auto* call = node_cast<CallNode>(condition);
  if (in_prelude() && call != nullptr && call->receiver == nullptr && call->name == "block_given?") {
    emit(Opcode::PassBlock, 0, depth_of(scope_.home()));
  } else {
    push_without_proc(condition);
  }
  emit(when ? Opcode::JumpIf : Opcode::JumpUnless, target);
}

void Generator::short_circuit(Node& node, bool used) {
  std::vector<Junction> chain;
  for (auto link = as_junction(&node); link && (used || chain.empty()); link = as_junction(link->left))
    chain.push_back(*link);
  if (used) push(chain.back().left);
  for (; !chain.empty(); chain.pop_back()) {
    const Junction& link = chain.back();
    const Label end = new_label();
    if (used) {
      duplicate();
      emit(link.stops_when ? Opcode::JumpIf : Opcode::JumpUnless, end);
      emit(Opcode::Pop);
    } else {
      branch(link.left, link.stops_when, end);
    }
    compile(link.right, used);
    bind(end);
  }
}

void Generator::generate(AndNode& node, bool used) { short_circuit(node, used); }
void Generator::generate(OrNode& node, bool used) { short_circuit(node, used); }

// A literal leaves no choice. Nor is there one in the `if` that a `for` implies, which has its condition's range.
Generator::Choice Generator::open_choice(const IfNode& node, SourceRange range) {
  if (plan() == nullptr) return std::nullopt;
  const Node& condition = *node.condition;
  const bool is_implied = node.range.begin == condition.range.begin && node.range.end == condition.range.end;
  if (is_implied || condition.kind <= NodeKind::False) return std::nullopt;
  return open_choice(node.unless ? "unless" : "if", range);
}

// A chain of `elsif` is walked, not recursed into, since it may be long.
void Generator::generate(IfNode& node, bool used) {
  const uint32_t base = depth();
  const Label end = new_label();
  Node* rest = &node;
  while (auto* choice = node_cast<IfNode>(rest)) {
    Node* if_true = choice->unless ? choice->else_branch : choice->body;
    rest = choice->unless ? choice->body : choice->else_branch;
    const SourceRange whole{choice->range.begin, node.range.end};
    count_line(choice);
    const Choice counted = open_choice(*choice, whole);
    if (if_true == nullptr && !used && !counted) {
      branch(choice->condition, true, end);
      continue;
    }
    const Label otherwise = new_label();
    branch(choice->condition, false, otherwise);
    const SourceRange after_condition{choice->condition->range.end, choice->condition->range.end};
    count_branch(counted, choice->unless ? "else" : "then", if_true, choice->unless ? whole : after_condition);
    if (choice->form == Form::Ternary) count_line(if_true);
    compile(if_true, used);
    if (used || rest != nullptr || counted) emit(Opcode::Jump, end);
    bind(otherwise, base);
    const auto* next = node_cast<IfNode>(rest);
    if (next != nullptr && next->form == Form::Elsif)
      count_branch(counted, "else", nullptr, {next->range.begin, node.range.end});
    else
      count_branch(counted, choice->unless ? "then" : "else", rest, whole);
    if (choice->form == Form::Ternary) count_line(rest);
  }
  compile(rest, used);
  bind(end);
}

void Generator::generate(FlipFlopNode& node) {
  const Label on = new_label();
  const Label yes = new_label();
  const Label no = new_label();
  const Label end = new_label();
  auto set_state = [&](bool state) {
    push_boolean(state);
    emit_local(Opcode::SetLocal, *node.state);
  };
  auto test = [&](Node* bound) {
    return bound->is<IntegerNode>() ? make_operator(bound, "==", make<GlobalVariableNode>(bound->range, "$.")) : bound;
  };
  emit_local(Opcode::GetLocal, *node.state);
  emit(Opcode::JumpIf, on);
  branch(test(node.left), false, no);
  set_state(true);
  if (node.exclusive) emit(Opcode::Jump, yes);
  bind(on);
  branch(test(node.right), false, yes);
  set_state(false);
  bind(yes);
  emit(Opcode::PushTrue);
  emit(Opcode::Jump, end);
  bind(no, depth() - 1);
  emit(Opcode::PushFalse);
  bind(end);
}

void Generator::generate(LastLineMatchNode& node) {
  push(make_operator(node.regexp, "=~", make<GlobalVariableNode>(node.range, "$_")));
}

// It is a call of `each`, with a block that first assigns what it was given.
void Generator::generate(ForNode& node) {
  const SourceRange range = node.target->range;
  Variable* given = node.scope->add("%");
  ParametersNode* parameters = node.scope->parameters = make<ParametersNode>(range);
  Node* value = make<LocalNode>(range, given);
  if (node.target->is<TargetsNode>()) {
    parameters->rest = make<ParameterNode>(range, given);
    Node* is_single = make_operator(make_operator(value, "size"), "==", make<IntegerNode>(range, "1", 10));
    value = make<IfNode>(range, is_single, make_operator(value, "first"), value);
  } else {
    parameters->required = list({make<ParameterNode>(range, given)});
  }
  Node* body = make<StatementsNode>(node.range, list({make<AssignNode>(range, node.target, value), node.body}));
  Node* block = make<BlockNode>(node.range, node.scope, parameters, body);
  push(make<CallNode>(node.range, node.collection, "each", NodeList{}, block, CallStyle::Parenthesized, false,
                      node.range.begin));
}

// The test follows the body, so that each round takes one jump.
void Generator::generate(WhileNode& node, bool used) {
  const Region loop{.kind = Region::Loop,
                    .depth = depth(),
                    .start = new_label(),
                    .next = new_label(),
                    .end = new_label(),
                    .keeps_value = used};
  regions_.push_back(loop);
  const auto* begin = node.form == Form::Modifier ? node_cast<BeginNode>(node.body) : nullptr;
  if (begin == nullptr) emit(Opcode::Jump, loop.next);
  bind(loop.start);
  count_branch(open_choice(node.until ? "until" : "while", node.range), "body", node.body, node.range);
  run(node.body);
  bind(loop.next);
  locate(node.condition->range);
  branch(node.condition, !node.until, loop.start);
  regions_.pop_back();
  if (used) emit(Opcode::PushNil);
  bind(loop.end);
}

void Generator::generate(CaseNode& node, bool used) {
  const uint32_t base = depth();
  const bool has_subject = node.subject != nullptr;
  const Label otherwise = new_label();
  const Label end = new_label();
  std::vector<Label> bodies(node.clauses.size());
  for (Label& body : bodies) body = new_label();
  if (has_subject) {
    push(node.subject);
    emit_switch(node, bodies, otherwise);
  }
  for (size_t i = 0; i < bodies.size(); ++i)
    for (Node* condition : node.clauses[i]->as<WhenNode>().conditions) test_when(condition, has_subject, bodies[i]);

  const Choice counted = open_choice("case", node.range);
  auto compile_body = [&](Label label, const Node& clause, Node* body) {
    bind(label, base + (has_subject ? 1 : 0));
    drop_to(base);
    count_branch(counted, &clause == &node ? "else" : "when", body, clause.range);
    compile(body, used);
  };
  compile_body(otherwise, node, node.else_branch);
  for (size_t i = 0; i < bodies.size(); ++i) {
    emit(Opcode::Jump, end);
    compile_body(bodies[i], *node.clauses[i], node.clauses[i]->as<WhenNode>().body);
  }
  bind(end);
}

// Only if every condition is a literal.
void Generator::emit_switch(CaseNode& node, const std::vector<Label>& bodies, Label otherwise) {
  std::vector<SwitchCase> cases;
  for (size_t i = 0; i < bodies.size(); ++i) {
    for (Node* condition : node.clauses[i]->as<WhenNode>().conditions) {
      const std::optional<Instruction> literal = as_literal(condition);
      if (!literal || literal->opcode == Opcode::PushFloat || literal->opcode == Opcode::PushBigInteger) return;
      cases.push_back({*literal, bodies[i].id});
    }
  }
  draft().switch_tables.push_back(std::move(cases));
  emit(Opcode::Switch, otherwise, static_cast<uint32_t>(draft().switch_tables.size() - 1));
}

void Generator::test_when(Node* condition, bool has_subject, Label body) {
  locate(condition->range);
  if (condition->is<SplatNode>()) {
    push_array({&condition, 1});
    if (has_subject) emit(Opcode::Pick, 1);
    call_primitive("any_case_matches", has_subject ? 2 : 1);
    return emit(Opcode::JumpIf, body);
  }
  if (!has_subject) return branch(condition, true, body);
  if (const std::optional<Instruction> literal = as_literal(condition)) {
    emit(*literal);
  } else {
    push(condition);
  }
  emit(Opcode::Pick, 1);
  call_method("===", 1, CallDescription::MayBePrivate);
  emit(Opcode::JumpIf, body);
}

}  // namespace carmine
