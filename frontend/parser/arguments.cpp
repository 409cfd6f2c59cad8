// The arguments of calls, which are also the elements of arrays and hashes.
#include "frontend/parser/parser.h"

namespace carmine {

Parser::Arguments Parser::parse_enclosed_arguments(Kind closing, Start start) {
  Brackets brackets(*this);
  const Arguments arguments = parse_arguments(closing, start);
  brackets.close(closing);
  return arguments;
}

// arguments := (argument | splat),* pair,* ("&" argument? | "...")?
// Without brackets, `closing` is EndOfInput. The pairs make one Hash.
Parser::Arguments Parser::parse_arguments(Kind closing, Start start) {
  Nodes values(*this);
  Node* block = nullptr;
  bool has_keywords = false;
  auto at_closing = [&] { return closing != Kind::EndOfInput && at(closing); };
  auto is_pair = [](const Node* node) { return node->is<PairNode>() || node->is<DoubleSplatNode>(); };
  for (bool more = true; more && !at_closing() && !at(Kind::BlockAmpersand);) {
    if (at(Kind::BeginlessRange, "...") && closing == Kind::RightParenthesis && !has_keywords) {
      const Token dots = advance();
      if (at_closing() || at(Kind::Newline)) {
        block = forward_all_arguments(values, dots.range);
        return {values.take(), block};
      }
      Node* right = parse_value(Precedence::LogicalOr);
      values.push(make<RangeNode>(since(dots), nullptr, right, true));
      more = accept(Kind::Comma);
      continue;
    }
    Node* element = parse_list_element(values.empty() ? start : Start::Operand);
    more = !is_command(element) && accept(Kind::Comma);
    if (is_pair(element)) {
      has_keywords = true;
      Nodes pairs(*this);
      for (pairs.push(element); more && !at_closing() && !at(Kind::BlockAmpersand); more = accept(Kind::Comma)) {
        pairs.push(parse_list_element(Start::Operand));
        if (!is_pair(pairs.back()))
          fail(DiagnosticId::ExpectedToken, pairs.back()->range, "argument", "a key and a value");
      }
      const SourceRange range{element->range.begin, std::max(element->range.end, pairs.back()->range.end)};
      element = make<HashNode>(range, pairs.take(), false);
    }
    values.push(element);
    if (!more) return {values.take(), nullptr};
  }
  if (at(Kind::BlockAmpersand)) {
    const uint32_t begin = token_.range.begin;
    Node* value = parse_prefixed_value("&");
    block = make<BlockPassNode>(since(begin), value);
    if (at(Kind::Comma)) fail(DiagnosticId::ArgumentAfterBlock, token_.range);
  }
  return {values.take(), block};
}

// list_element := splat | "**" argument? | label argument? | argument ("=>" argument)?
Node* Parser::parse_list_element(Start start) {
  const uint32_t begin = token_.range.begin;
  if (at(Kind::Splat)) return parse_splat(true);
  if (at(Kind::Label)) return parse_labeled_value();
  if (at(Kind::DoubleSplat)) {
    Node* value = parse_prefixed_value("**");
    return make<DoubleSplatNode>(since(begin), value);
  }
  Node* value = parse_value(Precedence::Assignment, start);
  if (value == label_ || (at(Kind::HashRocket) && !is_command(value))) return parse_pair(value);
  return value;
}

// prefixed_value := ("*" | "**" | "&") argument?
// Without the argument, it is the method's anonymous parameter.
Node* Parser::parse_prefixed_value(Text anonymous_name) {
  const SourceRange range = advance().range;
  if (at_value()) return parse_value();
  const Scope& method = scope_->home();
  Variable* variable = method.find_here(anonymous_name);
  const Text kind = anonymous_name == "&" ? "block" : anonymous_name == "*" ? "rest" : "keyword rest";
  if (variable == nullptr || method.forwards_all)
    return fail(DiagnosticId::NoAnonymousParameter, range, anonymous_name, kind);
  if (scope_->find(anonymous_name) != variable)
    report(DiagnosticId::AmbiguousAnonymousParameter, range, anonymous_name, kind);
  return make<LocalNode>(range, variable);
}

Node* Parser::parse_splat(bool may_be_anonymous) {
  const uint32_t begin = may_be_anonymous ? token_.range.begin : advance().range.begin;
  Node* value = may_be_anonymous ? parse_prefixed_value("*") : parse_value();
  return make<SplatNode>(since(begin), value);
}

Node* Parser::parse_pair(Node* key) {
  if (std::exchange(label_, nullptr) != key) expect(Kind::HashRocket);
  Node* value = parse_value();
  if (value == label_) return fail(DiagnosticId::UnexpectedToken, value->range, "label");
  return make<PairNode>(since(key), key, value);
}

// `name:` alone stands for `name: name`.
Node* Parser::parse_labeled_value() {
  Token name = advance();
  Node* key = make_symbol(name.value, name.range);
  if (at_value()) return parse_pair(label_ = key);
  if (name.value.ends_with('?') || name.value.ends_with('!'))
    return fail(DiagnosticId::InvalidShorthand, name.range, name.value);
  name.kind = starts_constant(name.value) ? Kind::Constant : Kind::Identifier;
  return make<PairNode>(key->range, key, read_name(name));
}

// `...` stands for `*, **, &`. Returns the last.
Node* Parser::forward_all_arguments(Nodes& values, SourceRange range) {
  const Scope& method = scope_->home();
  if (!method.forwards_all) return fail(DiagnosticId::NoAnonymousParameter, range, "...", "forwarding");
  auto read = [&](Text name) { return make<LocalNode>(range, method.find_here(name)); };
  values.push(make<SplatNode>(range, read("*")));
  values.push(make<HashNode>(range, list({make<DoubleSplatNode>(range, read("**"))}), false));
  return make<BlockPassNode>(range, read("&"));
}

}  // namespace carmine
