#include "frontend/scope.h"
#include "support/ascii.h"
#include "support/unicode/unicode.h"
#include "support/utf8.h"

namespace carmine {

bool starts_constant(std::string_view name) {
  const int length = utf8::character_length(name);
  if (length < 2) return ascii::is_upper(name[0]);
  const uint32_t code = utf8::decode(name.substr(0, length));
  return unicode::map_case(unicode::Case::Lower, code).codes[0] != code;
}

Scope& Scope::home() {
  Scope* scope = this;
  while (scope->sees_parent() && scope->parent != nullptr) scope = scope->parent;
  return *scope;
}

Variable* Scope::find_here(std::string_view name) {
  if (variables_.size() > linear_search_limit) {
    auto found = index_.find(name);
    return found == index_.end() ? nullptr : found->second;
  }
  for (Variable& variable : variables_)
    if (variable.name == name) return &variable;
  return nullptr;
}

Variable* Scope::find(std::string_view name) {
  for (Scope* scope = this; scope != nullptr; scope = scope->sees_parent() ? scope->parent : nullptr)
    if (Variable* variable = scope->find_here(name)) return variable;
  return nullptr;
}

Variable* Scope::add(std::string_view name) {
  variables_.push_back({name, this, static_cast<uint32_t>(variables_.size())});
  if (variables_.size() == linear_search_limit + 1) {
    for (Variable& variable : variables_) index_.emplace(variable.name, &variable);
  } else if (variables_.size() > linear_search_limit) {
    index_.emplace(name, &variables_.back());
  }
  return &variables_.back();
}

}  // namespace carmine
