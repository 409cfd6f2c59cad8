#include "frontend/scope.h"

#include "support/ascii.h"
#include "support/unicode/unicode.h"
#include "support/utf8.h"

namespace carmine {
namespace {

constexpr size_t linear_search_limit = 24;

}  // namespace

bool starts_constant(std::string_view name) {
  if (static_cast<unsigned char>(name[0]) < 0x80) return ascii::is_upper(name[0]);
  const int length = utf8::character_length(name);
  if (length < 2) return false;
  const uint32_t code = utf8::decode(name.substr(0, length));
  return unicode::map_case(unicode::Case::Lower, code).codes[0] != code;
}

Scope::Scope(Arena& arena, Kind kind, Scope* parent)
    : kind(kind),
      parent(parent),
      arena_(arena),
      home_(sees_parent() && parent != nullptr ? parent->home_ : this),
      variables_(&arena) {}

// All that it owns lies in the arena, so it needs no destructor.
Scope& Scope::create(Arena& arena, Kind kind, Scope* parent) {
  return *new (arena.allocate(sizeof(Scope), alignof(Scope))) Scope(arena, kind, parent);
}

Variable* Scope::search(std::string_view name) const {
  if (index_ != nullptr) {
    const auto found = index_->find(name);
    return found == index_->end() ? nullptr : found->second;
  }
  for (Variable* variable : variables_)
    if (variable->name == name) return variable;
  return nullptr;
}

Variable* Scope::add(std::string_view name) {
  if (variables_.empty()) variables_.reserve(4);
  variables_.push_back(arena_.make<Variable>(name, this, static_cast<uint32_t>(variables_.size())));
  filter_ |= bit_of(name);
  if (index_ != nullptr) {
    index_->emplace(name, variables_.back());
  } else if (variables_.size() > linear_search_limit) {
    index_ = std::pmr::polymorphic_allocator<>(&arena_).new_object<Index>();
    for (Variable* variable : variables_) index_->emplace(variable->name, variable);
  }
  return variables_.back();
}

}  // namespace carmine
