#pragma once

#include <cassert>
#include <span>
#include <string>
#include <string_view>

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

// One line per node, indented under its parent.
std::string dump(Node* node);

}  // namespace carmine
