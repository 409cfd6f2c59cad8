#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/arena.h"

namespace carmine {

class Scope;
struct ParametersNode;

// Whether its first character is an upper-case or title-case letter.
bool starts_constant(std::string_view name);

struct Variable {
  static constexpr uint32_t never_assigned = UINT32_MAX;

  std::string_view name;
  Scope* scope;
  uint32_t index;                              // In order of declaration.
  uint32_t first_assignment = never_assigned;  // The offset of the assignment that declared it, if one did.
  uint32_t reads = 0;
};

// The local variables of one body. Anonymous parameters are named `*`, `**` and `&`, and hidden variables `%`.
class Scope {
 public:
  enum class Kind : uint8_t {
    Program,
    Class,
    SingletonClass,
    Method,
    Block,
    Eval,     // Code given to `eval`, which sees the scopes around it as a block does.
    ForBody,  // Runs as a block, but its variables belong to the scope around it.
  };

  static Scope& create(Arena& arena, Kind kind, Scope* parent);

  static bool is_numbered_parameter(std::string_view name) {
    return name.size() == 2 && name[0] == '_' && name[1] >= '1' && name[1] <= '9';
  }

  bool sees_parent() const { return kind >= Kind::Block; }
  // The nearest scope that is not a block of some kind.
  Scope& home() const { return *home_; }

  Variable* find_here(std::string_view name) const { return (filter_ & bit_of(name)) != 0 ? search(name) : nullptr; }
  Variable* find(std::string_view name) const {
    for (const Scope* scope = this; scope != nullptr; scope = scope->sees_parent() ? scope->parent : nullptr)
      if (Variable* variable = scope->find_here(name)) return variable;
    return nullptr;
  }
  Variable* add(std::string_view name);
  std::span<Variable* const> variables() const { return variables_; }

  const Kind kind;
  bool forwards_all = false;        // Declared with `...`.
  bool uses_block = false;          // It has a `yield` or a `super`, here or in a block.
  bool numbered_inside = false;     // An inner block uses numbered parameters.
  uint8_t numbered_parameters = 0;  // The highest `_1`…`_9` seen.
  Scope* const parent;
  ParametersNode* parameters = nullptr;
  Variable* it_parameter = nullptr;

 private:
  using Index = std::pmr::unordered_map<std::string_view, Variable*>;

  Scope(Arena& arena, Kind kind, Scope* parent);

  static uint64_t bit_of(std::string_view name) {
    return name.empty() ? 1 : uint64_t{1} << ((name.size() * 11 + name.front() * size_t{5} + name.back()) & 63);
  }
  Variable* search(std::string_view name) const;

  Arena& arena_;
  Scope* home_;
  uint64_t filter_ = 0;  // Most names that are looked up are not variables, and this tells at once.
  std::pmr::vector<Variable*> variables_;
  Index* index_ = nullptr;  // Once there are many.
};

}  // namespace carmine
