// Code that is valid, but probably not what was meant.
#include <algorithm>
#include <bit>
#include <charconv>
#include <tuple>

#include "frontend/lexer/indentation.h"
#include "frontend/parser/parser.h"

namespace carmine {
namespace {

// What two literals of equal value have in common.
struct Literal {
  auto identity() const { return std::tie(kind, number, text); }

  NodeKind kind;
  uint64_t number = 0;
  Text text = {};
  const Node* node = nullptr;
};

std::optional<Literal> literal_of(Node* node, const Source& source) {
  auto of_text = [&](Node* text, uint64_t number = 0) -> std::optional<Literal> {
    if (!text->is<StringNode>()) return std::nullopt;
    return Literal{node->kind, number, text->as<StringNode>().bytes, node};
  };
  switch (node->kind) {
    case NodeKind::String: return of_text(node);
    case NodeKind::Symbol: return of_text(node->as<SymbolNode>().text);
    case NodeKind::Regexp:
      return of_text(node->as<RegexpNode>().text, std::hash<Text>()(node->as<RegexpNode>().options));
    case NodeKind::Float: return Literal{node->kind, std::bit_cast<uint64_t>(node->as<FloatNode>().value), {}, node};
    case NodeKind::Rational:
    case NodeKind::Imaginary: return Literal{node->kind, 0, source.text(node->range), node};
    case NodeKind::Integer: {
      const auto [digits, base] = std::pair(node->as<IntegerNode>().digits, node->as<IntegerNode>().base);
      int64_t value = 0;
      const bool fits = std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ec == std::errc{};
      return Literal{node->kind, static_cast<uint64_t>(fits ? value : base), fits ? Text() : digits, node};
    }
    default:
      return node->kind <= NodeKind::SourceEncoding ? std::optional(Literal{node->kind, 0, {}, node}) : std::nullopt;
  }
}

// Calls `each` with every literal that repeats the one before it, and with the first and the last of those before it.
template <typename Each>
void for_each_repeat(NodeList nodes, const Source& source, Each each) {
  if (nodes.size() < 2) return;
  std::vector<Literal> literals;
  literals.reserve(nodes.size());
  for (Node* node : nodes)
    if (const std::optional<Literal> literal = literal_of(node, source)) literals.push_back(*literal);
  std::ranges::sort(literals, [](const Literal& left, const Literal& right) {
    const auto order = left.identity() <=> right.identity();
    return std::is_neq(order) ? std::is_lt(order) : left.node->range.begin < right.node->range.begin;
  });
  for (size_t first = 0, i = 1; i < literals.size(); ++i) {
    if (literals[i].identity() != literals[first].identity()) {
      first = i;
    } else {
      each(literals[i], *literals[first].node, *literals[i - 1].node);
    }
  }
}

bool is_static_literal(Node* node) {
  if (auto* array = node_cast<ArrayNode>(node)) return std::ranges::all_of(array->elements, is_static_literal);
  if (auto* hash = node_cast<HashNode>(node)) return std::ranges::all_of(hash->elements, is_static_literal);
  if (auto* pair = node_cast<PairNode>(node)) return is_static_literal(pair->key) && is_static_literal(pair->value);
  if (auto* symbol = node_cast<SymbolNode>(node)) return symbol->text->is<StringNode>();
  if (auto* regexp = node_cast<RegexpNode>(node)) return regexp->text->is<StringNode>();
  return node->kind <= NodeKind::String && !node->is<SelfNode>();
}

// Empty if evaluating it may be of some use.
Text describe_useless(const Node& node) {
  static constexpr Text operators[] = {"+", "-",  "*",  "/",  "%",  "|",  "^",  "&",  ">",
                                       "<", "+@", "-@", "<=", ">=", "==", "!=", "**", "<=>"};
  switch (node.kind) {
    case NodeKind::Call: {
      const auto& call = static_cast<const CallNode&>(node);
      return call.style == CallStyle::Operator && std::ranges::count(operators, call.name) > 0 ? call.name : Text();
    }
    case NodeKind::Nil: return "nil";
    case NodeKind::True: return "true";
    case NodeKind::False: return "false";
    case NodeKind::Self: return "self";
    case NodeKind::Local:
    case NodeKind::InstanceVariable:
    case NodeKind::ClassVariable:
    case NodeKind::GlobalVariable:
    case NodeKind::MatchReference: return "a variable";
    case NodeKind::Constant: return "a constant";
    case NodeKind::ScopedConstant: return "::";
    case NodeKind::Defined: return "defined?";
    case NodeKind::Range: return static_cast<const RangeNode&>(node).exclusive ? "..." : "..";
    case NodeKind::Symbol: return static_cast<const SymbolNode&>(node).text->is<StringNode>() ? "a literal" : Text();
    case NodeKind::Regexp: return "a literal";
    default: return node.kind <= NodeKind::Interpolation ? "a literal" : Text();
  }
}

// Nothing unless only blanks stand before it on its line.
std::optional<size_t> indentation_at(Text text, uint32_t offset) {
  uint32_t start = offset;
  while (start > 0 && (text[start - 1] == ' ' || text[start - 1] == '\t')) --start;
  if (start > 0 && text[start - 1] != '\n') return std::nullopt;
  return width_of_blanks(text.substr(start, offset - start));
}

}  // namespace

// The keys of `**{…}` count too.
void Parser::check(const HashNode& node) {
  Nodes keys(*this);
  auto add_key = [&](Node* element) {
    if (auto* pair = node_cast<PairNode>(element)) keys.push(pair->key);
  };
  for (Node* element : node.elements) {
    add_key(element);
    auto* splat = node_cast<DoubleSplatNode>(element);
    if (auto* inner = splat != nullptr ? node_cast<HashNode>(splat->value) : nullptr)
      std::ranges::for_each(inner->elements, add_key);
  }
  for_each_repeat(keys.view(), tree_.source, [&](const Literal& key, const Node& /*first*/, const Node& previous) {
    const std::string shown = key.kind == NodeKind::Symbol   ? ":" + std::string(key.text)
                              : key.kind == NodeKind::String ? '"' + std::string(key.text) + '"'
                                                             : std::string(tree_.source.text(previous.range));
    report(DiagnosticId::DuplicateKey, previous.range, shown,
           std::to_string(tree_.source.line_at(key.node->range.begin)));
  });
}

void Parser::check(const CaseNode& node) {
  Nodes conditions(*this);
  for (Node* clause : node.clauses)
    for (Node* condition : clause->as<WhenNode>().conditions) conditions.push(condition);
  for_each_repeat(conditions.view(), tree_.source,
                  [&](const Literal& repeat, const Node& first, const Node& /*previous*/) {
                    report(DiagnosticId::DuplicateWhen, repeat.node->range,
                           std::to_string(tree_.source.line_at(repeat.node->range.begin)),
                           std::to_string(tree_.source.line_at(first.range.begin)));
                  });
}

void Parser::check(const AtExitNode& node) {
  if (scope_->home().kind == Scope::Kind::Method) report(DiagnosticId::EndInMethod, node.range);
}

void Parser::check_statement(const Node& previous, const Node& next) {
  if (previous.kind >= NodeKind::Return && previous.kind <= NodeKind::Retry)
    report(DiagnosticId::Unreachable, next.range);
  check_unused_value(previous);
}

void Parser::check_unused_value(const Node& node) {
  if (const Text description = describe_useless(node); !description.empty())
    report(DiagnosticId::UselessInVoid, node.range, description);
}

void Parser::check_unused_variables(const Scope& scope) {
  for (const Variable* variable : scope.variables()) {
    const uint32_t offset = variable->first_assignment;
    if (variable->reads == 0 && offset != Variable::never_assigned && !variable->name.starts_with('_'))
      report(DiagnosticId::UnusedVariable, {offset, offset + static_cast<uint32_t>(variable->name.size())},
             variable->name);
  }
}

void Parser::check_condition(Node& node, Text place) {
  if (auto* assignment = node_cast<AssignNode>(&node);
      assignment != nullptr && !assignment->target->is<CallNode>() && is_static_literal(assignment->value))
    report(DiagnosticId::AssignmentInCondition, assignment->value->range);
  if (place.empty() || node.kind <= NodeKind::Self || node.kind > NodeKind::Regexp || node.is<CommandNode>()) return;
  if (node.is<IntegerNode>() && place == "flip-flop") {
    if (!options_.is_one_liner) report(DiagnosticId::TextInCondition, node.range, "integer", place);
  } else if (auto* regexp = node_cast<RegexpNode>(&node)) {
    if (options_.is_one_liner) return;
    regexp->text->is<StringNode>() ? report(DiagnosticId::TextInCondition, node.range, "regex", place)
                                   : report(DiagnosticId::LiteralInCondition, node.range, "regex literal", place);
  } else if (node.is<StringNode>() || node.is<InterpolationNode>() || node.is<SourceFileNode>()) {
    report(DiagnosticId::TextInCondition, node.range, "string", place);
  } else {
    report(DiagnosticId::LiteralInCondition, node.range, node.is<SymbolNode>() ? "symbol literal" : "literal", place);
  }
}

// Compares the current token with the one that opened its construct, if each starts a line.
void Parser::check_indentation(const Token& opening, bool may_be_deeper) {
  if (!lexer_.checks_indentation() || opening.kind == Kind::Do) return;
  const std::optional<size_t> expected = indentation_at(tree_.source.text(), opening.range.begin);
  const std::optional<size_t> actual =
      expected ? indentation_at(tree_.source.text(), token_.range.begin) : std::nullopt;
  if (!expected || !actual || *actual == *expected || (may_be_deeper && *actual > *expected)) return;
  report(DiagnosticId::MismatchedIndentation, token_.range, token_.value, opening.value,
         std::to_string(tree_.source.line_at(opening.range.begin)));
}

// Whether only blanks or a comment follow the current token on its line.
bool Parser::at_line_end() const {
  Text rest = tree_.source.text().substr(token_.range.end);
  rest.remove_prefix(leading_blanks(rest).size());
  return rest.empty() || rest[0] == '\n' || rest[0] == '#' || rest.starts_with("\r\n");
}

}  // namespace carmine
