// The constants and global variables that every program starts with.
#include "core/kernel/kernel.h"
#include "support/version.h"
#include "vm/classes/constants.h"
#include "vm/evaluation.h"
#include "vm/globals.h"

namespace carmine {
namespace {

// Boxes are off, as on CRuby by default.
bool are_boxes_enabled(Context& /*cx*/, Value /*self*/) { return false; }
void current_box(Context& /*cx*/, Value /*self*/) {}
void initialize_box(Context& cx, Value /*self*/) { raise(cx, Builtin::RuntimeError, "Ruby Box is disabled"); }

constexpr MethodDefinition box_functions[] = {method<are_boxes_enabled>("enabled?"), method<current_box>("current")};
constexpr MethodDefinition box_methods[] = {private_method<initialize_box>("initialize")};

void define_version_constants(Context& cx) {
  const std::pair<Symbol, std::string_view> texts[] = {
      {"RUBY_VERSION"_sym, version::ruby},
      {"RUBY_ENGINE"_sym, "carmine"},
      {"RUBY_ENGINE_VERSION"_sym, version::engine},
      {"RUBY_PLATFORM"_sym, version::platform},
      {"RUBY_RELEASE_DATE"_sym, version::release_date},
      {"RUBY_REVISION"_sym, version::engine},
      {"RUBY_DESCRIPTION"_sym, version::description},
      {"RUBY_COPYRIGHT"_sym, version::copyright},
  };
  Module& object = cx.builtin(Builtin::Object);
  Module& ruby = define_module(cx, object, "Ruby"_sym);
  auto define = [&](Symbol name, Value value) {
    set_constant(cx, object, name, value);
    set_constant(cx, ruby, intern(cx, name.text().substr(5)), value);
  };
  for (const auto& [name, text] : texts) define(name, deduplicate(cx, String::ascii(cx, text)));
  define("RUBY_PATCHLEVEL"_sym, Value::fixnum(0));
  Module& box = define_class(cx, ruby, "Box"_sym, cx.builtin(Builtin::Module));
  define_singleton_methods(cx, box, box_functions);
  define_methods(cx, box, box_methods);
}

void define_mode_variables(Context& cx) {
  define_computed_global(
      cx, "$VERBOSE"_sym, [](Context& engine) { return engine.verbose; },
      [](Context& engine, Symbol /*name*/, Value value) {
        return engine.verbose = value.is_truthy() ? true_value : value;
      });
  define_computed_global(
      cx, "$-W"_sym,
      [](Context& engine) {
        return Value::fixnum(engine.verbose.is_nil() ? 0 : engine.verbose.is_truthy() ? 2 : 1);
      },
      read_only);
  define_global(cx, "$DEBUG"_sym, false_value);
  alias_global(cx, "$-v"_sym, "$VERBOSE"_sym);
  alias_global(cx, "$-w"_sym, "$VERBOSE"_sym);
  alias_global(cx, "$-d"_sym, "$DEBUG"_sym);
}

}  // namespace

void define_top_level(Context& cx) {
  Array& arguments = Array::create(cx);
  set_constant(cx, cx.builtin(Builtin::Object), "ARGV"_sym, arguments);
  define_global(cx, "$*"_sym, arguments, read_only);
  set_constant(cx, cx.builtin(Builtin::Object), "TOPLEVEL_BINDING"_sym, Binding::top_level(cx));
  for (const auto& [name, feature] : {std::pair{"RbConfig"_sym, "rbconfig"}, {"Monitor"_sym, "monitor"}})
    set_autoload(cx, cx.builtin(Builtin::Object), name, String::create(cx, feature));
  define_version_constants(cx);
  define_mode_variables(cx);
}

}  // namespace carmine
