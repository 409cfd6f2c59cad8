// Operators, by precedence climbing, and the choice among primaries.
#include <algorithm>

#include "frontend/parser/parser.h"
#include "support/ascii.h"

namespace carmine {
namespace {

Precedence precedence_of(TokenKind kind) {
  switch (kind) {
    case TokenKind::Question: return Precedence::Ternary;
    case TokenKind::Range: return Precedence::Range;
    case TokenKind::LogicalOr: return Precedence::LogicalOr;
    case TokenKind::LogicalAnd: return Precedence::LogicalAnd;
    case TokenKind::Equality: return Precedence::Equality;
    case TokenKind::Comparison: return Precedence::Comparison;
    case TokenKind::Pipe:
    case TokenKind::Caret: return Precedence::BitwiseOr;
    case TokenKind::Ampersand: return Precedence::BitwiseAnd;
    case TokenKind::Shift: return Precedence::Shift;
    case TokenKind::Additive: return Precedence::Additive;
    case TokenKind::Multiplicative: return Precedence::Multiplicative;
    case TokenKind::Power: return Precedence::Power;
    default: return Precedence::None;
  }
}

Precedence above(Precedence precedence) { return static_cast<Precedence>(static_cast<int>(precedence) + 1); }

}  // namespace

// expression := negation (("and" | "or") negation)*
Node* Parser::parse_expression() {
  Node* left = parse_negation();
  while (at(Kind::And) || at(Kind::Or)) {
    require_value(left);
    const Kind kind = advance().kind;
    Node* right = parse_negation();
    left = kind == Kind::And ? static_cast<Node*>(make<AndNode>(since(left), left, right))
                             : make<OrNode>(since(left), left, right);
  }
  return left;
}

// negation := "not" negation | argument (("=>" | "in") top_pattern)?
Node* Parser::parse_negation() {
  if (at(Kind::Not) && tree_.source.text().substr(token_.range.end, 1) != "(" && !too_deep()) {
    lexer_.set_state(LexerState::Beginning);
    const Token keyword = advance();
    return make_not(parse_negation(), keyword.range.begin);
  }
  allow_command();
  Node* value = parse_argument();
  return at(Kind::HashRocket) || (at(Kind::In) && !surroundings_.leaves_in) ? parse_one_line_match(value) : value;
}

// argument := unary (operator argument)*
Node* Parser::parse_argument(Precedence lowest) { return parse_operators(parse_unary(), lowest); }

Node* Parser::parse_value(Precedence lowest) { return require_value(parse_argument(lowest)); }

Node* Parser::parse_command_or_value() {
  allow_command();
  return parse_value();
}

Node* Parser::parse_operators(Node* left, Precedence lowest) {
  while (left != label_) {
    const Precedence precedence = precedence_of(token_.kind);
    if (precedence < lowest || (at(Kind::Pipe) && surroundings_.leaves_pipe)) break;
    require_value(left);
    const std::string first_operator =
        precedence == Precedence::Equality || precedence == Precedence::Range ? describe_token() : "";
    left = precedence == Precedence::Ternary ? parse_ternary(left) : parse_binary(left, precedence);
    if (!first_operator.empty() && precedence_of(token_.kind) == precedence)
      return fail(DiagnosticId::NonAssociative, token_.range, describe_token(), first_operator);
  }
  return left;
}

Node* Parser::parse_binary(Node* left, Precedence precedence) {
  if (at(Kind::Pipe)) lexer_.set_state(LexerState::Beginning);
  const Token operation = advance();
  if (precedence == Precedence::Range) {
    Node* right = at_value() ? parse_value(above(precedence)) : nullptr;
    return make<RangeNode>(since(left), left, right, operation.value.size() == 3);
  }
  Node* right = parse_argument(precedence == Precedence::Power ? Precedence::UnaryMinus : above(precedence));
  if (precedence == Precedence::LogicalAnd) return make<AndNode>(since(left), left, right);
  if (precedence == Precedence::LogicalOr) return make<OrNode>(since(left), left, right);
  Node* call = make_operator(left, operation.value, operation.range.begin, require_value(right));
  return operation.value == "=~" ? with_named_captures(call) : call;
}

// ternary := argument "?" argument ":" argument
Node* Parser::parse_ternary(Node* condition) {
  advance();
  Node* then_branch = parse_argument();
  skip_newlines();
  if (!at(Kind::Colon)) return fail_expecting("':'");
  advance();
  Node* else_branch = parse_argument(Precedence::Defined);
  return make<IfNode>(since(condition), as_condition(condition), then_branch, else_branch);
}

Node* Parser::make_operator(Node* receiver, Text name, uint32_t name_offset, Node* argument) {
  const SourceRange range = since(std::min(receiver->range.begin, name_offset));
  return make<CallNode>(range, receiver, name, argument != nullptr ? list({argument}) : NodeList{}, nullptr,
                        CallStyle::Operator, false, name_offset);
}

Node* Parser::make_not(Node* operand, uint32_t begin) { return make_operator(as_condition(operand), "!", begin); }

// A literal regexp on the left of `=~` assigns its named groups to local variables.
Node* Parser::with_named_captures(Node* call) {
  auto* regexp = node_cast<RegexpNode>(call->as<CallNode>().receiver);
  if (regexp == nullptr || !regexp->text->is<StringNode>()) return call;
  Nodes targets;
  for (const regexp::GroupName& group : parse_regexp_text(*regexp).names) {
    const bool is_local = ascii::starts_name(group.name[0]) && !starts_constant(group.name) &&
                          std::ranges::all_of(group.name, ascii::continues_name);
    if (is_local)
      targets.push_back(make<LocalNode>(regexp->range, declare(tree_.arena.copy(Text(group.name)), regexp->range)));
  }
  return targets.empty() ? call : make<MatchAssignNode>(call->range, call, list(targets));
}

// unary := prefix_operator argument | primary postfix* (assignment_operator assigned_value)?
Node* Parser::parse_unary() {
  const uint32_t begin = token_.range.begin;
  if (too_deep()) return make<NilNode>(token_.range);
  const bool may_be_command = begin == command_offset_;
  const bool is_statement = begin == statement_offset_;
  switch (token_.kind) {
    case Kind::Bang:
      advance();
      if (may_be_command) allow_command();
      return make_not(parse_value(Precedence::Unary), begin);
    case Kind::Tilde: advance(); return make_operator(parse_value(Precedence::Unary), "~", begin);
    case Kind::UnaryPlus: advance(); return make_operator(parse_value(Precedence::Unary), "+@", begin);
    case Kind::UnaryMinus: advance(); return make_operator(parse_value(Precedence::Power), "-@", begin);
    case Kind::NegativeSign: return parse_negative_number();
    case Kind::Defined: return parse_defined();
    case Kind::BeginlessRange: {
      const bool exclusive = advance().value.size() == 3;
      Node* right = parse_value(above(Precedence::Range));
      return make<RangeNode>(since(begin), nullptr, right, exclusive);
    }
    default: break;
  }
  Node* node = parse_postfix(parse_primary(), may_be_command);
  const bool assigns = (at(Kind::Assign) || at(Kind::OperatorAssign)) && !node->is<TargetsNode>();
  return assigns ? parse_assignment(node, is_statement, may_be_command) : node;
}

// `-2.abs` takes the number with its sign, but `-2 ** 2` negates the power.
Node* Parser::parse_negative_number() {
  const bool may_be_command = token_.range.begin == command_offset_;
  const uint32_t begin = advance().range.begin;
  const Text rest = tree_.source.text().substr(token_.range.end);
  if (!rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size())).starts_with("**"))
    return parse_postfix(parse_number(true, begin), may_be_command);
  return make_operator(parse_value(Precedence::Power), "-@", begin);
}

// defined := "defined?" ("(" expression ")" | argument)
Node* Parser::parse_defined() {
  lexer_.set_state(LexerState::Beginning);
  const Token keyword = advance();
  const bool enclosed = at_adjacent(Kind::LeftParenthesis);
  Node* value = nullptr;
  {
    const Override depth(defined_depth_, defined_depth_ + 1);
    value = enclosed ? parse_parentheses() : parse_argument(Precedence::Defined);
  }
  Node* defined = make<DefinedNode>(since(keyword), value);
  return enclosed ? parse_postfix(defined, false) : defined;
}

Node* Parser::parse_primary() {
  const Token token = token_;
  const bool may_be_command = token.range.begin == command_offset_;
  auto leaf = [&](Node* node) {
    advance();
    return node;
  };
  switch (token.kind) {
    case Kind::Identifier:
    case Kind::MethodName:
    case Kind::Constant: return parse_name(may_be_command);
    case Kind::InstanceVariable: return leaf(make<InstanceVariableNode>(token.range, token.value));
    case Kind::ClassVariable: return leaf(make<ClassVariableNode>(token.range, token.value));
    case Kind::GlobalVariable: return leaf(make<GlobalVariableNode>(token.range, token.value));
    case Kind::BackReference:
    case Kind::NumberedReference: return leaf(make<MatchReferenceNode>(token.range, token.value));
    case Kind::Nil: return leaf(make<NilNode>(token.range));
    case Kind::True: return leaf(make<TrueNode>(token.range));
    case Kind::False: return leaf(make<FalseNode>(token.range));
    case Kind::Self: return leaf(make<SelfNode>(token.range));
    case Kind::SourceFile: return leaf(make<SourceFileNode>(token.range));
    case Kind::SourceEncoding: return leaf(make<SourceEncodingNode>(token.range));
    case Kind::SourceLine:
      return leaf(make<IntegerNode>(token.range,
                                    tree_.arena.copy(std::to_string(tree_.source.line_at(token.range.begin))), 10));
    case Kind::Integer:
    case Kind::Float: return parse_number(false, token.range.begin);
    case Kind::Symbol: return leaf(make_symbol(token.value, token.range));
    case Kind::Character:
    case Kind::StringBegin: return parse_strings();
    case Kind::SymbolBegin: {
      Node* text = parse_quoted();
      return make<SymbolNode>(text->range, text);
    }
    case Kind::CommandBegin: {
      Node* text = parse_quoted();
      return make<CommandNode>(text->range, text);
    }
    case Kind::RegexpBegin: return parse_regexp();
    case Kind::WordsBegin:
    case Kind::SymbolsBegin: return parse_words();
    case Kind::ArrayBracket: return parse_array();
    case Kind::LeftBrace: return parse_hash();
    case Kind::LeftParenthesis: return parse_parentheses();
    case Kind::TopScope: {
      advance();
      const Token name = expect(Kind::Constant);
      return make<ScopedConstantNode>(since(token), nullptr, name.value);
    }
    case Kind::Not:
      advance();
      return at(Kind::LeftParenthesis) ? make_not(parse_parentheses(), token.range.begin)
                                       : fail_expecting("'(' after `not`");
    case Kind::Arrow: return parse_lambda();
    case Kind::Super: return parse_super(may_be_command);
    case Kind::Yield: return parse_yield(may_be_command);
    case Kind::Return:
    case Kind::Break:
    case Kind::Next:
    case Kind::Redo:
    case Kind::Retry: return parse_jump();
    default: break;
  }
  const Override surroundings(surroundings_, {});
  switch (token.kind) {
    case Kind::If: return parse_if(token);
    case Kind::Unless: return parse_unless();
    case Kind::While:
    case Kind::Until: return parse_while();
    case Kind::For: return parse_for();
    case Kind::Case: return parse_case();
    case Kind::Begin: return parse_begin();
    case Kind::Def: return parse_def();
    case Kind::Class: return parse_class();
    case Kind::Module: return parse_module();
    default: return fail_expecting("an expression");
  }
}

// parentheses := "(" statements ")"
// Around the targets of a multiple assignment, they are the Targets.
Node* Parser::parse_parentheses() {
  const Token opening = token_;
  const bool newline_ended_label = lexer_.set_newline_ends_label(false);
  open_statements();
  Node* body = parse_statements();
  lexer_.set_newline_ends_label(newline_ended_label);
  expect_closing(Kind::RightParenthesis, opening);
  if (body != nullptr && body->as<StatementsNode>().statements.back()->is<TargetsNode>()) {
    Node* targets = body->as<StatementsNode>().statements.back();
    if (!at(Kind::Assign) && !at(Kind::Comma) && !at(Kind::RightParenthesis) && !at(Kind::In))
      return fail_expecting("'='");
    targets->range = since(opening);
    return targets;
  }
  return make<ParenthesesNode>(since(opening), body);
}

}  // namespace carmine
