// The errors and warnings that a node earns by its own shape. Each is checked as it is made.
#include <algorithm>
#include <unordered_map>

#include "frontend/parser/parser.h"
#include "frontend/regexp/syntax.h"
#include "support/ascii.h"
#include "support/encoding.h"

namespace carmine {
namespace {

// The same for two literals of equal value, and empty for any other node.
std::string identity_of(Node* node) {
  if (auto* symbol = node_cast<SymbolNode>(node))
    return symbol->text->is<StringNode>() ? ":" + std::string(symbol->text->as<StringNode>().bytes) : "";
  if (auto* string = node_cast<StringNode>(node)) return "\"" + std::string(string->bytes) + "\"";
  if (auto* integer = node_cast<IntegerNode>(node)) return integer->base == 10 ? std::string(integer->digits) : "";
  return node != nullptr && (node->is<FloatNode>() || node->kind <= NodeKind::False) ? dump(node) : "";
}

// Those of `**{…}` too.
void gather_keys(const HashNode& hash, std::vector<Node*>& keys, bool is_nested) {
  for (Node* element : hash.elements) {
    if (auto* pair = node_cast<PairNode>(element)) keys.push_back(pair->key);
    auto* splat = node_cast<DoubleSplatNode>(element);
    if (auto* inner = splat != nullptr && !is_nested ? node_cast<HashNode>(splat->value) : nullptr)
      gather_keys(*inner, keys, true);
  }
}

}  // namespace

void Parser::warn(DiagnosticId id, SourceRange range, Text first, Text second) {
  if (!lexer_.stopped()) tree_.diagnostics.warning(id, range, first, second);
}

// The jump that keeps the node from ever having a value, if there is one.
const Node* Parser::void_jump_in(Node* node) {
  if (node == nullptr || too_deep()) return nullptr;
  switch (node->kind) {
    case NodeKind::Return:
    case NodeKind::Break:
    case NodeKind::Next:
    case NodeKind::Redo:
    case NodeKind::Retry: return node;
    case NodeKind::Parentheses: return void_jump_in(node->as<ParenthesesNode>().body);
    case NodeKind::Statements: return void_jump_in(node->as<StatementsNode>().statements.back());
    case NodeKind::If:
      return void_jump_in(node->as<IfNode>().then_branch) != nullptr ? void_jump_in(node->as<IfNode>().else_branch)
                                                                     : nullptr;
    case NodeKind::Begin:
      return node->as<BeginNode>().rescues.empty() ? void_jump_in(node->as<BeginNode>().body) : nullptr;
    default: return nullptr;
  }
}

Node* Parser::require_value(Node* node) {
  if (const Node* jump = defined_depth_ == 0 ? void_jump_in(node) : nullptr)
    complain(DiagnosticId::VoidValue, jump->range);
  return node;
}

void Parser::check(const HashNode& node) {
  if (node.elements.size() < 2) return;
  std::vector<Node*> keys;
  gather_keys(node, keys, false);
  std::unordered_map<std::string, Node*> seen;
  for (Node* key : keys) {
    const std::string identity = identity_of(key);
    const Node* earlier = identity.empty() ? nullptr : std::exchange(seen[identity], key);
    if (earlier == nullptr) continue;
    warn(DiagnosticId::DuplicateKey, earlier->range,
         key->is<SymbolNode>() || key->is<StringNode>() ? identity : tree_.source.text(key->range),
         std::to_string(tree_.source.line_at(key->range.begin)));
  }
}

void Parser::check(const CaseNode& node) {
  std::unordered_map<std::string, Node*> seen;
  for (Node* clause : node.clauses) {
    for (Node* condition : clause->as<WhenNode>().conditions) {
      const std::string identity = identity_of(condition);
      const Node* first = identity.empty() ? condition : seen.try_emplace(identity, condition).first->second;
      if (first != condition)
        warn(DiagnosticId::DuplicateWhen, condition->range,
             std::to_string(tree_.source.line_at(condition->range.begin)),
             std::to_string(tree_.source.line_at(first->range.begin)));
    }
  }
}

void Parser::check(const SymbolNode& node) {
  const auto* text = node_cast<StringNode>(node.text);
  if (text == nullptr || ascii::is_ascii(text->bytes)) return;
  const Encoding encoding = text->unicode ? Encoding::Utf8 : lexer_.encoding();
  if (encoding != Encoding::UsAscii && scan_code_range(encoding, text->bytes) == CodeRange::Broken)
    complain(DiagnosticId::InvalidSymbol, node.range, name_of(encoding), tree_.source.text(node.range));
}

regexp::Tree Parser::parse_regexp_text(const RegexpNode& node) const {
  auto has = [&](char option) { return node.options.find(option) != Text::npos; };
  Encoding encoding = lexer_.encoding() == Encoding::UsAscii ? Encoding::Binary : lexer_.encoding();
  for (char option : node.options) {
    const Text name = option == 'n'   ? "BINARY"
                      : option == 'u' ? "UTF-8"
                      : option == 'e' ? "EUC-JP"
                      : option == 's' ? "Windows-31J"
                                      : "";
    encoding = find_encoding(name).value_or(encoding);
  }
  return regexp::parse(node.text->as<StringNode>().bytes, encoding,
                       {.ignores_case = has('i'), .is_extended = has('x')});
}

void Parser::check(const RegexpNode& node) {
  if (!node.text->is<StringNode>() || too_deep()) return;
  if (const std::string error = parse_regexp_text(node).error; !error.empty())
    complain(DiagnosticId::InvalidRegexp, node.range, error, node.text->as<StringNode>().bytes);
}

void Parser::check(const StatementsNode& node) {
  for (Node* statement : node.statements.first(node.statements.empty() ? 0 : node.statements.size() - 1))
    if (statement != nullptr && statement->is<DefinedNode>())
      warn(DiagnosticId::UselessInVoid, statement->range, "defined?");
}

void Parser::check(const ReturnNode& node) {
  if (node.value != nullptr && scope_->kind == Scope::Kind::Program)
    warn(DiagnosticId::TopLevelReturnValue, node.range);
}

void Parser::check(const AtExitNode& node) {
  if (scope_->home().kind == Scope::Kind::Method) warn(DiagnosticId::EndInMethod, node.range);
}

void Parser::check_index_target(const CallNode& node) {
  const auto* last = node.arguments.empty() ? nullptr : node_cast<HashNode>(node.arguments.back());
  if (last != nullptr && !last->braces) complain(DiagnosticId::IndexTargetKeywords, last->range);
  if (node.block != nullptr) complain(DiagnosticId::IndexTargetBlock, node.block->range);
}

}  // namespace carmine
