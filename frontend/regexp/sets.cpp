// What stands in brackets.
#include <algorithm>

#include "frontend/regexp/parser.h"
#include "support/ascii.h"

namespace carmine::regexp {

bool is_posix_class(std::string_view name) {
  constexpr std::string_view names[] = {"alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph",
                                        "lower", "print", "punct", "space", "upper", "word",  "xdigit"};
  return std::ranges::find(names, name) != std::end(names);
}

// set := "[" "^"? members ("&&" members)* "]"
Node Parser::parse_set() {
  const int depth = depth_;
  if (!descend()) return {};
  const bool is_negated = accept('^');
  if (peek() == ']' && text_.find(']', position_ + 1) == text_.npos) return fail("empty char-class");
  Node set = parse_set_members(true);
  if (peek() == '&') {
    Node intersection = wrap(Kind::Intersection, std::move(set));
    while (accept('&') && accept('&')) intersection.children.push_back(parse_set_members(false));
    set = wrap(Kind::Set, std::move(intersection));
  }
  if (!accept(']')) fail("premature end of char-class");
  set.is_negated = is_negated;
  set.ignores_case = mode_.ignores_case;
  depth_ = depth;
  return set;
}

// members := (member ("-" member)?)*
Node Parser::parse_set_members(bool is_first) {
  Node set = make(Kind::Set);
  if (is_first && accept(']')) {
    warn("character class has ']' without escape");
    set.children.push_back(character(']'));
  }
  while (!at_end() && peek() != ']' && (peek() != '&' || peek(1) != '&')) {
    const bool ends_members = peek(1) == ']' || (peek(1) == '&' && peek(2) == '&');
    if (peek() == '-' && !set.children.empty() && !ends_members) {
      parse_range(set.children);
    } else {
      parse_set_member(set.children);
    }
  }
  return set;
}

void Parser::parse_set_member(std::vector<Node>& members) {
  const int code = next();
  if (code == '[') {
    std::optional<Node> bracket = parse_posix_bracket();
    members.push_back(bracket ? std::move(*bracket) : parse_set());
  } else if (code != '\\') {
    if (code >= 0x80) fix_encoding(encoding_);
    members.push_back(character(code));
  } else if (std::optional<Node> property = parse_class_escape()) {
    members.push_back(std::move(*property));
  } else if (accept('b')) {
    members.push_back(character('\b'));
  } else {
    parse_escaped_characters(members);
  }
}

// At the hyphen, which is an ordinary member after a range or beside a nested set.
void Parser::parse_range(std::vector<Node>& members) {
  next();
  const size_t first = members.size() - 1;
  if (members[first].kind == Kind::Property) return members.push_back(fail("unmatched range specifier in char-class"));
  if (members[first].kind != Kind::Character) {
    if (members[first].kind == Kind::Range) warn("character class has '-' without escape");
    return members.push_back(character('-'));
  }
  if (at_end()) return;
  parse_set_member(members);
  const Node& last = members[first + 1];
  if (last.kind == Kind::Property) return members.push_back(fail("char-class value at end of range"));
  if (last.kind != Kind::Character) return members.push_back(character('-'));
  if (last.code < members[first].code) return members.push_back(fail("empty range in char class"));
  members[first].kind = Kind::Range;
  members[first].last_code = last.code;
  members.erase(members.begin() + static_cast<ptrdiff_t>(first) + 1);
}

// posix_bracket := "[:" "^"? name ":]"
std::optional<Node> Parser::parse_posix_bracket() {
  const size_t start = position_;
  if (!accept(':')) return std::nullopt;
  Node node{.kind = Kind::Property, .is_negated = accept('^')};
  while (ascii::is_alpha(peek()) || peek() >= 0x80) node.name += static_cast<char>(std::min(next(), 0x7f));
  if (!accept(':') || !accept(']')) {
    position_ = start;
    return std::nullopt;
  }
  if (!is_posix_class(node.name)) fail("invalid POSIX bracket type");
  node.is_ascii_only = mode_.repertoire == Repertoire::Ascii || node.name == "ascii";
  // Unlike `\p{Punct}`, it has ASCII's symbols too.
  if (node.name == "punct") node.name = "xposixpunct";
  return node;
}

}  // namespace carmine::regexp
