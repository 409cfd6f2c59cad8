// What follows a backslash.
#include "frontend/regexp/parser.h"
#include "frontend/regexp/unicode/properties.h"
#include "support/ascii.h"

namespace carmine::regexp {
namespace {

constexpr uint32_t last_code_point = 0x10ffff;

std::optional<uint32_t> control_character(int letter) {
  constexpr std::u32string_view letters = U"tnvrfae";
  const size_t index = letters.find(letter);
  return index != letters.npos ? std::optional<uint32_t>("\t\n\v\r\f\a\x1b"[index]) : std::nullopt;
}

bool is_property(std::string_view name, Encoding encoding) {
  if (is_unicode(encoding)) return Property::find(name).has_value();
  const bool is_japanese = scheme_of(encoding) == Scheme::EucJp || scheme_of(encoding) == Scheme::ShiftJis;
  return is_posix_class(name) || (is_japanese && (name == "hiragana" || name == "katakana"));
}

bool starts_escaped_byte(int letter) {
  return (letter >= '0' && letter <= '7') || letter == 'x' || letter == 'c' || letter == 'C' || letter == 'M';
}

}  // namespace

// Outside a set. The backslash has been read.
void Parser::parse_escape(std::vector<Node>& nodes) {
  if (std::optional<Node> property = parse_class_escape()) {
    nodes.push_back(make(Kind::Set));
    // Outside brackets, `\P{Upper}` gains its other cases before it is negated.
    if (mode_.ignores_case) std::swap(nodes.back().is_negated, property->is_negated);
    return nodes.back().children.push_back(std::move(*property));
  }
  const size_t start = position_;
  const int letter = next();
  const auto anchor = [&](Anchor which) {
    nodes.push_back({.kind = Kind::Anchor,
                     .anchor = which,
                     .is_negated = letter == 'B',
                     .is_ascii_only = mode_.repertoire == Repertoire::Ascii});
  };
  switch (letter) {
    case 'A': return anchor(Anchor::TextStart);
    case 'z': return anchor(Anchor::TextEnd);
    case 'Z': return anchor(Anchor::LastLineEnd);
    case 'G': return anchor(Anchor::SearchStart);
    case 'b':
    case 'B': return anchor(Anchor::WordBoundary);
    case 'R': return nodes.push_back(make(Kind::LineBreak));
    case 'X': return nodes.push_back(make(Kind::Grapheme));
    case 'K': return nodes.push_back(make(Kind::Keep));
    default: break;
  }
  if ((letter == 'k' || letter == 'g') && (peek() == '<' || peek() == '\'')) {
    nodes.push_back(make(letter == 'k' ? Kind::BackReference : Kind::Call));
    return parse_reference(nodes.back(), next() == '<' ? '>' : '\'');
  }
  position_ = start;
  // A number past 9 is octal unless so many groups have begun.
  const auto group = static_cast<int>(letter == '0' ? 0 : read_number(10).value_or(0));
  if (group > 0 && (group <= 9 || group <= tree_.group_count)) {
    nodes.push_back(make(Kind::BackReference));
    nodes.back().group = group;
    return;
  }
  position_ = start;
  parse_escaped_characters(nodes);
}

std::optional<Node> Parser::parse_class_escape() {
  if (!ascii::is_alpha(peek())) return std::nullopt;
  const bool is_negated = ascii::is_upper(peek());
  const char letter = ascii::to_lower(static_cast<char>(peek()));
  if (letter == 'p') {
    has_property_ = true;
    if (peek(1) == '{') return parse_property(is_negated);
    warn(std::string("invalid Unicode Property \\") + static_cast<char>(peek()));
  }
  const char* name = letter == 'w'   ? "word"
                     : letter == 'd' ? "digit"
                     : letter == 's' ? "space"
                     : letter == 'h' ? "xdigit"
                                     : nullptr;
  if (name == nullptr) return std::nullopt;
  next();
  return Node{.kind = Kind::Property,
              .is_negated = is_negated,
              .is_ascii_only = letter == 'h' || mode_.repertoire != Repertoire::Unicode,
              .name = name};
}

// property := ("p" | "P") "{" "^"? name "}"
Node Parser::parse_property(bool is_negated) {
  position_ += 2;
  Node node{.kind = Kind::Property, .is_negated = is_negated != accept('^')};
  const std::string written = read_until('}').value_or("");
  for (char byte : written)
    if (byte != ' ' && byte != '-' && byte != '_') node.name += ascii::to_lower(byte);
  if (!is_property(node.name, tree_.fixed_encoding.value_or(encoding_)))
    fail("invalid character property name {" + written + "}");
  return node;
}

void Parser::parse_escaped_characters(std::vector<Node>& nodes) {
  if (at_end()) return nodes.push_back(fail("too short escape sequence"));
  if (accept('u')) return parse_unicode_escape(nodes);
  if (starts_escaped_byte(peek())) return nodes.push_back(character(complete_character(parse_escaped_byte())));
  const int letter = next();
  if (letter >= 0x80) fix_encoding(encoding_);
  nodes.push_back(character(control_character(letter).value_or(letter)));
}

// unicode := hex hex hex hex | "{" hex+ (space+ hex+)* "}"
void Parser::parse_unicode_escape(std::vector<Node>& nodes) {
  const auto add = [&](uint32_t code) {
    if (code > last_code_point || !utf8::is_scalar_value(code)) fail("invalid Unicode range");
    if (code >= 0x80)
      fix_encoding(is_unicode(encoding_) && !is_ascii_compatible(encoding_) ? encoding_ : Encoding::Utf8);
    nodes.push_back(character(code));
  };
  if (!accept('{')) {
    const size_t start = position_;
    const std::optional<uint32_t> code = read_number(16, 4);
    return position_ == start + 4 ? add(*code) : nodes.push_back(fail("invalid Unicode escape"));
  }
  const size_t count = nodes.size();
  while (true) {
    while (ascii::is_space(peek())) next();
    const std::optional<uint32_t> code = read_number(16);
    if (!code) break;
    add(*code);
  }
  if (nodes.size() == count || !accept('}')) nodes.push_back(fail("invalid Unicode list"));
}

// The backslash has been read.
uint32_t Parser::parse_escaped_byte() {
  if (const std::optional<uint32_t> octal = read_number(8, 3)) {
    if (*octal > UINT8_MAX) fail("invalid escape code");
    return *octal;
  }
  const int letter = next();
  if (letter == 'c' || letter == 'C' || letter == 'M') return parse_modified_byte(letter);
  const std::optional<uint32_t> byte = letter == 'x'    ? read_number(16, 2)
                                       : letter == '\\' ? '\\'
                                                        : control_character(letter);
  if (!byte) fail(letter == 'x' ? "invalid hex escape" : "unexpected escape sequence");
  return byte.value_or(0);
}

// modified := ("c" | "C-" | "M-") (character | "\" escaped_byte)
uint32_t Parser::parse_modified_byte(int modifier) {
  const bool is_meta = modifier == 'M';
  if ((modifier != 'c' && !accept('-')) || at_end() || peek() >= 0x80)
    fail(is_meta ? "too short meta escape" : "too short control escape");
  const int depth = depth_;
  const uint32_t byte = accept('\\') && descend() ? parse_escaped_byte() : next();
  depth_ = depth;
  return is_meta ? (byte & 0x7f) | 0x80 : byte & 0x9f;
}

// Escaped bytes outside ASCII must make up whole characters. In a US-ASCII pattern they are binary.
uint32_t Parser::complete_character(uint32_t first_byte) {
  if (first_byte < 0x80 || !tree_.error.empty()) return first_byte;
  const Encoding encoding = encoding_ == Encoding::UsAscii ? Encoding::Binary : encoding_;
  fix_encoding(encoding);
  std::string bytes(1, static_cast<char>(first_byte));
  while (is_partial_character(encoding, bytes) && tree_.error.empty()) {
    if (at_end()) fail("too short escaped multibyte character");
    if (!accept('\\')) fail("invalid multibyte escape");
    bytes += static_cast<char>(parse_escaped_byte());
  }
  if (character_length(encoding, bytes) == bytes.size()) return decode_character(encoding, bytes);
  fail("invalid multibyte escape");
  return 0;
}

void Parser::fix_encoding(Encoding encoding) {
  if (tree_.fixed_encoding.value_or(encoding) != encoding)
    fail(encoding == Encoding::Utf8 ? "UTF-8 character in non UTF-8 regexp"
                                    : "escaped non ASCII character in UTF-8 regexp");
  tree_.fixed_encoding = encoding;
}

}  // namespace carmine::regexp
