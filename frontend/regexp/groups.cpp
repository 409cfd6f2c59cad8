// What stands in parentheses, and references to it.
#include <algorithm>
#include <charconv>

#include "frontend/regexp/parser.h"
#include "support/ascii.h"

namespace carmine::regexp {
namespace {

constexpr int most_groups = 32'767;
constexpr int64_t longest_look_behind = INT32_MAX;

// With an optional sign.
std::optional<int> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

// The opening parenthesis has been read.
Node Parser::parse_group() {
  const Mode outer_mode = mode_;
  const int depth = depth_;
  Node node = descend() ? parse_group_kind() : Node();
  mode_ = outer_mode;
  depth_ = depth;
  return node;
}

Node Parser::parse_group_kind() {
  if (!accept('?')) {
    has_plain_captures_ = true;
    return captures_only_names_ ? parse_body() : parse_capture();
  }
  switch (next()) {
    case end_of_text: return fail("end pattern in group");
    case ':': return parse_body();
    case '=': return parse_look_around(Kind::LookAhead, false);
    case '!': return parse_look_around(Kind::LookAhead, true);
    case '>': return wrap(Kind::Atomic, parse_body());
    case '~': return wrap(Kind::Absent, parse_body());
    case '(': return parse_conditional();
    case '\'': return parse_named_capture('\'');
    case '<':
      if (peek() == '=' || peek() == '!') return parse_look_around(Kind::LookBehind, next() == '!');
      return at_end() ? parse_body() : parse_named_capture('>');
    default: --position_; return parse_options();
  }
}

// body := alternation ")"
Node Parser::parse_body() {
  Node node = parse_alternation();
  if (!accept(')')) fail("end pattern with unmatched parenthesis");
  return node;
}

Node Parser::parse_capture() {
  const int group = ++tree_.group_count;
  if (group > most_groups) return fail("too many capture groups are specified");
  Node node = wrap(Kind::Capture, parse_body());
  node.group = group;
  return node;
}

std::string Parser::read_group_name(int closing) {
  const size_t start = position_;
  if (std::optional<std::string> name = read_until(closing); name && name->find(')', 1) == name->npos)
    return std::move(*name);
  position_ = start;
  constexpr size_t most_shown = 47;
  std::string rest = read_until(end_of_text).value_or("");
  if (rest.size() > most_shown) rest.replace(most_shown, rest.size(), "...");
  fail(rest.empty() ? "group name is empty" : "invalid group name <" + rest + ">");
  return {};
}

Node Parser::parse_named_capture(int closing) {
  const std::string name = read_group_name(closing);
  if (name.empty()) return fail("group name is empty");
  if (ascii::is_digit(name.front()) || name.front() == '-') return fail("invalid group name <" + name + ">");
  if (!ascii::is_ascii(name)) fix_encoding(encoding_);
  auto entry = std::ranges::find(tree_.names, name, &GroupName::name);
  if (entry == tree_.names.end()) entry = tree_.names.insert(entry, {name, {}});
  entry->groups.push_back(tree_.group_count + 1);
  return parse_capture();
}

Node Parser::parse_look_around(Kind kind, bool is_negated) {
  Node body = parse_body();
  Node node{.kind = kind, .is_negated = is_negated};
  if (kind == Kind::LookAhead) {
    node.children.push_back(std::move(body));
    return node;
  }
  if (body.kind != Kind::Alternation) body = wrap(Kind::Alternation, std::move(body));
  for (Node& alternative : body.children) {
    const std::optional<int> length = look_behind_length(alternative, is_negated);
    if (!length) return fail("invalid pattern in look-behind");
    node.children.push_back(wrap(Kind::Sequence, std::move(alternative)));
    node.children.back().least = *length;
  }
  return node;
}

// In characters. Nothing if it varies, or the node may not stand there.
std::optional<int> Parser::look_behind_length(const Node& node, bool is_negated) const {
  std::optional<int64_t> total;
  switch (node.kind) {
    case Kind::Character:
    case Kind::Any:
    case Kind::Set: return 1;
    case Kind::Keep:
    case Kind::LookBehind: return 0;
    case Kind::Anchor:
      return node.anchor == Anchor::TextEnd || node.anchor == Anchor::LastLineEnd ? std::nullopt : std::optional(0);
    case Kind::Capture: return is_negated ? std::nullopt : look_behind_length(node.child(), is_negated);
    case Kind::Repeat:
      total = look_behind_length(node.child(), is_negated);
      if (!total || node.least != node.most) return std::nullopt;
      *total *= node.least;
      break;
    case Kind::Sequence:
    case Kind::Alternation:
      for (const Node& child : node.children) {
        const std::optional<int> length = look_behind_length(child, is_negated);
        if (!length || (node.kind == Kind::Alternation && total && total != length)) return std::nullopt;
        total = (node.kind == Kind::Sequence ? total.value_or(0) : 0) + *length;
      }
      break;
    default: return std::nullopt;
  }
  return total <= longest_look_behind ? std::optional<int>(total.value_or(0)) : std::nullopt;
}

// conditional := "(?(" (number | "<" name ">" | "'" name "'") ")" sequence ("|" sequence)? ")"
Node Parser::parse_conditional() {
  Node node = make(Kind::Conditional);
  if (peek() == '<' || peek() == '\'') {
    parse_reference(node, next() == '<' ? '>' : '\'');
  } else if (const std::optional<uint32_t> group = read_number(10)) {
    node.group = static_cast<int>(*group);
  } else {
    return fail("invalid conditional pattern");
  }
  if (!accept(')')) return fail("undefined group option");
  node.children.push_back(parse_sequence());
  node.children.push_back(accept('|') ? parse_sequence() : Node());
  if (accept(')')) return node;
  return fail(at_end() ? "end pattern with unmatched parenthesis" : "invalid conditional pattern");
}

// options := "(?" [imxadu]* ("-" [imx]*)? (":" body | ")" alternation)
// The second form holds up to the end of the group around it.
Node Parser::parse_options() {
  if (peek() == ')') return fail("undefined group option");
  for (bool enables = true;;) {
    const int letter = next();
    switch (letter) {
      case end_of_text: return fail("end pattern in group");
      case ':': {
        // A repeat around this group is no nested one to warn of: `/#{part}?/` is written so.
        Node body = parse_body();
        return body.kind == Kind::Repeat ? wrap(Kind::Sequence, std::move(body)) : std::move(body);
      }
      case ')': return parse_alternation();
      case '-': enables = false; break;
      case 'i': tree_.ignores_case |= mode_.ignores_case = enables; break;
      case 'm': mode_.is_multiline = enables; break;
      case 'x': mode_.is_extended = enables; break;
      default:
        if (!enables || (letter != 'a' && letter != 'd' && letter != 'u')) return fail("undefined group option");
        mode_.repertoire = letter == 'a'   ? Repertoire::Ascii
                           : letter == 'u' ? Repertoire::Unicode
                                           : Repertoire::Default;
    }
  }
}

// reference := (name | number | "-" number | "+" number) level?
// Sets the node's `name`, or else its `group`.
void Parser::parse_reference(Node& node, int closing) {
  const bool is_call = node.kind == Kind::Call;
  std::string text = read_group_name(closing);
  const size_t level = text.find_first_of("+-", 1);
  if (!is_call && level != std::string::npos) {
    node.level = to_number(std::string_view(text).substr(level));
    if (!node.level) fail("invalid group name <" + text + ">");
    text.resize(level);
  }
  const std::optional<int> number = text.starts_with('+') && !is_call ? std::nullopt : to_number(text);
  if (text.empty()) {
    fail("group name is empty");
  } else if (number ? *number == 0 && !is_call : ascii::is_digit(text[0]) || text[0] == '-') {
    fail("invalid group name <" + text + ">");
  } else if (!number) {
    node.name = text;
    if (!is_call) resolve_reference(node);
  } else {
    const int step = std::clamp(*number, -most_groups - 1, most_groups + 1);
    node.group = text[0] == '-' ? tree_.group_count + 1 + step : text[0] == '+' ? tree_.group_count + step : *number;
    if (node.group <= 0 && *number != 0) fail("invalid backref number/name");
  }
}

// Numbers and calls may refer to groups that come later.
void Parser::resolve(Node& node) {
  const bool is_reference =
      node.kind == Kind::BackReference || node.kind == Kind::Call || node.kind == Kind::Conditional;
  if (is_reference && node.groups.empty()) resolve_reference(node);
  for (Node& child : node.children) resolve(child);
}

void Parser::resolve_reference(Node& node) {
  const bool is_call = node.kind == Kind::Call;
  (is_call ? tree_.has_calls : tree_.has_back_references) = true;
  if (node.name.empty()) {
    if (!tree_.names.empty() && node.group != 0) fail("numbered backref/call is not allowed. (use name)");
    if (node.group > tree_.group_count || (node.group == 0 && !is_call))
      fail(is_call ? "undefined group <" + std::to_string(node.group) + "> reference" : "invalid backref number/name");
    node.groups = {node.group};
    return;
  }
  const auto entry = std::ranges::find(tree_.names, node.name, &GroupName::name);
  if (entry == tree_.names.end()) {
    fail("undefined name <" + node.name + "> reference");
    return;
  }
  if (is_call && entry->groups.size() > 1) fail("multiplex definition name <" + node.name + "> call");
  node.groups = entry->groups;
  node.group = node.groups.front();
}

}  // namespace carmine::regexp
