// Numbers, strings, symbols, regexps, arrays and hashes.
#include <algorithm>
#include <charconv>
#include <limits>

#include "frontend/parser/parser.h"

namespace carmine {
namespace {

constexpr size_t tab_width = 8;

size_t column_after(char blank, size_t column) {
  return blank == '\t' ? (column / tab_width + 1) * tab_width : column + 1;
}

double float_value(std::string_view digits) {
  double value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc{}) return value;
  const bool underflows = digits.find('-') != std::string_view::npos || digits.starts_with("0.");
  return underflows ? 0.0 : std::numeric_limits<double>::infinity();
}

}  // namespace

Node* Parser::parse_number(bool negative, uint32_t begin) {
  const Token token = advance();
  Node* number = nullptr;
  if (token.kind == Kind::Float && !token.has(Token::Rational)) {
    number = make<FloatNode>(since(begin), negative ? -float_value(token.value) : float_value(token.value));
  } else {
    std::string digits = (negative ? "-" : "") + std::string(token.value);
    const size_t point = digits.find('.');
    const size_t decimals = point == std::string::npos ? 0 : digits.size() - point - 1;
    std::erase(digits, '.');
    number = make<IntegerNode>(since(begin), tree_.arena.copy(digits), static_cast<int>(token.base));
    if (token.has(Token::Rational)) number = make<RationalNode>(since(begin), number, static_cast<int>(decimals));
  }
  return token.has(Token::Imaginary) ? make<ImaginaryNode>(since(begin), number) : number;
}

// strings := (character | quoted) quoted* | quoted ":"
Node* Parser::parse_strings() {
  const uint32_t begin = token_.range.begin;
  Nodes parts;
  do {
    bool is_label = false;
    Node* piece = nullptr;
    if (at(Kind::Character)) {
      const Token character = advance();
      piece = make<StringNode>(character.range, character.value, character.has(Token::UnicodeEscape));
    } else {
      piece = parse_quoted(&is_label);
    }
    if (is_label) return label_ = make<SymbolNode>(piece->range, piece);
    if (parts.empty() && !at(Kind::StringBegin)) return piece;
    const NodeList pieces = piece->is<StringNode>() ? list({piece}) : piece->as<InterpolationNode>().parts;
    parts.insert(parts.end(), pieces.begin(), pieces.end());
  } while (at(Kind::StringBegin));
  return join_parts(parts, since(begin));
}

// quoted := opening string_part* closing
Node* Parser::parse_quoted(bool* is_label) {
  const Token opening = advance();
  Nodes parts;
  std::vector<StringNode*> line_starts;
  while (parse_string_part(parts, line_starts)) continue;
  remove_indentation(line_starts);
  if (is_label != nullptr && accept(Kind::LabelEnd)) {
    *is_label = true;
  } else {
    expect(Kind::StringEnd);
  }
  return join_parts(parts, since(opening));
}

// string_part := content | "#{" statements "}" | "#" variable
bool Parser::parse_string_part(Nodes& parts, std::vector<StringNode*>& line_starts) {
  const Token token = token_;
  if (accept(Kind::StringContent)) {
    auto* content = make<StringNode>(token.range, token.value, token.has(Token::UnicodeEscape));
    parts.push_back(content);
    if (token.has(Token::LineStart)) line_starts.push_back(content);
  } else if (accept(Kind::InterpolatedVariable)) {
    Node* variable = parse_primary();
    parts.push_back(make<EmbeddedNode>(since(token), variable));
  } else if (at(Kind::InterpolationBegin)) {
    const bool newline_ended_label = lexer_.set_newline_ends_label(false);
    advance();
    Node* body = parse_statements();
    lexer_.set_newline_ends_label(newline_ended_label);
    expect_closing(Kind::InterpolationEnd, token);
    parts.push_back(make<EmbeddedNode>(since(token), body));
  } else {
    return false;
  }
  return true;
}

// Only blanks that were written as such count, so the source decides and not the content.
void Parser::remove_indentation(const std::vector<StringNode*>& line_starts) {
  auto blanks_of = [&](const StringNode* line) {
    const Text text = tree_.source.text(line->range);
    return text.substr(0, text.find_first_not_of(" \t"));
  };
  size_t indentation = SIZE_MAX;
  for (const StringNode* line : line_starts) {
    const Text blanks = blanks_of(line);
    const Text rest = tree_.source.text(line->range).substr(blanks.size());
    if (rest == "\n" || rest == "\r\n") continue;
    size_t column = 0;
    for (char blank : blanks) column = column_after(blank, column);
    indentation = std::min(indentation, column);
  }
  if (indentation == SIZE_MAX) return;
  for (StringNode* line : line_starts) {
    size_t column = 0;
    for (char blank : blanks_of(line)) {
      column = column_after(blank, column);
      if (column > indentation) break;
      line->bytes.remove_prefix(1);
    }
  }
}

// Merges the content that lies side by side. Gives a String if nothing is interpolated.
Node* Parser::join_parts(const Nodes& parts, SourceRange range) {
  if (parts.size() == 1 && parts[0]->is<StringNode>()) {
    parts[0]->range = range;
    return parts[0];
  }
  Nodes joined;
  std::string bytes;
  bool unicode = false;
  auto take_content = [&] {
    return make<StringNode>(range, tree_.arena.copy(std::exchange(bytes, {})), std::exchange(unicode, false));
  };
  for (Node* part : parts) {
    if (auto* content = node_cast<StringNode>(part)) {
      bytes += content->bytes;
      unicode = unicode || content->unicode;
    } else {
      if (!bytes.empty()) joined.push_back(take_content());
      joined.push_back(part);
    }
  }
  if (joined.empty()) return take_content();
  if (!bytes.empty()) joined.push_back(take_content());
  return make<InterpolationNode>(range, list(joined));
}

// regexp := "/" string_part* "/" options
Node* Parser::parse_regexp() {
  const Token opening = advance();
  Nodes parts;
  for (std::vector<StringNode*> line_starts; parse_string_part(parts, line_starts);) continue;
  const Token closing = expect(Kind::StringEnd);
  return make<RegexpNode>(since(opening), join_parts(parts, since(opening)), closing.value);
}

// words := ("%w" | "%i") opening (string_part+ | separator)* closing
Node* Parser::parse_words() {
  const Token opening = advance();
  Nodes words;
  do {
    const uint32_t begin = token_.range.begin;
    Nodes parts;
    for (std::vector<StringNode*> line_starts; parse_string_part(parts, line_starts);) continue;
    if (parts.empty()) continue;
    Node* word = join_parts(parts, since(begin));
    words.push_back(opening.kind == Kind::SymbolsBegin ? make<SymbolNode>(word->range, word) : word);
  } while (accept(Kind::WordSeparator));
  expect(Kind::StringEnd);
  return make<ArrayNode>(since(opening), list(words));
}

// array := "[" arguments "]"
Node* Parser::parse_array() {
  const uint32_t begin = token_.range.begin;
  const Arguments elements = parse_enclosed_arguments(Kind::RightBracket);
  if (elements.block != nullptr) complain(DiagnosticId::BlockArgumentNotAllowed, elements.block->range);
  return make<ArrayNode>(since(begin), elements.list);
}

// hash := "{" (pair | "**" argument),* "}"
Node* Parser::parse_hash() {
  const bool newline_ended_label = lexer_.set_newline_ends_label(false);
  const Token opening = advance();
  const Override surroundings(surroundings_, {});
  Nodes elements;
  do {
    if (at(Kind::RightBrace)) break;
    elements.push_back(parse_list_element(false));
    if (!elements.back()->is<PairNode>() && !elements.back()->is<DoubleSplatNode>())
      fail_expecting("`=>` between the hash key and value");
    skip_newlines();
  } while (accept(Kind::Comma));
  lexer_.set_newline_ends_label(newline_ended_label);
  expect_closing(Kind::RightBrace, opening);
  return make<HashNode>(since(opening), list(elements), true);
}

Node* Parser::make_symbol(Text name, SourceRange range) {
  return make<SymbolNode>(range, make<StringNode>(range, name));
}

}  // namespace carmine
