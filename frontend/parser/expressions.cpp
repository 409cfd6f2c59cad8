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

// A call without parentheses or a block, or what ends in one. No operator can follow it.
bool Parser::is_command(Node* node) {
  for (;;) {
    switch (node->kind) {
      case NodeKind::Call: {
        const CallNode& call = node->as<CallNode>();
        if (call.style != CallStyle::Operator || !call.arguments.empty())
          return call.style == CallStyle::Command && node_cast<BlockNode>(call.block) == nullptr;
        node = call.receiver;
        break;
      }
      case NodeKind::Super:
        return node->as<SuperNode>().style == CallStyle::Command &&
               node_cast<BlockNode>(node->as<SuperNode>().block) == nullptr;
      case NodeKind::Yield: return node->as<YieldNode>().style == CallStyle::Command;
      case NodeKind::Assign: node = node->as<AssignNode>().value; break;
      case NodeKind::OperatorAssign: node = node->as<OperatorAssignNode>().value; break;
      default: return false;
    }
  }
}

// Only a modifier can follow it.
bool Parser::is_whole_statement(Node* node) {
  auto* assignment = node_cast<AssignNode>(node);
  auto* values = assignment != nullptr ? node_cast<ArrayNode>(assignment->value) : nullptr;
  return node->is<TargetsNode>() || (values != nullptr && !values->brackets);
}

// expression := match (("and" | "or") match)*
Node* Parser::parse_expression(Start start) {
  Node* left = parse_match(start);
  while ((at(Kind::And) || at(Kind::Or)) && !is_whole_statement(left)) {
    require_value(left);
    const Kind kind = advance().kind;
    Node* right = parse_match(Start::Expression);
    left = kind == Kind::And ? static_cast<Node*>(make<AndNode>(since(left), left, right))
                             : make<OrNode>(since(left), left, right);
  }
  return left;
}

// match := argument (("=>" | "in") top_pattern)?
Node* Parser::parse_match(Start start) {
  Node* value = parse_argument(Precedence::Assignment, start);
  if (value == label_) return fail(DiagnosticId::UnexpectedToken, value->range, "label");
  const bool matches = at(Kind::HashRocket) || (at(Kind::In) && !surroundings_.leaves_in);
  return matches && !is_command(value) && !is_whole_statement(value) ? parse_one_line_match(value) : value;
}

// argument := unary (operator argument)*
Node* Parser::parse_argument(Precedence lowest, Start start) {
  const Override nested = nest();
  if (too_deep()) return make<MissingNode>(token_.range);
  Node* left = parse_unary(start);
  if (left->is<TargetsNode>() && start != Start::Statement) return fail(DiagnosticId::InvalidTarget, left->range);
  return precedence_of(token_.kind) < lowest ? left : parse_operators(left, lowest);
}

Node* Parser::parse_operators(Node* left, Precedence lowest) {
  if (left == label_ || is_command(left) || is_whole_statement(left)) return left;
  Token previous = left->is<RangeNode>() ? Token{.kind = Kind::Range, .range = left->range} : Token{};
  for (;;) {
    const Precedence precedence = precedence_of(token_.kind);
    if (precedence < lowest) return left;
    const bool repeats = precedence == precedence_of(previous.kind);
    if (repeats && (precedence == Precedence::Equality || precedence == Precedence::Range))
      return fail(DiagnosticId::NonAssociative, token_.range, describe(token_), describe(previous));
    if (repeats && precedence == Precedence::Comparison)
      report(DiagnosticId::ChainedComparison, token_.range, token_.value);
    previous = token_;
    left = parse_binary(require_value(left), precedence);
  }
}

Node* Parser::parse_binary(Node* left, Precedence precedence) {
  if (precedence == Precedence::Ternary) return parse_ternary(left);
  if (precedence == Precedence::Range) return parse_range(left);
  const Token operation = advance();
  Node* right = parse_argument(precedence == Precedence::Power ? Precedence::UnaryMinus : above(precedence));
  if (precedence == Precedence::LogicalAnd) return make<AndNode>(since(left), left, right);
  if (precedence == Precedence::LogicalOr) return make<OrNode>(since(left), left, right);
  Node* call = make_operator(left, operation.value, operation.range.begin, require_value(right));
  return operation.value == "=~" ? with_named_captures(call) : call;
}

// range := argument? (".." | "...") argument?
Node* Parser::parse_range(Node* left) {
  const bool exclusive = token_.value.size() == 3;
  if (exclusive && !lexer_.is_in_brackets() && at_line_end()) report(DiagnosticId::DotsAtLineEnd, token_.range);
  const Token dots = advance();
  Node* right = at_value() || left == nullptr ? parse_value(above(Precedence::Range)) : nullptr;
  return make<RangeNode>(left != nullptr ? since(left) : since(dots), left, right, exclusive);
}

// ternary := argument "?" argument ":" argument
Node* Parser::parse_ternary(Node* condition) {
  condition = as_condition(condition);
  advance();
  Node* body = parse_argument();
  accept(Kind::Newline);
  expect(Kind::Colon);
  Node* else_branch = parse_argument(Precedence::Defined);
  return make<IfNode>(since(condition), condition, body, else_branch, false, Form::Ternary);
}

Node* Parser::make_operator(Node* receiver, Text name, uint32_t name_offset, Node* argument) {
  const SourceRange range = since(argument != nullptr ? receiver->range.begin : name_offset);
  return make<CallNode>(range, receiver, name, argument != nullptr ? list({argument}) : NodeList{}, nullptr,
                        CallStyle::Operator, false, name_offset);
}

Node* Parser::make_not(Node* operand, uint32_t begin) {
  return make_operator(as_condition(require_value(operand), {}), "!", begin);
}

// A literal regexp on the left of `=~` assigns its named groups to local variables.
Node* Parser::with_named_captures(Node* call) {
  Node* left = call->as<CallNode>().receiver;
  while (left->is<ParenthesesNode>()) {
    auto* body = node_cast<StatementsNode>(left->as<ParenthesesNode>().body);
    if (body == nullptr || body->statements.size() != 1) break;
    left = body->statements[0];
  }
  auto* regexp = node_cast<RegexpNode>(left);
  auto* text = regexp != nullptr ? node_cast<StringNode>(regexp->text) : nullptr;
  if (text == nullptr || (text->bytes.find("(?<") == Text::npos && text->bytes.find("(?'") == Text::npos)) return call;
  Nodes targets(*this);
  for (const regexp::GroupName& group : parse_regexp_text(*regexp).names) {
    const bool is_local = ascii::starts_name(group.name[0]) && !starts_constant(group.name) &&
                          std::ranges::all_of(group.name, ascii::continues_name);
    if (is_local)
      targets.push(make<LocalNode>(regexp->range, declare(tree_.arena.copy(Text(group.name)), regexp->range)));
  }
  return targets.empty() ? call : make<MatchAssignNode>(call->range, call, targets.take());
}

// unary := prefix_operator argument | primary postfix* (assignment_operator assigned_value)?
Node* Parser::parse_unary(Start start) {
  const uint32_t begin = token_.range.begin;
  switch (token_.kind) {
    case Kind::Bang:
      advance();
      return make_not(parse_argument(Precedence::Unary, start == Start::Expression || start == Start::Statement
                                                            ? Start::FirstArgument
                                                            : Start::Operand),
                      begin);
    case Kind::Tilde: advance(); return make_operator(parse_value(Precedence::Unary), "~", begin);
    case Kind::UnaryPlus: advance(); return make_operator(parse_value(Precedence::Unary), "+@", begin);
    case Kind::UnaryMinus: advance(); return make_operator(parse_value(Precedence::Power), "-@", begin);
    case Kind::BeginlessRange: return parse_range(nullptr);
    default: break;
  }
  Node* node = parse_postfix(parse_primary(start), start);
  const bool assigns = (at(Kind::Assign) || at(Kind::OperatorAssign)) && !node->is<TargetsNode>();
  return assigns ? parse_assignment(node, start) : node;
}

// `-2.abs` takes the number with its sign, but `-2 ** 2` negates the power.
Node* Parser::parse_negative_number() {
  const uint32_t begin = advance().range.begin;
  const Text rest = tree_.source.text().substr(token_.range.end);
  if (!rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size())).starts_with("**"))
    return parse_number(true, begin);
  return make_operator(parse_value(Precedence::Power), "-@", begin);
}

// defined := "defined?" ("(" expression ")" | argument)
Node* Parser::parse_defined() {
  const Token keyword = advance();
  const bool follows_newline = accept(Kind::Newline);
  const Override in_defined(in_defined_, true);
  Node* value = at_adjacent(Kind::LeftParenthesis) && !follows_newline ? parse_enclosed_expression(false)
                                                                       : parse_argument(Precedence::Defined);
  return make<DefinedNode>(since(keyword), value);
}

// not := "not" ("(" expression? ")" | match)
Node* Parser::parse_not(Start start) {
  const uint32_t begin = advance().range.begin;
  if (at_adjacent(Kind::LeftParenthesis)) return make_not(parse_enclosed_expression(true), begin);
  if (start == Start::Operand) return fail_expecting("'(' after `not`");
  accept(Kind::Newline);
  return make_not(parse_match(Start::Expression), begin);
}

// Null unless the token is a variable, or a value that is spelled with a keyword.
Node* Parser::make_leaf(const Token& token) {
  switch (token.kind) {
    case Kind::InstanceVariable: return make<InstanceVariableNode>(token.range, token.value);
    case Kind::ClassVariable: return make<ClassVariableNode>(token.range, token.value);
    case Kind::GlobalVariable: return make<GlobalVariableNode>(token.range, token.value);
    case Kind::BackReference:
    case Kind::NumberedReference: return make<MatchReferenceNode>(token.range, token.value);
    case Kind::Nil: return make<NilNode>(token.range);
    case Kind::True: return make<TrueNode>(token.range);
    case Kind::False: return make<FalseNode>(token.range);
    case Kind::Self: return make<SelfNode>(token.range);
    case Kind::SourceFile: return make<SourceFileNode>(token.range);
    case Kind::SourceEncoding: return make<SourceEncodingNode>(token.range);
    case Kind::SourceLine: return make<SourceLineNode>(token.range);
    default: return nullptr;
  }
}

Node* Parser::parse_primary(Start start) {
  const uint32_t begin = token_.range.begin;
  switch (token_.kind) {
    case Kind::Identifier:
    case Kind::MethodName:
    case Kind::Constant: return parse_name(start);
    case Kind::Integer:
    case Kind::Float: return parse_number(false, begin);
    case Kind::NegativeSign: return parse_negative_number();
    case Kind::Symbol: {
      const Token symbol = advance();
      return make_symbol(symbol.value, symbol.range);
    }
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
      return make<ScopedConstantNode>(since(begin), nullptr, name.value);
    }
    case Kind::Not: return parse_not(start);
    case Kind::Defined: return parse_defined();
    case Kind::Arrow: return parse_lambda();
    case Kind::Super: return parse_super(start);
    case Kind::Yield: return parse_yield(start);
    case Kind::Return:
    case Kind::Break:
    case Kind::Next:
    case Kind::Redo:
    case Kind::Retry: return parse_jump(start);
    default: break;
  }
  Node* leaf = make_leaf(token_);
  if (leaf == nullptr) return parse_keyword_construct(start);
  advance();
  return leaf;
}

Node* Parser::parse_keyword_construct(Start start) {
  const Override surroundings(surroundings_, {});
  switch (token_.kind) {
    case Kind::If: return parse_if();
    case Kind::Unless: return parse_unless();
    case Kind::While:
    case Kind::Until: return parse_while();
    case Kind::For: return parse_for();
    case Kind::Case: return parse_case();
    case Kind::Begin: return parse_begin();
    case Kind::Def: return parse_def(start);
    case Kind::Class: return parse_class();
    case Kind::Module: return parse_module();
    default: return fail_expecting("an expression");
  }
}

// parentheses := "(" statements ")"
// Around the targets of a multiple assignment, they are the Targets.
Node* Parser::parse_parentheses() {
  const bool starts_argument = token_.has(Token::StartsArgument);
  Brackets brackets(*this);
  auto* body = node_cast<StatementsNode>(parse_statements(Kind::RightParenthesis));
  if (starts_argument && at(Kind::RightParenthesis)) lexer_.set_state(LexerState::EndOfArgument);
  const SourceRange range = brackets.close(Kind::RightParenthesis);
  Node* last = body != nullptr ? body->statements.back() : nullptr;
  if (last == nullptr || !last->is<TargetsNode>()) return make<ParenthesesNode>(range, body);
  if (body->statements.size() > 1 ||
      (!at(Kind::Assign) && !at(Kind::Comma) && !at(Kind::RightParenthesis) && !at(Kind::In) && !at(Kind::Newline)))
    return fail_expecting("'='");
  last->range = range;
  return last;
}

// enclosed_expression := "(" expression? ")"
Node* Parser::parse_enclosed_expression(bool may_be_empty) {
  Brackets brackets(*this);
  Node* value = may_be_empty && at(Kind::RightParenthesis) ? nullptr : parse_expression();
  Node* body = value != nullptr ? make<StatementsNode>(value->range, list({value})) : nullptr;
  return make<ParenthesesNode>(brackets.close(Kind::RightParenthesis), body);
}

}  // namespace carmine
