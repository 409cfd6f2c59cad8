#include "core/kernel/kernel.h"

#include <algorithm>

#include "core/core.h"
#include "frontend/scope.h"
#include "support/ascii.h"

namespace carmine {

bool is_variable_name(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix) || name.size() == prefix.size()) return false;
  name.remove_prefix(prefix.size());
  return ascii::starts_name(name[0]) && std::ranges::all_of(name, ascii::continues_name);
}

bool is_constant_name(std::string_view name) { return is_variable_name(name, "") && starts_constant(name); }

void define_kernel(Context& cx) {
  define_object(cx);
  define_control_flow(cx);
  define_evaluation(cx);
  define_special_constants(cx);

  define_comparable(cx);
}

}  // namespace carmine
