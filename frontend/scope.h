#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <unordered_map>

namespace carmine {

class Scope;
struct ParametersNode;

// Whether its first character is an upper-case or title-case letter.
bool starts_constant(std::string_view name);

struct Variable {
  std::string_view name;
  Scope* scope;
  uint32_t index;  // In order of declaration.
};

// The local variables of one body. Anonymous parameters are named `*`, `**` and `&`.
class Scope {
 public:
  enum class Kind : uint8_t {
    Program,
    Class,
    Method,
    Block,
    Eval,     // Code given to `eval`, which sees the scopes around it as a block does.
    ForBody,  // Runs as a block, but its variables belong to the scope around it.
  };

  Scope(Kind kind, Scope* parent) : kind(kind), parent(parent) {}

  static bool is_numbered_parameter(std::string_view name) {
    return name.size() == 2 && name[0] == '_' && name[1] >= '1' && name[1] <= '9';
  }

  bool sees_parent() const { return kind == Kind::Block || kind == Kind::Eval || kind == Kind::ForBody; }
  // The nearest scope that is not a block of some kind.
  Scope& home();

  Variable* find_here(std::string_view name);
  Variable* find(std::string_view name);
  Variable* add(std::string_view name);
  const std::deque<Variable>& variables() const { return variables_; }

  const Kind kind;
  Scope* const parent;
  ParametersNode* parameters = nullptr;
  bool forwards_all = false;     // Declared with `...`.
  int numbered_parameters = 0;   // The highest `_1`…`_9` seen.
  bool numbered_inside = false;  // An inner block uses numbered parameters.
  Variable* it_parameter = nullptr;

 private:
  static constexpr size_t linear_search_limit = 16;

  std::deque<Variable> variables_;
  std::unordered_map<std::string_view, Variable*> index_;
};

}  // namespace carmine
