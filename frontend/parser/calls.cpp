// Names, calls and their arguments.
#include "frontend/parser/parser.h"

namespace carmine {

// postfix := ("." | "&." | "::") member | "[" arguments "]"
Node* Parser::parse_postfix(Node* node, bool may_be_command) {
  while (node != label_) {
    if (at(Kind::Dot) || at(Kind::SafeDot) || at(Kind::Scope)) {
      node = parse_member(require_value(node), may_be_command);
    } else if (at(Kind::IndexBracket)) {
      node = parse_index(require_value(node));
    } else {
      break;
    }
  }
  return node;
}

// name := (identifier | constant) call_arguments? block?
Node* Parser::parse_name(bool may_be_command) {
  const Token name = advance();
  const bool takes_arguments = at_adjacent(Kind::LeftParenthesis) || (may_be_command && at_command_argument());
  const bool takes_block = at(Kind::LeftBrace) || (at(Kind::Do) && !surroundings_.leaves_do);
  if (!takes_arguments && name.kind == Kind::Identifier) {
    // In `-> a = b {}`, the brace opens the lambda.
    if (!takes_block || (at(Kind::LeftBrace) && surroundings_.leaves_do && surroundings_.leaves_in))
      if (Node* variable = read_variable(name)) return variable;
  }
  if (!takes_arguments && !takes_block && name.kind == Kind::Constant)
    return make<ConstantNode>(name.range, name.value);
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, may_be_command);
  parse_attached_block(arguments.block, style);
  return make<CallNode>(since(name), nullptr, name.value, arguments.list, arguments.block, style, false,
                        name.range.begin);
}

// Null if the name is not a variable.
Node* Parser::read_variable(const Token& name) {
  if (Node* parameter = read_implicit_parameter(name)) return parameter;
  Variable* variable = scope_->find(name.value);
  return variable != nullptr ? make<LocalNode>(name.range, variable) : nullptr;
}

// `it` and `_1`…`_9` in a block. Null for any other name.
Node* Parser::read_implicit_parameter(const Token& name) {
  const bool numbered = name.value.size() == 2 && name.value[0] == '_' && name.value[1] >= '1' && name.value[1] <= '9';
  Scope* block = scope_;
  while (block->kind == Scope::Kind::ForBody) block = block->parent;
  if (block->kind != Scope::Kind::Block) return nullptr;
  if (!numbered && (name.value != "it" || scope_->find("it") != nullptr || at(Kind::Assign))) return nullptr;
  const Text subject = numbered ? "numbered parameters are" : "'it' is";
  if (block->parameters != nullptr)
    complain(DiagnosticId::ImplicitParameterConflict, name.range, subject, "an ordinary parameter is defined");
  if (!numbered) {
    if (block->numbered_parameters > 0)
      complain(DiagnosticId::ImplicitParameterConflict, name.range, subject, "a numbered parameter is already used");
    if (block->it_parameter == nullptr) block->it_parameter = declare_hidden(*block);
    return make<LocalNode>(name.range, block->it_parameter);
  }
  if (block->it_parameter != nullptr)
    complain(DiagnosticId::ImplicitParameterConflict, name.range, subject, "'it' is already used");
  bool nested = block->numbered_inside;
  for (Scope* outer = block->parent; outer != nullptr && outer->kind == Scope::Kind::Block; outer = outer->parent) {
    nested = nested || outer->numbered_parameters > 0;
    outer->numbered_inside = true;
  }
  if (nested) complain(DiagnosticId::NestedNumberedParameter, name.range, block->numbered_inside ? "inner" : "outer");
  while (block->numbered_parameters < name.value[1] - '0')
    block->add(tree_.arena.copy("_" + std::to_string(++block->numbered_parameters)));
  return make<LocalNode>(name.range, block->find_here(name.value));
}

// member := (method_name | constant)? call_arguments? block?
Node* Parser::parse_member(Node* receiver, bool may_be_command) {
  const Token dot = advance();
  Token name{.range = dot.range, .value = "call"};
  if (!at(Kind::LeftParenthesis)) {
    if (!at(Kind::Identifier) && !at(Kind::MethodName) && !at(Kind::Constant)) return fail_expecting("a method name");
    name = advance();
  }
  const bool takes_arguments = at_adjacent(Kind::LeftParenthesis) || (may_be_command && at_command_argument());
  if (dot.kind == Kind::Scope && name.kind == Kind::Constant && !takes_arguments)
    return make<ScopedConstantNode>(since(receiver), receiver, name.value);
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, may_be_command);
  parse_attached_block(arguments.block, style);
  return make<CallNode>(since(receiver), receiver, name.value, arguments.list, arguments.block, style,
                        dot.kind == Kind::SafeDot, name.range.begin);
}

Node* Parser::parse_index(Node* receiver) {
  const uint32_t bracket = token_.range.begin;
  Arguments arguments = parse_enclosed_arguments(Kind::RightBracket);
  parse_attached_block(arguments.block, CallStyle::Index);
  return make<CallNode>(since(receiver), receiver, "[]", arguments.list, arguments.block, CallStyle::Index, false,
                        bracket);
}

// super := "super" call_arguments? block?
Node* Parser::parse_super(bool may_be_command) {
  const Token keyword = advance();
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, may_be_command);
  parse_attached_block(arguments.block, style);
  return make<SuperNode>(since(keyword), arguments.list, arguments.block, style == CallStyle::Bare);
}

// yield := "yield" call_arguments?
Node* Parser::parse_yield(bool may_be_command) {
  const Token keyword = advance();
  if (scope_->home().kind != Scope::Kind::Method && defined_depth_ == 0)
    complain(DiagnosticId::InvalidJump, keyword.range, "yield");
  Arguments arguments;
  parse_call_arguments(arguments, may_be_command);
  if (arguments.block != nullptr) complain(DiagnosticId::BlockArgumentNotAllowed, arguments.block->range);
  return make<YieldNode>(since(keyword), arguments.list);
}

bool Parser::at_command_argument() const {
  if (at(Kind::LeftBrace)) return false;
  return at_value() || at(Kind::Label) || at(Kind::Splat) || at(Kind::DoubleSplat) || at(Kind::BlockAmpersand);
}

// call_arguments := "(" arguments ")" | arguments
CallStyle Parser::parse_call_arguments(Arguments& arguments, bool may_be_command) {
  if (at_adjacent(Kind::LeftParenthesis)) {
    arguments = parse_enclosed_arguments(Kind::RightParenthesis);
    return CallStyle::Parenthesized;
  }
  if (!may_be_command || !at_command_argument()) return CallStyle::Bare;
  const Override leaves_do(surroundings_.leaves_do, true);
  arguments = parse_arguments(Kind::EndOfInput);
  // `a (b) { c }` gives the block to `a`.
  const bool one_parenthesized = arguments.list.size() == 1 && arguments.list[0]->is<ParenthesesNode>();
  return one_parenthesized && at(Kind::LeftBrace) ? CallStyle::Parenthesized : CallStyle::Command;
}

void Parser::parse_attached_block(Node*& block, CallStyle style) {
  const bool in_lambda_parameters = surroundings_.leaves_do && surroundings_.leaves_in;
  const bool brace = at(Kind::LeftBrace) && style != CallStyle::Command && !in_lambda_parameters;
  if (!brace && (!at(Kind::Do) || surroundings_.leaves_do)) return;
  if (block != nullptr) complain(DiagnosticId::BlockGivenTwice, token_.range);
  block = parse_block();
}

Parser::Arguments Parser::parse_enclosed_arguments(Kind closing) {
  const bool newline_ended_label = lexer_.set_newline_ends_label(false);
  const Token opening = advance();
  Arguments arguments;
  {
    const Override surroundings(surroundings_, {});
    arguments = parse_arguments(closing);
    skip_newlines();
  }
  lexer_.set_newline_ends_label(newline_ended_label);
  expect_closing(closing, opening);
  return arguments;
}

// arguments := (argument | splat | pair | "&" argument | "..."),*
// Without brackets, `closing` is EndOfInput. Pairs that follow one another make one Hash.
Parser::Arguments Parser::parse_arguments(Kind closing) {
  Arguments arguments;
  Nodes values;
  Nodes pairs;
  auto finish_pairs = [&] {
    if (pairs.empty()) return;
    values.push_back(make<HashNode>({pairs.front()->range.begin, pairs.back()->range.end}, list(pairs), false));
    pairs.clear();
  };
  do {
    if (closing != Kind::EndOfInput && at(closing)) break;
    if (arguments.block != nullptr) fail(DiagnosticId::ArgumentAfterBlock, token_.range);
    if (at(Kind::BlockAmpersand)) {
      const Token ampersand = advance();
      Node* value = at_value() ? parse_value() : anonymous_argument("&", ampersand.range);
      arguments.block = make<BlockPassNode>(since(ampersand), value);
    } else if (at(Kind::BeginlessRange, "...") && closing == Kind::RightParenthesis) {
      const Token dots = advance();
      finish_pairs();
      if (at(closing)) {
        forward_all_arguments(values, arguments, dots.range);
      } else {
        Node* right = parse_value(Precedence::LogicalOr);
        values.push_back(make<RangeNode>(since(dots), nullptr, right, true));
      }
    } else {
      Node* element = parse_list_element(values.empty() && pairs.empty());
      const bool is_pair = element->is<PairNode>() || element->is<DoubleSplatNode>();
      if (!is_pair && !pairs.empty())
        fail(DiagnosticId::ExpectedToken, element->range, "argument", "a key and a value");
      (is_pair ? pairs : values).push_back(element);
    }
  } while (accept(Kind::Comma));
  finish_pairs();
  arguments.list = list(values);
  return arguments;
}

// list_element := splat | "**" argument | label argument? | argument ("=>" argument)?
Node* Parser::parse_list_element(bool first) {
  if (at(Kind::Splat)) return parse_splat();
  if (at(Kind::DoubleSplat)) {
    const Token stars = advance();
    Node* value = at_value() ? parse_value() : anonymous_argument("**", stars.range);
    return make<DoubleSplatNode>(since(stars), value);
  }
  if (at(Kind::Label)) {
    const Token label = advance();
    return parse_labeled_value(make_symbol(label.value, label.range));
  }
  Node* value = first ? parse_command_or_value() : parse_value();
  if (at(Kind::In) && !surroundings_.leaves_in && !surroundings_.leaves_do) return parse_one_line_match(value);
  return value == label_ || at(Kind::HashRocket) ? parse_pair(value) : value;
}

// splat := "*" argument?
Node* Parser::parse_splat() {
  const Token star = advance();
  Node* value = at_value() ? parse_value() : anonymous_argument("*", star.range);
  return make<SplatNode>(since(star), value);
}

Node* Parser::parse_pair(Node* key) {
  if (std::exchange(label_, nullptr) != key) expect(Kind::HashRocket);
  Node* value = parse_value();
  return make<PairNode>(since(key), key, value);
}

// `name:` alone stands for `name: name`.
Node* Parser::parse_labeled_value(Node* key) {
  if (at_value()) {
    Node* value = parse_value();
    return make<PairNode>(since(key), key, value);
  }
  const Token name{.range = key->range, .value = key->as<SymbolNode>().text->as<StringNode>().bytes};
  if (name.value.ends_with('?') || name.value.ends_with('!'))
    return fail(DiagnosticId::InvalidShorthand, name.range, name.value);
  Node* value = starts_constant(name.value) ? make<ConstantNode>(name.range, name.value) : read_variable(name);
  if (value == nullptr)
    value =
        make<CallNode>(name.range, nullptr, name.value, NodeList{}, nullptr, CallStyle::Bare, false, name.range.begin);
  return make<PairNode>(key->range, key, value);
}

Node* Parser::anonymous_argument(Text name, SourceRange range) {
  Scope& method = scope_->home();
  Variable* variable = method.find_here(name);
  const Text kind = name == "&" ? "block" : name == "*" ? "rest" : "keyword rest";
  if (variable == nullptr || (method.forwards_all && name != "&"))
    return fail(DiagnosticId::NoAnonymousParameter, range, name, kind);
  if (scope_->find(name) != variable) complain(DiagnosticId::AmbiguousAnonymousParameter, range, name, kind);
  return make<LocalNode>(range, variable);
}

// `...` stands for `*, **, &`.
void Parser::forward_all_arguments(Nodes& list, Arguments& arguments, SourceRange range) {
  Scope& method = scope_->home();
  if (!method.forwards_all) {
    fail(DiagnosticId::NoAnonymousParameter, range, "...", "forwarding");
    return;
  }
  auto read = [&](Text name) { return make<LocalNode>(range, method.find_here(name)); };
  list.push_back(make<SplatNode>(range, read("*")));
  list.push_back(make<HashNode>(range, this->list({make<DoubleSplatNode>(range, read("**"))}), false));
  arguments.block = make<BlockPassNode>(range, read("&"));
}

}  // namespace carmine
