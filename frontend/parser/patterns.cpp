// Pattern matching.
#include <algorithm>

#include "frontend/parser/parser.h"
#include "support/ascii.h"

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
Node* Parser::parse_one_line_match(Node* subject) {
  const bool raises = at(Kind::HashRocket);
  Node* pattern = parse_top_pattern();
  return make<MatchNode>(since(require_value(subject)), subject, pattern, raises);
}

// Starts at the token before the pattern.
Node* Parser::parse_top_pattern() {
  const Override names(pattern_names_, &Scope::create(tree_.arena, Scope::Kind::Program, nullptr));
  const bool newline_ended_label = lexer_.set_newline_ends_label(true);
  lexer_.set_state(LexerState::ValueOrLabel);
  lexer_.set_statement_start(false);
  advance();
  Node* pattern = parse_pattern_list(nullptr, Kind::EndOfInput);
  lexer_.set_newline_ends_label(newline_ended_label);
  return pattern;
}

// pattern_list := hash_pattern | (pattern | "*" identifier?),* ","?
// Without brackets, `closing` is EndOfInput, and one pattern alone is no list.
Node* Parser::parse_pattern_list(Node* constant, Kind closing) {
  const uint32_t begin = token_.range.begin;
  const bool is_bare = closing == Kind::EndOfInput;
  const bool takes_keys = is_bare || constant != nullptr;
  if (takes_keys && (at(Kind::Label) || at(Kind::DoubleSplat))) return parse_hash_pattern(constant, nullptr, begin);
  Nodes elements(*this);
  int splats = 0;
  while (is_bare || !at(closing)) {
    if (at(Kind::Splat)) {
      const Token star = advance();
      Node* target = at(Kind::Identifier) ? parse_binding() : nullptr;
      elements.push(make<SplatNode>(since(star), target));
      ++splats;
    } else {
      Node* pattern = parse_pattern();
      if (pattern == label_ && takes_keys && elements.empty())
        return parse_hash_pattern(constant, std::exchange(label_, nullptr), begin);
      if (pattern == label_) return fail(DiagnosticId::UnexpectedToken, pattern->range, "label");
      if (is_bare && elements.empty() && !at(Kind::Comma)) return pattern;
      elements.push(pattern);
    }
    if (!at(Kind::Comma)) break;
    const Token comma = advance();
    if (!at_pattern() && !at(Kind::Splat)) {
      if (++splats > 1) return fail_expecting("a pattern");
      elements.push(make<SplatNode>(comma.range));
      break;
    }
  }
  const bool finds = splats == 2 && elements.size() > 2 && elements.view().front()->is<SplatNode>() &&
                     elements.back()->is<SplatNode>();
  if (splats > 1 && !finds) report(DiagnosticId::MultipleSplats, since(begin));
  return make<ArrayPatternNode>(since(begin), constant, elements.take());
}

// hash_pattern := (key pattern?),* ("**" (identifier | "nil")?)?
Node* Parser::parse_hash_pattern(Node* constant, Node* first_key, uint32_t begin) {
  auto* pattern = make<HashPatternNode>(since(begin), constant);
  Nodes pairs(*this);
  Scope& keys = Scope::create(tree_.arena, Scope::Kind::Program, nullptr);
  do {
    if (first_key == nullptr && accept(Kind::DoubleSplat)) {
      pattern->exact = accept(Kind::Nil);
      if (!pattern->exact && at(Kind::Identifier)) pattern->rest = parse_binding();
      break;
    }
    Node* key = first_key != nullptr ? std::exchange(first_key, nullptr) : parse_pattern_key();
    if (key == nullptr) break;
    const auto* text = node_cast<StringNode>(key->as<SymbolNode>().text);
    if (text == nullptr) return fail(DiagnosticId::InterpolatedPatternKey, key->range);
    if (keys.find_here(text->bytes) != nullptr) report(DiagnosticId::DuplicatePatternName, key->range, "key");
    keys.add(text->bytes);
    pairs.push(parse_pattern_pair(key, text->bytes));
  } while (accept(Kind::Comma));
  pattern->pairs = pairs.take();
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
  if (parse_strings() == label_) return std::exchange(label_, nullptr);
  fail_expecting("a key in the hash pattern");
  return nullptr;
}

// A key alone binds the variable of its name.
Node* Parser::parse_pattern_pair(Node* key, Text name) {
  const bool binds = !at_pattern();
  if (binds && (name.empty() || !ascii::starts_name(name[0]) || starts_constant(name) ||
                !std::ranges::all_of(name, ascii::continues_name)))
    return fail(DiagnosticId::InvalidPatternKey, key->range);
  Node* value = binds ? bind_in_pattern(name, key->range) : parse_pattern();
  if (value == label_) return fail(DiagnosticId::UnexpectedToken, value->range, "label");
  return make<PairNode>(since(key), key, value);
}

// pattern := primary_pattern ("|" primary_pattern)* ("=>" identifier)*
Node* Parser::parse_pattern() {
  const Override nested = nest();
  if (too_deep()) return make<MissingNode>(token_.range);
  const size_t earlier_names = pattern_names_->variables().size();
  const uint32_t begin = token_.range.begin;
  Node* pattern = parse_primary_pattern();
  if (pattern == label_) return pattern;
  if (at(Kind::Pipe)) {
    Nodes alternatives(*this);
    for (alternatives.push(pattern); accept(Kind::Pipe);) alternatives.push(parse_primary_pattern());
    pattern = make<AlternativePatternNode>(since(begin), alternatives.take());
    if (pattern_names_->variables().size() > earlier_names) report(DiagnosticId::CaptureInAlternative, pattern->range);
  }
  for (int count = 1; !too_deep(count) && accept(Kind::HashRocket); ++count) {
    Node* target = at(Kind::Identifier) ? parse_binding() : fail_expecting("an identifier after `=>`");
    pattern = make<CapturePatternNode>(since(begin), pattern, target);
  }
  return pattern;
}

bool Parser::at_pattern_literal() const {
  switch (token_.kind) {
    case Kind::Arrow:
    case Kind::NegativeSign:
    case Kind::Nil:
    case Kind::True:
    case Kind::False:
    case Kind::Self:
    case Kind::SourceEncoding:
    case Kind::SourceFile:
    case Kind::SourceLine: return true;
    default: return token_.kind >= Kind::Integer && token_.kind <= Kind::SymbolsBegin;
  }
}

bool Parser::at_pattern() const {
  return at_pattern_literal() || at(Kind::Identifier) || at(Kind::Constant) || at(Kind::TopScope) || at(Kind::Caret) ||
         at(Kind::ArrayBracket) || at(Kind::LeftBrace) || at(Kind::LeftParenthesis) || at(Kind::BeginlessRange);
}

Node* Parser::parse_primary_pattern() {
  switch (token_.kind) {
    case Kind::Identifier: return parse_binding();
    case Kind::ArrayBracket: return parse_enclosed_pattern(nullptr, Kind::RightBracket);
    case Kind::LeftBrace: return parse_enclosed_pattern(nullptr, Kind::RightBrace);
    case Kind::LeftParenthesis: {
      Brackets brackets(*this);
      Node* pattern = parse_pattern();
      if (pattern == label_) pattern = fail(DiagnosticId::UnexpectedToken, pattern->range, "label");
      brackets.close(Kind::RightParenthesis);
      return pattern;
    }
    case Kind::Caret: return parse_pin();
    case Kind::Constant:
    case Kind::TopScope: return parse_constant_pattern();
    default: return parse_value_pattern();
  }
}

Node* Parser::parse_enclosed_pattern(Node* constant, Kind closing) {
  const uint32_t begin = constant != nullptr ? constant->range.begin : token_.range.begin;
  Brackets brackets(*this);
  const bool is_empty = at(closing);
  Node* pattern = closing == Kind::RightBrace ? parse_hash_pattern(constant, nullptr, begin)
                                              : parse_pattern_list(constant, closing);
  if (auto* hash = node_cast<HashPatternNode>(pattern); hash != nullptr && is_empty) hash->exact = true;
  brackets.close(closing);
  pattern->range = since(begin);
  return pattern;
}

// constant_pattern := "::"? constant ("::" constant)* ("(" pattern_list ")" | "[" pattern_list "]")?
Node* Parser::parse_constant_pattern() {
  const uint32_t begin = token_.range.begin;
  Node* constant = at(Kind::Constant) ? read_name(advance()) : nullptr;
  for (int links = 1; accept(constant == nullptr ? Kind::TopScope : Kind::Scope); ++links) {
    if (too_deep(links)) return make<MissingNode>(token_.range);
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
    return at_pattern_literal() ? parse_primary() : fail_expecting("a pattern");
  };
  Node* left = at(Kind::BeginlessRange) ? nullptr : parse_literal();
  if (left != nullptr && (left == label_ || !at(Kind::Range))) return left;
  const bool exclusive = advance().value.size() == 3;
  Node* right = left == nullptr || at_pattern_literal() ? parse_literal() : nullptr;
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
  } else if (at(Kind::LeftParenthesis)) {
    value = require_value(parse_enclosed_expression(false));
  } else if (token_.kind >= Kind::InstanceVariable && token_.kind <= Kind::GlobalVariable) {
    value = make_leaf(advance());
  } else {
    return fail_expecting("a variable after `^`");
  }
  return make<PinNode>(since(caret), value);
}

Node* Parser::parse_binding() {
  Node* target = bind_in_pattern(token_.value, token_.range);
  advance();
  return target;
}

Node* Parser::bind_in_pattern(Text name, SourceRange range) {
  if (!name.starts_with('_')) {
    if (pattern_names_->find_here(name) != nullptr) report(DiagnosticId::DuplicatePatternName, range, "variable");
    pattern_names_->add(name);
  }
  return make<LocalNode>(range, declare(name, range));
}

}  // namespace carmine
