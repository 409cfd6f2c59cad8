// The errors that a node earns by its own shape. Each is checked as it is made.
#include <algorithm>

#include "frontend/parser/parser.h"
#include "frontend/regexp/syntax.h"
#include "support/ascii.h"
#include "support/encoding.h"

namespace carmine {

// The jump that keeps the node from ever having a value, if there is one.
const Node* Parser::void_jump_in(Node* node) {
  const Override nested = nest();
  while (node != nullptr && !too_deep()) {
    switch (node->kind) {
      case NodeKind::Return:
      case NodeKind::Break:
      case NodeKind::Next:
      case NodeKind::Redo:
      case NodeKind::Retry: return node;
      case NodeKind::Match: return node->as<MatchNode>().raises ? node : nullptr;
      case NodeKind::Begin: return void_jump_in(node->as<BeginNode>());
      case NodeKind::Parentheses: node = node->as<ParenthesesNode>().body; break;
      case NodeKind::Statements: {
        const NodeList statements = node->as<StatementsNode>().statements;
        node = statements.empty() ? nullptr : statements.back();
        break;
      }
      case NodeKind::If:
        if (node->as<IfNode>().else_branch == nullptr || void_jump_in(node->as<IfNode>().body) == nullptr)
          return nullptr;
        node = node->as<IfNode>().else_branch;
        break;
      case NodeKind::Assign:  // Its value is used, and so, in a way, is its variable.
        if (auto* local = node_cast<LocalNode>(node->as<AssignNode>().target)) ++local->variable->reads;
        return nullptr;
      default: return nullptr;
    }
  }
  return nullptr;
}

const Node* Parser::void_jump_in(const BeginNode& node) {
  if (const Node* jump = void_jump_in(node.ensure)) return jump;
  if (std::ranges::any_of(node.rescues,
                          [&](Node* clause) { return void_jump_in(clause->as<RescueNode>().body) == nullptr; }))
    return nullptr;
  return node.else_branch == nullptr || void_jump_in(node.else_branch) != nullptr ? void_jump_in(node.body) : nullptr;
}

Node* Parser::require_value(Node* node) {
  if (node->kind < NodeKind::Assign || node->is<CallNode>()) return node;
  if (const Node* jump = void_jump_in(node)) report(DiagnosticId::VoidValue, jump->range);
  return node;
}

void Parser::check(const SymbolNode& node) {
  const auto* text = node_cast<StringNode>(node.text);
  if (text == nullptr || ascii::is_ascii(text->bytes)) return;
  const Encoding encoding = text->unicode ? Encoding::Utf8 : tree_.encoding;
  if (encoding != Encoding::UsAscii && scan_code_range(encoding, text->bytes) == CodeRange::Broken)
    report(DiagnosticId::InvalidSymbol, node.range, name_of(encoding), tree_.source.text(node.range));
}

regexp::Tree Parser::parse_regexp_text(const RegexpNode& node) const {
  auto has = [&](char option) { return node.options.contains(option); };
  Encoding encoding = tree_.encoding == Encoding::UsAscii ? Encoding::Binary : tree_.encoding;
  for (char option : node.options) {
    const Text name = option == 'n'   ? "BINARY"
                      : option == 'u' ? "UTF-8"
                      : option == 'e' ? "EUC-JP"
                      : option == 's' ? "Windows-31J"
                                      : "";
    if (!name.empty()) encoding = find_encoding(name).value_or(encoding);
  }
  return regexp::parse(node.text->as<StringNode>().bytes, encoding,
                       {.ignores_case = has('i'), .is_extended = has('x')});
}

void Parser::check(const RegexpNode& node) {
  if (!node.text->is<StringNode>() || failed_at_ || too_deep()) return;
  if (const std::string error = parse_regexp_text(node).error; !error.empty())
    report(DiagnosticId::InvalidRegexp, node.range, error, node.text->as<StringNode>().bytes);
}

void Parser::check(const ReturnNode& node) {
  const Scope* scope = scope_;
  while (scope->kind == Scope::Kind::SingletonClass || scope->kind == Scope::Kind::ForBody) scope = scope->parent;
  if (!in_defined_ && (scope->kind == Scope::Kind::Class ||
                       (scope->kind == Scope::Kind::Program && scope_->kind == Scope::Kind::SingletonClass)))
    report(DiagnosticId::ReturnInClassBody, node.range);
  if (!node.arguments.empty() && scope_->kind == Scope::Kind::Program)
    report(DiagnosticId::TopLevelReturnValue, node.range);
}

void Parser::check_index_target(const CallNode& node) {
  const auto* last = node.arguments.empty() ? nullptr : node_cast<HashNode>(node.arguments.back());
  if (last != nullptr && !last->braces) report(DiagnosticId::IndexTargetKeywords, last->range);
  if (node.block != nullptr) report(DiagnosticId::IndexTargetBlock, node.block->range);
}

}  // namespace carmine
