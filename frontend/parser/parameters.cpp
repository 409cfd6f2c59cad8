// The parameters of methods, blocks and lambdas.
#include "frontend/parser/parser.h"

namespace carmine {

// parameters := required,* optional,* rest? required,* keyword,* keyword_rest? block?
// They become those of the current scope.
ParametersNode& Parser::parse_parameters(Kind closing) {
  enum Section : uint8_t { Required, Optional, Rest, Post, Keywords, KeywordRest, Block, Done };
  ParametersNode& parameters = *(scope_->parameters = make<ParametersNode>({token_.range.begin, token_.range.begin}));
  if (at(closing) || at_terminator()) return parameters;
  NodeList* const lists[Done + 1] = {&parameters.required, &parameters.optional, nullptr, &parameters.post,
                                     &parameters.keywords};
  Nodes listed(*this);
  Section section = Required;
  auto enter = [&](Section next, SourceRange range) {
    if (next < section || (next == section && lists[next] == nullptr)) fail(DiagnosticId::ParameterOrder, range);
    if (next != section && lists[section] != nullptr) *lists[section] = listed.take();
    section = next;
  };
  do {
    const Text prefix = token_.is_operator() && !at(Kind::OperatorAssign) ? token_.value : Text();
    if ((at(Kind::Pipe) || at(Kind::Semicolon)) && closing == Kind::Pipe && section == Required) {
      parameters.trailing_comma = true;
      break;
    }
    if (prefix == "*") {
      enter(Rest, token_.range);
      parameters.rest = parse_prefixed_parameter();
    } else if (prefix == "**") {
      enter(KeywordRest, token_.range);
      parameters.keyword_rest = parse_prefixed_parameter();
      parameters.refuses_keywords = parameters.keyword_rest == nullptr;
      if (parameters.refuses_keywords && !parameters.keywords.empty())
        report(DiagnosticId::ParameterOrder, since(previous_end_));
    } else if (prefix == "&") {
      enter(Block, token_.range);
      parameters.block = parse_prefixed_parameter();
    } else if (prefix == "..." && scope_->kind == Scope::Kind::Method) {
      enter(Rest, token_.range);
      parse_forwarding_parameter(parameters);
      break;
    } else if (at(Kind::Label)) {
      enter(Keywords, token_.range);
      listed.push(parse_keyword_parameter(closing));
    } else {
      const bool spreads = at(Kind::LeftParenthesis);
      ParameterNode* parameter = parse_positional_parameter(closing);
      enter(parameter->value != nullptr && !spreads ? Optional
            : section == Required                   ? Required
                                                    : Post,
            parameter->range);
      listed.push(parameter);
    }
  } while (accept(Kind::Comma));
  enter(Done, token_.range);
  parameters.range = since(&parameters);
  return parameters;
}

// positional_parameter := identifier ("=" argument)? | parameter_targets
ParameterNode* Parser::parse_positional_parameter(Kind closing) {
  const uint32_t begin = token_.range.begin;
  const bool spreads = at(Kind::LeftParenthesis);
  Variable* variable = spreads ? declare_hidden(*scope_) : parse_parameter_name(Kind::Identifier);
  Node* value = spreads ? parse_parameter_targets() : accept(Kind::Assign) ? parse_parameter_default(closing) : nullptr;
  return make<ParameterNode>(since(begin), variable, value);
}

// keyword_parameter := label argument?
Node* Parser::parse_keyword_parameter(Kind closing) {
  const Token label = token_;
  if (starts_constant(label.value) || label.value.ends_with('?') || label.value.ends_with('!'))
    fail_expecting("a parameter");
  Variable* variable = parse_parameter_name(Kind::Label);
  Node* value = at_value() && !at(closing) ? parse_parameter_default(closing) : nullptr;
  return make<ParameterNode>(since(label), variable, value);
}

Node* Parser::parse_parameter_default(Kind closing) {
  return parse_value(closing == Kind::Pipe ? Precedence::Unary : Precedence::Assignment);
}

// prefixed_parameter := ("*" | "**" | "&") identifier? | "**" "nil"
// Null for `**nil`.
Node* Parser::parse_prefixed_parameter() {
  const Token prefix = advance();
  if (prefix.value == "**" && accept(Kind::Nil)) return nullptr;
  Variable* variable = at(Kind::Identifier) ? parse_parameter_name(Kind::Identifier) : scope_->add(prefix.value);
  return make<ParameterNode>(since(prefix), variable);
}

// `...` stands for `*, **, &`. Unlike a range's dots, it can end its line.
void Parser::parse_forwarding_parameter(ParametersNode& parameters) {
  scope_->forwards_all = true;
  parameters.rest = make<ParameterNode>(token_.range, scope_->add("*"));
  parameters.keyword_rest = make<ParameterNode>(token_.range, scope_->add("**"));
  parameters.block = make<ParameterNode>(token_.range, scope_->add("&"));
  scope_->add("...");
  lexer_.set_state(token_.state = LexerState::EndOfArgument);
  lexer_.amend_token();
  advance();
}

// parameter_targets := "(" (identifier | "*" identifier? | parameter_targets),+ ")"
Node* Parser::parse_parameter_targets() {
  const Override nested = nest();
  if (too_deep()) return make<MissingNode>(token_.range);
  Brackets brackets(*this);
  Nodes targets(*this);
  bool has_splat = false;
  auto parse_local = [&] {
    const SourceRange range = token_.range;
    return make<LocalNode>(range, parse_parameter_name(Kind::Identifier));
  };
  do {
    if (at(Kind::Splat)) {
      const Token star = advance();
      if (std::exchange(has_splat, true)) report(DiagnosticId::MultipleSplats, star.range);
      Node* rest = at(Kind::Identifier) ? parse_local() : nullptr;
      targets.push(make<SplatNode>(since(star), rest));
    } else {
      targets.push(at(Kind::LeftParenthesis) ? parse_parameter_targets() : parse_local());
    }
  } while (accept(Kind::Comma));
  const SourceRange range = brackets.close(Kind::RightParenthesis);
  return make<TargetsNode>(range, targets.take());
}

// block_locals := ";" identifier,+
void Parser::parse_block_locals(ParametersNode& parameters) {
  accept(Kind::Newline);
  if (!accept(Kind::Semicolon)) return;
  Nodes locals(*this);
  do {
    const SourceRange range = token_.range;
    locals.push(make<ParameterNode>(range, parse_parameter_name(Kind::Identifier)));
  } while (accept(Kind::Comma));
  parameters.locals = locals.take();
  parameters.range = since(&parameters);
}

// A name that starts with an underscore may repeat. It then refers to the first.
Variable* Parser::parse_parameter_name(Kind kind) {
  const Text name = token_.value;
  if (!at(kind)) fail_expecting("a parameter");
  if (Scope::is_numbered_parameter(name)) report(DiagnosticId::NumberedParameterReserved, token_.range, name);
  if (scope_->find_here(name) != nullptr && !name.starts_with('_'))
    report(DiagnosticId::DuplicateParameter, token_.range);
  Variable* variable = scope_->add(name);
  advance();
  return variable;
}

// Null if the block used neither `it` nor a numbered parameter.
ParametersNode* Parser::implicit_parameters(SourceRange range) {
  Nodes required(*this);
  if (scope_->it_parameter != nullptr) required.push(make<ParameterNode>(range, scope_->it_parameter));
  for (int number = 1; number <= scope_->numbered_parameters; ++number)
    required.push(make<ParameterNode>(range, scope_->find_here("_" + std::to_string(number))));
  if (required.empty()) return nullptr;
  auto* parameters = make<ParametersNode>(range, required.take());
  parameters->implicit = true;
  return parameters;
}

}  // namespace carmine
