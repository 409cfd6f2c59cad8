#include "frontend/regexp/parser.h"

#include <algorithm>

#include "support/ascii.h"

namespace carmine::regexp {
namespace {

constexpr uint32_t most_repeats = 100'000;

bool starts_repeat(int code) { return code == '?' || code == '*' || code == '+' || code == '{'; }

// Ruby reads a pattern's escapes first, so it names this fault before one in the grammar.
bool ends_in_backslash(std::u32string_view text) { return (text.size() - (text.find_last_not_of(U'\\') + 1)) % 2 != 0; }

// `?`, `*` or `+`, or else 0.
char operator_of(const Node& node) {
  if (node.kind != Kind::Repeat || node.is_lazy) return 0;
  if (node.most == unbounded) return node.least == 0 ? '*' : node.least == 1 ? '+' : 0;
  return node.least == 0 && node.most == 1 ? '?' : 0;
}

}  // namespace

Parser::Parser(std::u32string_view text, Encoding encoding, const ParseOptions& options, bool captures_only_names)
    : text_(text),
      encoding_(encoding),
      options_(options),
      mode_{options.ignores_case, options.is_extended, options.is_multiline, Repertoire::Default},
      captures_only_names_(captures_only_names) {}

Tree Parser::parse() {
  if (!is_ascii_compatible(encoding_)) tree_.fixed_encoding = encoding_;
  tree_.ignores_case = mode_.ignores_case;
  tree_.root = parse_alternation();
  if (!at_end()) fail("unmatched close parenthesis");
  if (!tree_.error.empty() && !tree_.error.ends_with("escape") && ends_in_backslash(text_))
    tree_.error = "too short escape sequence";
  if (has_property_ && !tree_.fixed_encoding) tree_.fixed_encoding = encoding_;
  if (tree_.error.empty()) resolve(tree_.root);
  return std::move(tree_);
}

Node Parser::fail(const std::string& message) {
  if (tree_.error.empty()) tree_.error = message;
  position_ = text_.size();
  return {};
}

void Parser::warn(std::string message) {
  if (!std::ranges::contains(tree_.warnings, message)) tree_.warnings.push_back(std::move(message));
}

// The caller restores `depth_`.
bool Parser::descend() {
  tree_.depth = std::max(tree_.depth, ++depth_);
  if (depth_ > options_.most_depth) fail("parse depth limit over");
  return depth_ <= options_.most_depth;
}

Node Parser::character(uint32_t code) const {
  Node node = make(Kind::Character);
  node.code = code;
  return node;
}

Node Parser::wrap(Kind kind, Node child) {
  Node node{.kind = kind};
  node.children.push_back(std::move(child));
  return node;
}

std::optional<uint32_t> Parser::read_number(int base, size_t most_digits) {
  if (ascii::digit_value(peek()) >= base) return std::nullopt;
  uint32_t number = 0;
  for (size_t count = 0; count < most_digits && ascii::digit_value(peek()) < base; ++count)
    number = std::min(number * base + ascii::digit_value(next()), uint32_t{1} << 26);
  return number;
}

std::optional<std::string> Parser::read_until(int closing) {
  std::string text;
  while (!accept(closing)) {
    if (at_end()) return std::nullopt;
    char bytes[longest_character];
    text.append(bytes, encode_character(is_ascii_compatible(encoding_) ? encoding_ : Encoding::Utf8, next(), bytes));
  }
  return text;
}

// alternation := sequence ("|" sequence)*
Node Parser::parse_alternation() {
  Node first = parse_sequence();
  if (peek() != '|') return first;
  Node node = wrap(Kind::Alternation, std::move(first));
  while (accept('|')) node.children.push_back(parse_sequence());
  return node;
}

// sequence := (atom repeat*)*
Node Parser::parse_sequence() {
  Node node;
  if (depth_ == 0) node.children.reserve(std::min(text_.find_first_of(U"|(", position_), text_.size()) - position_ + 1);
  const int depth = depth_;
  for (skip_comments(); !at_end() && peek() != '|' && peek() != ')'; depth_ = depth) {
    if (starts_repeat(peek()))
      if (Node nothing; parse_repeat(nothing)) return fail("target of repeat operator is not specified");
    parse_atom(node.children);
    skip_comments();
    while (starts_repeat(peek()) && !node.children.empty() && parse_repeat(node.children.back()) && descend())
      skip_comments();
  }
  return node.children.size() == 1 ? std::move(node.children.front()) : std::move(node);
}

void Parser::skip_comments() {
  while (true) {
    if (peek() == '(' && peek(1) == '?' && peek(2) == '#') {
      while (!at_end() && peek() != ')')
        if (next() == '\\') next();
      if (!accept(')')) fail("end pattern in group");
    } else if (mode_.is_extended && peek() == '#') {
      while (!at_end() && peek() != '\n') next();
    } else if (mode_.is_extended && ascii::is_space(peek()) && peek() != '\v') {
      next();
    } else {
      return;
    }
  }
}

// One escape can stand for several characters.
void Parser::parse_atom(std::vector<Node>& nodes) {
  const int code = next();
  switch (code) {
    case '(': return nodes.push_back(parse_group());
    case '[': return nodes.push_back(parse_set());
    case '\\': return parse_escape(nodes);
    case '.': return nodes.push_back({.kind = Kind::Any, .matches_newline = mode_.is_multiline});
    case '^': return nodes.push_back({.kind = Kind::Anchor, .anchor = Anchor::LineStart});
    case '$': return nodes.push_back({.kind = Kind::Anchor, .anchor = Anchor::LineEnd});
    default:
      if (code == ']' && position_ > 1) warn("regular expression has ']' without escape");
      if (code >= 0x80) fix_encoding(encoding_);
      nodes.push_back(character(code));
  }
}

// repeat := ("?" | "*" | "+") ("?" | "+")? | interval
bool Parser::parse_repeat(Node& target) {
  const int sign = peek();
  std::optional<Node> repeat;
  if (sign == '?' || sign == '*' || sign == '+') {
    next();
    repeat = {.kind = Kind::Repeat,
              .is_lazy = accept('?'),
              .least = sign == '+' ? 1 : 0,
              .most = sign == '?' ? 1 : unbounded};
  } else if (sign == '{') {
    repeat = parse_interval();
  }
  if (!repeat) return false;
  const bool is_possessive = sign != '{' && !repeat->is_lazy && accept('+');
  if (!is_possessive) warn_of_nested_repeat(target, *repeat);
  repeat->children.push_back(std::move(target));
  target = is_possessive ? wrap(Kind::Atomic, std::move(*repeat)) : std::move(*repeat);
  return true;
}

// interval := "{" number "}" | "{" (number "," number? | "," number) "}" "?"?
// Anything else is plain text.
std::optional<Node> Parser::parse_interval() {
  const size_t start = position_++;
  const std::optional<uint32_t> least = read_number(10);
  const bool is_range = accept(',');
  const std::optional<uint32_t> most = is_range ? read_number(10) : least;
  if (std::max(least, most) > most_repeats) return fail("too big number for repeat range");
  if ((!least && !most) || !accept('}')) {
    position_ = start;
    return std::nullopt;
  }
  if (most && least > most) return fail("upper is smaller than lower in repeat range");
  return Node{.kind = Kind::Repeat,
              .is_lazy = is_range && accept('?'),
              .least = static_cast<int>(least.value_or(0)),
              .most = most ? static_cast<int>(*most) : unbounded};
}

void Parser::warn_of_nested_repeat(const Node& inner, const Node& outer) {
  const std::string first(1, operator_of(inner));
  const std::string second(1, operator_of(outer));
  if (first[0] == 0 || second[0] == 0) return;
  warn(first == second || first == "*"
           ? "regular expression has redundant nested repeat operator '" + first + "'"
           : "nested repeat operator '" + first + "' and '" + second + "' was replaced with '*' in regular expression");
}

Tree parse(std::string_view source, Encoding encoding, const ParseOptions& options) {
  if (is_dummy(encoding)) return {.error = "can't make regexp with dummy encoding"};
  std::u32string text;
  text.reserve(source.size());
  const size_t plain = is_ascii_compatible(encoding) ? ascii_prefix_length(source) : 0;
  text.assign(source.begin(), source.begin() + plain);
  for (source.remove_prefix(plain); !source.empty();) {
    const size_t length = character_length(encoding, source);
    if (length == 0) return {.error = "invalid multibyte character"};
    text += static_cast<char32_t>(decode_character(encoding, source.substr(0, length)));
    source.remove_prefix(length);
  }
  Parser parser(text, encoding, options, false);
  Tree tree = parser.parse();
  if (!tree.names.empty() && parser.has_plain_captures()) return Parser(text, encoding, options, true).parse();
  return tree;
}

}  // namespace carmine::regexp
