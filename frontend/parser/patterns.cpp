// Pattern matching.
#include <algorithm>

#include "frontend/parser/parser.h"

namespace carmine {

// in_clause := "in" top_pattern (("if" | "unless") expression)? then statements
Node* Parser::parse_in_clause() {
  const Token keyword = token_;
  Node* pattern = parse_top_pattern();
  const bool unless = at(Kind::UnlessModifier) || at(Kind::Unless);
  Node* guard = nullptr;
  if (unless || at(Kind::IfModifier) || at(Kind::If)) {
    advance();
    guard = parse_condition();
  }
  parse_then();
  Node* body = parse_statements();
  return make<InNode>(since(keyword), pattern, guard, unless, body);
}

// one_line_match := argument ("=>" | "in") top_pattern
// It is a `case` with one clause, and for `in`, an `else`.
Node* Parser::parse_one_line_match(Node* subject) {
  const bool answers = at(Kind::In);
  Node* pattern = parse_top_pattern();
  const SourceRange range = since(require_value(subject));
  Node* clause = make<InNode>(range, pattern, nullptr, false, answers ? make<TrueNode>(range) : nullptr);
  return make<CaseInNode>(range, subject, list({clause}), answers ? make<FalseNode>(range) : nullptr);
}

// Starts at the token before the pattern.
Node* Parser::parse_top_pattern() {
  const Override names(pattern_names_, {});
  const bool newline_ended_label = lexer_.set_newline_ends_label(true);
  lexer_.begin_pattern();
  advance();
  Node* pattern = parse_pattern_list(nullptr, Kind::EndOfInput, true);
  lexer_.set_newline_ends_label(newline_ended_label);
  return pattern;
}

// pattern_list := hash_pattern | (pattern | "*" identifier?),* ","?
Node* Parser::parse_pattern_list(Node* constant, Kind closing, bool may_be_single) {
  const uint32_t begin = token_.range.begin;
  if (at(Kind::Label) || at(Kind::DoubleSplat)) return parse_hash_pattern(constant, nullptr, begin);
  Nodes elements;
  while (closing == Kind::EndOfInput || !at(closing)) {
    if (at(Kind::Splat)) {
      lexer_.set_state(LexerState::End);
      const Token star = advance();
      Node* target = at(Kind::Identifier) ? bind_in_pattern(token_.value, token_.range) : nullptr;
      if (target != nullptr) advance();
      elements.push_back(make<SplatNode>(since(star), target));
    } else {
      elements.push_back(parse_pattern());
      if (elements.back() == label_ && elements.size() == 1)
        return parse_hash_pattern(constant, std::exchange(label_, nullptr), begin);
      if (may_be_single && elements.size() == 1 && !at(Kind::Comma)) return elements[0];
    }
    if (!accept(Kind::Comma)) break;
    if (!at_value() && !at(Kind::Splat) && !at(Kind::Caret)) {
      if (std::ranges::none_of(elements, &Node::is<SplatNode>)) elements.push_back(make<SplatNode>(since(begin)));
      break;
    }
  }
  const auto splats = std::ranges::count_if(elements, &Node::is<SplatNode>);
  const bool finds =
      splats == 2 && elements.size() > 2 && elements.front()->is<SplatNode>() && elements.back()->is<SplatNode>();
  if (splats > 1 && !finds) complain(DiagnosticId::MultipleSplats, since(begin));
  return make<ArrayPatternNode>(since(begin), constant, list(elements));
}

// hash_pattern := (key pattern?),* ("**" (identifier | "nil")?)?
Node* Parser::parse_hash_pattern(Node* constant, Node* first_key, uint32_t begin) {
  auto* pattern = make<HashPatternNode>(since(begin), constant);
  Nodes pairs;
  std::vector<Text> keys;
  do {
    if (first_key == nullptr && accept(Kind::DoubleSplat)) {
      pattern->exact = accept(Kind::Nil);
      if (!pattern->exact && at(Kind::Identifier)) {
        pattern->rest = bind_in_pattern(token_.value, token_.range);
        advance();
      }
      break;
    }
    Node* key = first_key != nullptr ? std::exchange(first_key, nullptr) : parse_pattern_key();
    if (key == nullptr) break;
    auto* text = node_cast<StringNode>(key->as<SymbolNode>().text);
    if (text == nullptr)
      return fail(DiagnosticId::ExpectedToken, key->range, "interpolation", "a plain key in a pattern");
    if (std::ranges::count(keys, text->bytes) > 0) complain(DiagnosticId::DuplicatePatternName, key->range, "key");
    keys.push_back(text->bytes);
    const bool has_pattern = (at_value() && !at(Kind::If) && !at(Kind::Unless)) || at(Kind::Caret);
    Node* value = has_pattern ? parse_pattern() : bind_in_pattern(text->bytes, key->range);
    pairs.push_back(make<PairNode>(since(key), key, value));
  } while (accept(Kind::Comma));
  pattern->pairs = list(pairs);
  pattern->range = since(begin);
  return pattern;
}

// Null if no key follows.
Node* Parser::parse_pattern_key() {
  if (at(Kind::Label)) {
    const Token label = advance();
    return make_symbol(label.value, label.range);
  }
  if (!at(Kind::StringBegin)) return nullptr;
  if (parse_strings() != label_) fail_expecting("a key in the hash pattern");
  if (label_ != nullptr && !label_->as<SymbolNode>().text->is<StringNode>())
    fail(DiagnosticId::InterpolatedPatternKey, label_->range);
  return std::exchange(label_, nullptr);
}

// pattern := primary_pattern ("|" primary_pattern)* ("=>" identifier)*
Node* Parser::parse_pattern() {
  const size_t first_name = pattern_names_.size();
  Node* pattern = parse_primary_pattern();
  while (accept(Kind::Pipe)) {
    Node* right = parse_primary_pattern();
    pattern = make<AlternativePatternNode>(since(pattern), pattern, right);
    if (pattern_names_.size() > first_name) complain(DiagnosticId::CaptureInAlternative, pattern->range);
  }
  while (accept(Kind::HashRocket)) {
    Node* target = bind_in_pattern(token_.value, token_.range);
    expect(Kind::Identifier);
    pattern = make<CapturePatternNode>(since(pattern), pattern, target);
  }
  return pattern;
}

Node* Parser::parse_primary_pattern() {
  if (too_deep()) return make<NilNode>(token_.range);
  switch (token_.kind) {
    case Kind::Identifier: {
      Node* target = bind_in_pattern(token_.value, token_.range);
      lexer_.set_state(LexerState::End);
      advance();
      return target;
    }
    case Kind::ArrayBracket: return parse_enclosed_pattern(nullptr, Kind::RightBracket);
    case Kind::LeftBrace: return parse_enclosed_pattern(nullptr, Kind::RightBrace);
    case Kind::LeftParenthesis: {
      const Token opening = advance();
      Node* pattern = parse_pattern();
      expect_closing(Kind::RightParenthesis, opening);
      return pattern;
    }
    case Kind::Caret: return parse_pin();
    case Kind::Constant:
    case Kind::TopScope: return parse_constant_pattern();
    default: return parse_value_pattern();
  }
}

Node* Parser::parse_enclosed_pattern(Node* constant, Kind closing) {
  const bool newline_ended_label = lexer_.set_newline_ends_label(false);
  const Token opening = advance();
  Node* pattern = nullptr;
  if (closing == Kind::RightBrace) {
    const bool empty = at(closing);
    pattern = parse_hash_pattern(constant, nullptr, opening.range.begin);
    if (empty) pattern->as<HashPatternNode>().exact = true;
  } else {
    pattern = parse_pattern_list(constant, closing, false);
  }
  skip_newlines();
  lexer_.set_newline_ends_label(newline_ended_label);
  expect_closing(closing, opening);
  return pattern;
}

// constant_pattern := "::"? constant ("::" constant)* ("(" pattern_list ")" | "[" pattern_list "]")?
Node* Parser::parse_constant_pattern() {
  const uint32_t begin = token_.range.begin;
  Node* constant = nullptr;
  if (at(Kind::Constant)) {
    const Token name = advance();
    constant = make<ConstantNode>(name.range, name.value);
  }
  while (accept(constant == nullptr ? Kind::TopScope : Kind::Scope)) {
    const Token name = expect(Kind::Constant);
    constant = make<ScopedConstantNode>(since(begin), constant, name.value);
  }
  if (at_adjacent(Kind::LeftParenthesis)) return parse_enclosed_pattern(constant, Kind::RightParenthesis);
  return at(Kind::IndexBracket) ? parse_enclosed_pattern(constant, Kind::RightBracket) : constant;
}

// value_pattern := literal | literal? (".." | "...") literal?
Node* Parser::parse_value_pattern() {
  const uint32_t begin = token_.range.begin;
  auto parse_literal = [&] {
    if (at(Kind::NegativeSign)) return parse_number(true, advance().range.begin);
    Node* literal = parse_primary();
    const bool is_literal = literal->kind <= NodeKind::Array || literal->is<LambdaNode>();
    return is_literal ? literal : fail(DiagnosticId::ExpectedToken, literal->range, "expression", "a pattern");
  };
  Node* left = at(Kind::BeginlessRange) ? nullptr : parse_literal();
  if (left != nullptr && (left == label_ || !at(Kind::Range))) return left;
  const Text rest = tree_.source.text().substr(token_.range.end);
  if (rest.starts_with('\n') || rest.starts_with("\r\n")) lexer_.set_state(LexerState::End);
  const bool exclusive = advance().value.size() == 3;
  Node* right = left == nullptr || (at_value() && !at(Kind::If) && !at(Kind::Unless)) ? parse_literal() : nullptr;
  return make<RangeNode>(since(begin), left, right, exclusive);
}

// pin := "^" (variable | "(" expression ")")
Node* Parser::parse_pin() {
  const Token caret = advance();
  Node* value = nullptr;
  if (at(Kind::Identifier)) {
    const Token name = advance();
    value = read_variable(name);
    if (value == nullptr) return fail(DiagnosticId::NoSuchLocal, name.range, name.value);
  } else if (at(Kind::LeftParenthesis) || at(Kind::InstanceVariable) || at(Kind::ClassVariable) ||
             at(Kind::GlobalVariable)) {
    value = parse_primary();
  } else {
    return fail_expecting("a variable after `^`");
  }
  return make<PinNode>(since(caret), value);
}

Node* Parser::bind_in_pattern(Text name, SourceRange range) {
  if (!name.starts_with('_')) {
    if (std::ranges::count(pattern_names_, name) > 0) complain(DiagnosticId::DuplicatePatternName, range, "variable");
    pattern_names_.push_back(name);
  }
  return make<LocalNode>(range, declare(name, range));
}

}  // namespace carmine
