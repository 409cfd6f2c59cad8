#include "stdlib/psych/psych.h"

#include <yaml.h>

#include "core/marshal/class_paths.h"
#include "stdlib/definitions.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

Array& library_version(Context& cx, Value /*self*/) {
  int major = 0;
  int minor = 0;
  int patch = 0;
  yaml_get_version(&major, &minor, &patch);
  return Array::of(cx, {Value::fixnum(major), Value::fixnum(minor), Value::fixnum(patch)});
}

Value build_exception(Context& cx, Value /*self*/, Module& klass, Value message) {
  const Value exception = allocate_instance(cx, klass);
  set_field(cx, exception, "message"_sym, message);
  return exception;
}

Module& class_at_path(Context& cx, Value /*self*/, String& path) { return marshal::module_at_path(cx, path); }

constexpr MethodDefinition functions[] = {method<library_version>("libyaml_version")};
constexpr MethodDefinition builder_methods[] = {private_method<build_exception>("build_exception")};
constexpr MethodDefinition loader_methods[] = {private_method<class_at_path>("path2class")};

}  // namespace

extern "C" void define_psych(Context& cx) {
  Module& object = cx.builtin(Builtin::Object);
  Module& psych = define_module(cx, object, "Psych"_sym);
  define_singleton_methods(cx, psych, functions);
  define_methods(cx, define_class(cx, psych, "ClassLoader"_sym, object), loader_methods);
  Module& visitors = define_module(cx, psych, "Visitors"_sym);
  Module& visitor = define_class(cx, visitors, "Visitor"_sym, object);
  define_methods(cx, define_class(cx, visitors, "ToRuby"_sym, visitor), builder_methods);
  define_class(cx, visitors, "YAMLTree"_sym, visitor);
  define_yaml_parser(cx, psych);
  define_yaml_emitter(cx, psych);
  require_library(cx, "psych/syntax_error");
}

}  // namespace carmine
