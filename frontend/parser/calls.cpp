// Names, and the calls that they may be.
#include "frontend/parser/parser.h"

namespace carmine {

// postfix := ("." | "&." | "::") member | "[" arguments "]"
Node* Parser::parse_postfix(Node* node, Start start) {
  // Only a chain of calls is compiled without recursion, and so may be of any length.
  for (int links = 0; node != label_ && !too_deep(links);) {
    const bool at_member = at(Kind::Dot) || at(Kind::SafeDot) || at(Kind::Scope);
    if (!at_member && !at(Kind::IndexBracket)) break;
    if (node->is<TargetsNode>()) return fail(DiagnosticId::InvalidTarget, node->range);
    if (is_command(node)) break;
    node = at_member ? parse_member(require_value(node), start) : parse_index(require_value(node));
    if (in_defined_ || !node->is<CallNode>()) ++links;
  }
  return node;
}

// name := (identifier | constant) call_arguments? block?
Node* Parser::parse_name(Start start) {
  const Token name = advance();
  if (!at_arguments(start) && !at_block()) return read_name(name);
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, start);
  parse_attached_block(arguments, style);
  return make<CallNode>(since(name), nullptr, name.value, arguments.list, arguments.block, style, false,
                        name.range.begin);
}

// A name alone is a constant, a variable or a call.
Node* Parser::read_name(const Token& name) {
  if (name.kind == Kind::Constant) return make<ConstantNode>(name.range, name.value);
  if (Node* variable = name.kind == Kind::Identifier ? read_variable(name) : nullptr) return variable;
  return make<CallNode>(name.range, nullptr, name.value, NodeList{}, nullptr, CallStyle::Bare, false, name.range.begin);
}

// Null if the name is not a variable.
Node* Parser::read_variable(const Token& name) {
  Variable* variable = name.value.size() == 2 ? find_implicit_parameter(name) : nullptr;
  if (variable == nullptr) variable = scope_->find(name.value);
  if (variable == nullptr) return nullptr;
  ++variable->reads;
  return make<LocalNode>(name.range, variable);
}

// `it` and `_1`…`_9` in a block. Null for any other name.
Variable* Parser::find_implicit_parameter(const Token& name) {
  const bool numbered = Scope::is_numbered_parameter(name.value);
  if (!numbered && (name.value != "it" || scope_->find("it") != nullptr || at(Kind::Assign))) return nullptr;
  Scope* block = scope_;
  while (block->kind == Scope::Kind::ForBody) block = block->parent;
  if (block->kind != Scope::Kind::Block) return nullptr;
  auto refuse = [&](Text reason) {
    report(DiagnosticId::ImplicitParameterConflict, name.range, numbered ? "numbered parameters are" : "'it' is",
           reason);
  };
  if (block->parameters != nullptr) refuse("an ordinary parameter is defined");
  if (!numbered) {
    if (block->numbered_parameters > 0) refuse("a numbered parameter is already used");
    if (block->it_parameter == nullptr) block->it_parameter = declare_hidden(*block);
    return block->it_parameter;
  }
  if (block->it_parameter != nullptr) refuse("'it' is already used");
  bool nested = block->numbered_inside;
  for (Scope* outer = block->parent; outer != nullptr && outer->kind == Scope::Kind::Block; outer = outer->parent) {
    nested = nested || outer->numbered_parameters > 0;
    outer->numbered_inside = true;
  }
  if (nested) report(DiagnosticId::NestedNumberedParameter, name.range, block->numbered_inside ? "inner" : "outer");
  while (block->numbered_parameters < name.value[1] - '0')
    block->add(tree_.arena.copy("_" + std::to_string(++block->numbered_parameters)));
  return block->find_here(name.value);
}

// member := (method_name | constant)? call_arguments? block?
Node* Parser::parse_member(Node* receiver, Start start) {
  const Token dot = advance();
  Token name{.range = dot.range, .value = "call"};
  if (at(Kind::LeftParenthesis)) {
    token_.flags = 0;  // Even after a space, it encloses the arguments.
  } else if (at_method_name()) {
    name = advance();
  } else {
    return fail_expecting("a method name");
  }
  if (dot.kind == Kind::Scope && name.kind == Kind::Constant && !at_arguments(start) &&
      !(start != Start::Operand && at(Kind::LeftBrace) && at_block()))
    return make<ScopedConstantNode>(since(receiver), receiver, name.value);
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, start);
  parse_attached_block(arguments, style);
  return make<CallNode>(since(receiver), receiver, name.value, arguments.list, arguments.block, style,
                        dot.kind == Kind::SafeDot, name.range.begin);
}

Node* Parser::parse_index(Node* receiver) {
  const uint32_t bracket = token_.range.begin;
  Arguments arguments = parse_enclosed_arguments(Kind::RightBracket);
  parse_attached_block(arguments, CallStyle::Index);
  return make<CallNode>(since(receiver), receiver, "[]", arguments.list, arguments.block, CallStyle::Index, false,
                        bracket);
}

// super := "super" call_arguments? block?
Node* Parser::parse_super(Start start) {
  scope_->home().uses_block = true;
  const Token keyword = advance();
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, start);
  parse_attached_block(arguments, style);
  return make<SuperNode>(since(keyword), arguments.list, arguments.block, style);
}

// yield := "yield" call_arguments?
Node* Parser::parse_yield(Start start) {
  scope_->home().uses_block = true;
  const Token keyword = advance();
  if (scope_->home().kind != Scope::Kind::Method && !in_defined_ && !has_skipped_tokens_)
    report(DiagnosticId::InvalidJump, keyword.range, "yield");
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, start);
  if (arguments.block != nullptr) report(DiagnosticId::BlockArgumentNotAllowed, arguments.block->range);
  return make<YieldNode>(since(keyword), arguments.list, style);
}

bool Parser::at_arguments(Start start) const {
  if (at_adjacent(Kind::LeftParenthesis)) return true;
  if (start == Start::Operand || at(Kind::LeftBrace)) return false;
  return at_value() || at(Kind::Label) || at(Kind::Splat) || at(Kind::DoubleSplat) || at(Kind::BlockAmpersand);
}

// call_arguments := "(" arguments ")" | arguments
CallStyle Parser::parse_call_arguments(Arguments& arguments, Start start) {
  if (!at_arguments(start)) return CallStyle::Bare;
  if (at_adjacent(Kind::LeftParenthesis)) {
    arguments = parse_enclosed_arguments(Kind::RightParenthesis);
    return CallStyle::Parenthesized;
  }
  const Override leaves_do(surroundings_.leaves_do, true);
  arguments = parse_arguments(Kind::EndOfInput);
  return CallStyle::Command;
}

// A brace after a command's arguments is its block only in `a (b) { c }`.
void Parser::parse_attached_block(Arguments& arguments, CallStyle style) {
  if (!at_block()) return;
  if (style == CallStyle::Command && at(Kind::LeftBrace) &&
      (arguments.list.size() != 1 || !arguments.list[0]->is<ParenthesesNode>()))
    return;
  if (arguments.block != nullptr) report(DiagnosticId::BlockGivenTwice, token_.range);
  arguments.block = parse_block();
}

}  // namespace carmine
