#pragma once

#include <cassert>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/nodes.h"
#include "frontend/scope.h"
#include "frontend/source.h"

namespace carmine {

enum class NodeKind : uint8_t {
#define NODE(name, fields) name,
  CARMINE_NODES(NODE, )
#undef NODE
};

enum class CallStyle : uint8_t {
  Bare,  // `a` or `a.b`, which could be a variable or a target.
  Parenthesized,
  Command,
  Operator,
  Index,
};

enum class Form : uint8_t { Keyword, Elsif, Modifier, Ternary };

// What `# shareable_constant_value:` asks of the constants assigned after it.
enum class Sharing : uint8_t { None, Literal, Everything, Copy };

struct Node {
  NodeKind kind;
  SourceRange range;

  template <typename T>
  bool is() const {
    return kind == T::node_kind;
  }
  template <typename T>
  T& as() {
    assert(is<T>());
    return static_cast<T&>(*this);
  }
};

// Null unless `node` is a T.
template <typename T>
T* node_cast(Node* node) {
  return node != nullptr && node->is<T>() ? static_cast<T*>(node) : nullptr;
}

using NodeList = std::span<Node*>;
using Text = std::string_view;

#define FIELD(type, name) type name{};
#define NODE(name, fields)                                \
  struct name##Node : Node {                              \
    static constexpr NodeKind node_kind = NodeKind::name; \
    fields                                                \
  };
CARMINE_NODES(NODE, FIELD)
#undef NODE
#undef FIELD

// Calls `visitor` with the node as its own type.
template <typename Visitor>
decltype(auto) visit(Node& node, Visitor&& visitor) {
  switch (node.kind) {
#define NODE(name, fields) \
  case NodeKind::name: return visitor(static_cast<name##Node&>(node));
    CARMINE_NODES(NODE, )
#undef NODE
  }
  __builtin_unreachable();
}

// Calls `each(name, value)` with every field of the node, in the order of their declaration.
template <typename Each>
void for_each_field(Node& any, Each&& each) {
  switch (any.kind) {
#define FIELD(type, name) each(Text(#name), node.name);
#define NODE(name, fields)                              \
  case NodeKind::name: {                                \
    [[maybe_unused]] auto& node = any.as<name##Node>(); \
    fields break;                                       \
  }
    CARMINE_NODES(NODE, FIELD)
#undef NODE
#undef FIELD
  }
}

Text name_of(NodeKind kind);
// In the order of the node's fields, and without the null ones.
std::vector<Node*> children_of(Node& node);

// Calls `visitor` with `root` and all that lies under it, parents first. A node is passed as its own type, and is
// passed over if the visitor cannot take that. A visitor that returns false keeps the walk out of the node's children.
// It keeps its own stack, since a long chain of operators nests as deeply as it is long.
template <typename Visitor>
void walk(Node* root, Visitor&& visitor) {
  std::vector<Node*> pending(root != nullptr ? 1 : 0, root);
  while (!pending.empty()) {
    Node& node = *pending.back();
    pending.pop_back();
    const bool descends = visit(node, [&](auto& typed) {
      if constexpr (std::is_invocable_r_v<bool, Visitor, decltype(typed)>) {
        return static_cast<bool>(visitor(typed));
      } else {
        if constexpr (std::is_invocable_v<Visitor, decltype(typed)>) visitor(typed);
        return true;
      }
    });
    if (!descends) continue;
    const std::vector<Node*> children = children_of(node);
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
}

// One line per node, indented under its parent.
std::string dump(Node* node);

}  // namespace carmine
