#include "frontend/ast.h"

#include <charconv>
#include <vector>

namespace carmine {
namespace {

class Dumper {
 public:
  std::string run(Node* root) {
    if (root != nullptr) pending_.push_back({root, {}, 0});
    while (!pending_.empty()) {
      const Entry entry = pending_.back();
      pending_.pop_back();
      depth_ = entry.depth + 1;
      out_.append(entry.depth * 2, ' ');
      if (!entry.role.empty()) out_.append(entry.role).append(": ");
      out_ += name_of(entry.node->kind);
      for_each_field(*entry.node, [&](Text role, auto value) { field(role, value); });
      out_ += '\n';
      pending_.insert(pending_.end(), children_.rbegin(), children_.rend());
      children_.clear();
    }
    return std::move(out_);
  }

 private:
  struct Entry {
    Node* node;
    Text role;
    size_t depth;
  };

  void field(Text role, Node* child) {
    if (child != nullptr) children_.push_back({child, role, depth_});
  }
  void field(Text role, NodeList children) {
    for (Node* child : children) field(role, child);
  }
  void field(Text role, bool flag) {
    if (flag) out_.append(" ").append(role);
  }
  void field(Text /*role*/, Text text) {
    out_ += " \"";
    for (char c : text) out_ += c == '\n' ? std::string("\\n") : std::string(1, c);
    out_ += '"';
  }
  void field(Text role, int number) { out_.append(" ").append(role).append("=").append(std::to_string(number)); }
  void field(Text /*role*/, double number) {
    char digits[32];
    out_.append(" ").append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  }
  void field(Text /*role*/, Variable* variable) { out_.append(" ").append(variable->name); }
  void field(Text /*role*/, Scope* scope) {
    out_ += " [";
    for (const Variable* variable : scope->variables())
      out_.append(variable->index > 0 ? " " : "").append(variable->name);
    out_ += ']';
  }
  void field(Text /*role*/, CallStyle /*style*/) {}
  void field(Text /*role*/, Form /*form*/) {}
  void field(Text role, Sharing sharing) { field(role, sharing != Sharing::None); }
  void field(Text /*role*/, uint32_t /*offset*/) {}

  std::string out_;
  std::vector<Entry> pending_;
  std::vector<Entry> children_;
  size_t depth_ = 0;
};

}  // namespace

Text name_of(NodeKind kind) {
  static constexpr Text names[] = {
#define NODE(name, fields) #name,
      CARMINE_NODES(NODE, )
#undef NODE
  };
  return names[static_cast<size_t>(kind)];
}

std::vector<Node*> children_of(Node& node) {
  std::vector<Node*> children;
  for_each_field(node, [&]<typename T>(Text /*name*/, T value) {
    if constexpr (std::is_same_v<T, Node*>) children.push_back(value);
    if constexpr (std::is_same_v<T, NodeList>) children.insert(children.end(), value.begin(), value.end());
  });
  std::erase(children, nullptr);
  return children;
}

std::string dump(Node* node) { return Dumper().run(node); }

}  // namespace carmine
