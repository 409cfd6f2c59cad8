// Oniguruma's Ruby syntax differs from Ruby's in many details, so this prints only what means the same in both.
#include <algorithm>
#include <charconv>
#include <utility>

#include "core/regexp/matchers/oniguruma.h"
#include "frontend/regexp/unicode/properties.h"
#include "support/ascii.h"

namespace carmine {
namespace {

using regexp::Anchor;
using regexp::Kind;
using regexp::Node;

// Inside brackets, which may not be empty.
constexpr std::string_view nothing = "a&&b";

// One that ignoring case does not change.
bool is_ascii_class(const Node& node) {
  return node.kind == Kind::Property && node.is_ascii_only && node.name != "lower" && node.name != "upper";
}

class Printer {
 public:
  Printer(const Alphabet& alphabet, bool has_callouts)
      : alphabet_(alphabet), is_unicode_(alphabet.is_unicode()), has_callouts_(has_callouts) {}

  std::string print_all(const Node& root) {
    print(root);
    return std::move(text_);
  }

 private:
  void print(const Node& node) {
    switch (node.kind) {
      case Kind::Character: return print_sequence({&node, 1});
      case Kind::Any: text_ += node.matches_newline ? "(?m:.)" : "."; return;
      case Kind::Set:
        if (node.ignores_case) text_ += callout();  // Its long foldings are alternatives.
        return print_outermost_set(node);
      case Kind::Anchor: return print_anchor(node);
      case Kind::Sequence: return print_sequence(node.children);
      case Kind::Alternation: return print_group(callout() + "(?:", node.children);
      case Kind::Repeat: return print_repeat(node);
      case Kind::Capture: return print_group("(", node.children);
      case Kind::Atomic: return print_group("(?>", node.children);
      case Kind::LookAhead: return print_group(node.is_negated ? "(?!" : "(?=", node.children);
      case Kind::LookBehind: return print_look_behind(node);
      case Kind::Absent: return print_absent(node);
      case Kind::BackReference: return print_back_reference(node);
      case Kind::Call: text_ += callout() + "\\g<" + std::to_string(node.group) + ">"; return;
      case Kind::Conditional: return print_conditional(node);
      case Kind::LineBreak: text_ += is_unicode_ ? "\\R" : "(?>\\r\\n|[\\n-\\r])"; return;
      case Kind::Grapheme: text_ += "\\X"; return;
      case Kind::Keep: text_ += "\\K"; return;
      default: return;
    }
  }

  std::string callout() const { return has_callouts_ && !is_behind_ ? "(?{.})" : ""; }

  void print_code(uint32_t code) {
    if (ascii::is_alphanumeric(static_cast<int>(code))) {
      text_ += static_cast<char>(code);
      return;
    }
    char digits[8];
    text_.append("\\x{").append(digits, std::to_chars(digits, std::end(digits), code, 16).ptr).append("}");
  }

  void print_character(const Node& node) {
    if (!node.ignores_case || node.code < 0x100 || is_unicode_) return print_code(node.code);
    text_ += '[';
    print_code(node.code);
    print_other_cases(node.code, node.code);
    text_ += ']';
  }

  // Those that Oniguruma does not know.
  void print_other_cases(uint32_t first, uint32_t last) {
    if (is_unicode_) return;
    for (uint32_t code = std::max(first, 0x100U); code <= std::min(last, 0xffffU); ++code)
      if (const uint32_t other = alphabet_.next_in_case_ring(code); other != code) print_code(other);
  }

  // Neighbouring letters share one group, since two of them can be the other case of one character.
  void print_sequence(std::span<const Node> nodes) {
    bool is_folding = false;
    for (const Node& node : nodes) {
      const bool folds = node.kind == Kind::Character && node.ignores_case;
      if (folds != is_folding) text_ += folds ? "(?i:" : ")";
      is_folding = folds;
      node.kind == Kind::Character ? print_character(node) : print(node);
    }
    if (is_folding) text_ += ')';
  }

  void print_group(std::string_view opening, std::span<const Node> alternatives) {
    text_ += opening;
    for (const Node& alternative : alternatives) {
      print(alternative);
      text_ += '|';
    }
    text_.back() = ')';
  }

  void print_anchor(const Node& node) {
    constexpr std::string_view spellings[] = {"^", "$", "\\A", "\\z", "\\Z", "\\G"};
    if (node.anchor != Anchor::WordBoundary) {
      text_ += spellings[static_cast<size_t>(node.anchor)];
      return;
    }
    text_.append(node.is_ascii_only ? "(?W:" : "(?:").append(node.is_negated ? "\\B)" : "\\b)");
  }

  // Oniguruma refuses to repeat a bare anchor or look-around, so the target is in a group that sets an option.
  void print_repeat(const Node& node) {
    const Kind target = node.child().kind;
    const bool is_simple = target == Kind::Character || target == Kind::Any || target == Kind::Set ||
                           target == Kind::Capture || target == Kind::Repeat;
    print_group((is_simple ? "(?:" : "(?-i:") + callout(), node.children);
    text_ += '{' + std::to_string(node.least) + ',' + (node.most == regexp::unbounded ? "" : std::to_string(node.most));
    text_ += node.is_lazy ? "}?" : "}";
  }

  void print_look_behind(const Node& node) {
    const bool was_behind = std::exchange(is_behind_, true);
    print_group(node.is_negated ? "(?<!" : "(?<=", node.children);
    is_behind_ = was_behind;
  }

  // Oniguruma's stops where the absent text begins, but Ruby's just before that text would end.
  void print_absent(const Node& node) {
    const Node& body = node.child();
    const auto is_one_character = [](const Node& part) {
      return part.kind == Kind::Character || part.kind == Kind::Set;
    };
    if (body.kind != Kind::Sequence || body.children.empty() || !std::ranges::all_of(body.children, is_one_character))
      return print_group("(?~" + callout(), node.children);
    const size_t head = body.children.size() - 1;
    text_ += callout() + "(?:(?m:.{" + std::to_string(head) + "})(?:" + callout() + "(?m:.)";
    print_group("(?<!", node.children);
    text_ += ")*|(?m:.{0," + std::to_string(head) + "}))";
  }

  // Of several groups with one name, the last that matches counts.
  void print_back_reference(const Node& node) {
    const std::string level = !node.level ? "" : (*node.level < 0 ? "" : "+") + std::to_string(*node.level);
    text_ += node.ignores_case ? "(?i:(?>" : "(?:(?>";
    for (auto group = node.groups.rbegin(); group != node.groups.rend(); ++group)
      text_ += "\\k<" + std::to_string(*group) + level + ">|";
    text_.back() = ')';
    text_ += ')';
  }

  void print_conditional(const Node& node) {
    text_ += "(?(" + std::to_string(node.groups.front()) + ")";
    print_group("(?-i:", {&node.children[0], 1});
    print_group("|(?-i:", {&node.children[1], 1});
    text_ += ')';
  }

  // `\W` and its kin are kept out of case folding, or they would gain `k` through the Kelvin sign.
  void print_outermost_set(const Node& node) {
    if (!node.ignores_case || std::ranges::all_of(node.children, is_ascii_class)) return print_set(node);
    const bool splits = is_unicode_ && !is_behind_ && std::ranges::any_of(node.children, is_ascii_class);
    Node classes{.kind = Kind::Set};
    Node rest{.kind = Kind::Set, .is_negated = node.is_negated};
    for (const Node& member : node.children)
      (splits && is_ascii_class(member) ? classes : rest).children.push_back(member);
    if (splits) {
      text_ += node.is_negated ? "(?:(?!" : "(?>";
      print_set(classes);
      text_ += node.is_negated ? ')' : '|';
    }
    text_ += "(?i:";
    adds_other_cases_ = true;
    print_set(rest);
    adds_other_cases_ = false;
    text_ += splits ? "))" : ")";
  }

  void print_set(const Node& node) {
    text_ += node.is_negated ? "[^" : "[";
    if (node.children.empty()) text_ += nothing;
    for (const Node& member : node.children) {
      if (node.kind == Kind::Intersection && &member != &node.child()) text_ += "&&";
      print_member(member);
    }
    text_ += ']';
  }

  void print_member(const Node& node) {
    if (node.kind == Kind::Set || node.kind == Kind::Intersection) return print_set(node);
    if (node.kind == Kind::Property) return print_property(node);
    node.kind == Kind::Range ? print_range(node.code, node.last_code) : print_code(node.code);
    if (adds_other_cases_) print_other_cases(node.code, node.kind == Kind::Range ? node.last_code : node.code);
  }

  void print_range(uint32_t first, uint32_t last) {
    print_code(first);
    text_ += '-';
    print_code(last);
  }

  // Oniguruma's own Unicode is older than Ruby's, so it is asked only about other encodings.
  void print_property(const Node& node) {
    text_ += node.is_negated ? "[^" : "[";
    if (is_unicode_ || node.is_ascii_only) {
      const std::span<const uint32_t> codes = regexp::Property::find(node.name)->boundaries;
      if (codes.empty()) text_ += nothing;
      for (size_t i = 0; i < codes.size() && (codes[i] < 0x80 || !node.is_ascii_only); i += 2)
        print_range(codes[i], codes[i + 1] - 1);
    } else if (node.name == "xposixpunct") {
      text_ += "[:punct:]$+<=>\\^`|~";
    } else if (node.name == "hiragana" || node.name == "katakana") {
      text_ += node.name == "hiragana" ? "\\p{Hiragana}" : "\\p{Katakana}";
    } else {
      text_ += "[:" + node.name + ":]";
    }
    text_ += ']';
  }

  const Alphabet& alphabet_;
  bool is_unicode_;
  bool has_callouts_;
  std::string text_;
  bool is_behind_ = false;
  bool adds_other_cases_ = false;
};

}  // namespace

std::string print_for_oniguruma(const regexp::Tree& tree, const Alphabet& alphabet, bool has_callouts) {
  return Printer(alphabet, has_callouts).print_all(tree.root);
}

}  // namespace carmine
