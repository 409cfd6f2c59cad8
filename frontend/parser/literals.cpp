// Numbers, strings, symbols, regexps, arrays and hashes.
#include <algorithm>
#include <charconv>
#include <functional>
#include <limits>

#include "frontend/lexer/indentation.h"
#include "frontend/parser/parser.h"

namespace carmine {
namespace {

// For digits that are too large or too small for a double.
double float_beyond_range(Text digits) {
  const size_t exponent = digits.find_first_of("eE");
  const bool underflows = exponent != Text::npos ? digits[exponent + 1] == '-' : digits.starts_with("0.");
  return underflows ? 0.0 : std::numeric_limits<double>::infinity();
}

}  // namespace

Node* Parser::parse_number(bool negative, uint32_t begin) {
  if (!at(Kind::Integer) && !at(Kind::Float)) return fail_expecting("a number");
  const Token token = advance();
  Node* number = nullptr;
  if (token.kind == Kind::Float && !token.has(Token::Rational)) {
    double value = 0;
    if (std::from_chars(token.value.data(), token.value.data() + token.value.size(), value).ec ==
        std::errc::result_out_of_range) {
      value = float_beyond_range(token.value);
      if (value != 0) report(DiagnosticId::FloatOutOfRange, token.range, token.value);
    }
    number = make<FloatNode>(since(begin), negative ? -value : value);
  } else {
    Text digits = token.value;
    const size_t point = token.kind == Kind::Float ? digits.find('.') : Text::npos;
    const size_t decimals = point == Text::npos ? 0 : digits.size() - point - 1;
    if (negative || decimals > 0) {
      std::string spelled = (negative ? "-" : "") + std::string(digits);
      std::erase(spelled, '.');
      digits = tree_.arena.copy(spelled);
    }
    number = make<IntegerNode>(since(begin), digits, static_cast<int>(token.base));
    if (token.has(Token::Rational)) number = make<RationalNode>(since(begin), number, static_cast<int>(decimals));
  }
  return token.has(Token::Imaginary) ? make<ImaginaryNode>(since(begin), number) : number;
}

// strings := (character | quoted) quoted* | quoted ":"
Node* Parser::parse_strings() {
  const Token first = token_;
  Node* piece = accept(Kind::Character) ? make<StringNode>(first.range, first.value, first.has(Token::UnicodeEscape))
                                        : parse_quoted();
  if (piece == label_ || !at(Kind::StringBegin)) return piece;
  Nodes parts(*this);
  for (;; piece = parse_quoted()) {
    if (piece == label_) return fail(DiagnosticId::UnexpectedToken, piece->range, "label");
    for (Node* part : piece->is<InterpolationNode>() ? piece->as<InterpolationNode>().parts : NodeList(&piece, 1))
      parts.push(part);
    if (!at(Kind::StringBegin)) return join_parts(parts.view(), since(first));
  }
}

// quoted := opening string_parts closing
// A heredoc's range is that of its opening, so that every node lies within its parent. Its parts lie in its body.
Node* Parser::parse_quoted() {
  const Token opening = advance();
  Node* text = parse_string_parts(opening.range.begin);
  const bool is_label = accept(Kind::LabelEnd);
  if (!is_label) expect(Kind::StringEnd);
  if (opening.has(Token::Heredoc)) previous_end_ = opening.range.end;
  text->range = since(opening);
  return is_label ? label_ = make<SymbolNode>(text->range, text) : text;
}

// string_parts := (content | "#{" statements "}" | "#" variable)*
Node* Parser::parse_string_parts(uint32_t begin) {
  Nodes parts(*this);
  std::vector<uint32_t> line_starts;
  while (at(Kind::StringContent) || at(Kind::InterpolationBegin) || at(Kind::InterpolatedVariable)) {
    if (token_.has(Token::LineStart)) line_starts.push_back(static_cast<uint32_t>(parts.size()));
    if (at(Kind::StringContent)) {
      const Token content = advance();
      parts.push(make<StringNode>(content.range, content.value, content.has(Token::UnicodeEscape)));
    } else {
      parts.push(parse_embedded());
    }
  }
  if (!line_starts.empty()) remove_indentation(parts.view(), line_starts);
  return join_parts(parts.view(), since(begin));
}

Node* Parser::parse_embedded() {
  const uint32_t begin = token_.range.begin;
  if (accept(Kind::InterpolatedVariable)) {
    Node* variable = parse_primary();
    return make<EmbeddedNode>(since(begin), variable);
  }
  Brackets brackets(*this);
  Node* body = parse_statements(Kind::InterpolationEnd);
  return make<EmbeddedNode>(brackets.close(Kind::InterpolationEnd), body);
}

// Only blanks that were written as such count, so the source decides and not the content.
void Parser::remove_indentation(NodeList parts, std::span<const uint32_t> line_starts) {
  HeredocIndentation indentation;
  for (const uint32_t index : line_starts) indentation.add_line(tree_.source.text(parts[index]->range));
  for (const uint32_t index : line_starts)
    if (auto* line = node_cast<StringNode>(parts[index]))
      line->bytes.remove_prefix(indentation.bytes_in(tree_.source.text(line->range)));
}

// Merges the content that lies side by side. Gives a String if nothing is interpolated.
Node* Parser::join_parts(NodeList parts, SourceRange range) {
  size_t count = 0;
  for (auto first = parts.begin(); first != parts.end(); ++count) {
    const auto last = (*first)->is<StringNode>()
                          ? std::find_if_not(first, parts.end(), std::mem_fn(&Node::is<StringNode>))
                          : first + 1;
    if (last - first > 1) {
      auto& joined = (*first)->as<StringNode>();
      std::string bytes;
      for (Node* part : std::span(first, last)) {
        bytes += part->as<StringNode>().bytes;
        joined.unicode = joined.unicode || part->as<StringNode>().unicode;
        joined.range.end = std::max(joined.range.end, part->range.end);
      }
      joined.bytes = tree_.arena.copy(bytes);
    }
    parts[count] = *std::exchange(first, last);
  }
  if (count == 0) return make<StringNode>(range, "");
  if (count > 1 || !parts[0]->is<StringNode>())
    return make<InterpolationNode>(range, tree_.arena.copy(std::span<Node* const>(parts.first(count))));
  parts[0]->range = range;
  return parts[0];
}

// regexp := "/" string_parts "/" options
Node* Parser::parse_regexp() {
  const Token opening = advance();
  Node* text = parse_string_parts(opening.range.begin);
  const Token closing = expect(Kind::StringEnd);
  return make<RegexpNode>(text->range = since(opening), text, closing.value);
}

// words := ("%w" | "%i") opening (string_parts | separator)* closing
Node* Parser::parse_words() {
  const Token opening = advance();
  Nodes words(*this);
  do {
    if (at(Kind::WordSeparator) || at(Kind::StringEnd)) continue;
    Node* word = parse_string_parts(token_.range.begin);
    words.push(opening.kind == Kind::SymbolsBegin ? make<SymbolNode>(word->range, word) : word);
  } while (accept(Kind::WordSeparator));
  expect(Kind::StringEnd);
  return make<ArrayNode>(since(opening), words.take(), true);
}

// array := "[" arguments "]"
Node* Parser::parse_array() {
  const uint32_t begin = token_.range.begin;
  const Arguments elements = parse_enclosed_arguments(Kind::RightBracket, Start::Operand);
  if (elements.block != nullptr) report(DiagnosticId::BlockArgumentNotAllowed, elements.block->range);
  return make<ArrayNode>(since(begin), elements.list, true);
}

// hash := "{" (pair | "**" argument),* "}"
Node* Parser::parse_hash() {
  Brackets brackets(*this);
  Nodes elements(*this);
  do {
    if (at(Kind::RightBrace)) break;
    elements.push(parse_list_element(Start::Operand));
    if (!elements.back()->is<PairNode>() && !elements.back()->is<DoubleSplatNode>())
      fail_expecting("`=>` between the hash key and value");
  } while (accept(Kind::Comma));
  const SourceRange range = brackets.close(Kind::RightBrace);
  return make<HashNode>(range, elements.take(), true);
}

Node* Parser::make_symbol(Text name, SourceRange range) {
  return make<SymbolNode>(range, make<StringNode>(range, name));
}

}  // namespace carmine
