// The few methods of ENV on which the prelude builds the rest.
#include <unistd.h>

#include <ctime>

#include "core/process/process.h"
#include "core/string/encodings.h"
#include "vm/binding.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

const char* checked(Context& cx, const String& text, std::string_view role) {
  if (!is_ascii_compatible(text.encoding()))
    raise(cx, Builtin::ArgumentError, "bad environment variable ", role,
          ": ASCII incompatible encoding: ", name_of(text.encoding()));
  if (text.view().contains('\0'))
    raise(cx, Builtin::ArgumentError, "bad environment variable ", role, ": contains null byte");
  return text.data();
}

String& frozen_text(Context& cx, std::string_view bytes) {
  String& text = external_string(cx, bytes, locale_encoding(cx));
  text.freeze();
  return text;
}

String* get(Context& cx, Value /*self*/, String& name) {
  const char* value = getenv(checked(cx, name, "name"));
  return value != nullptr ? &frozen_text(cx, value) : nullptr;
}

void set(Context& cx, Value /*self*/, String& name, String* value) {
  const char* key = checked(cx, name, "name");
  if (value == nullptr) unsetenv(key);
  if (value != nullptr && setenv(key, checked(cx, *value, "value"), 1) < 0)
    raise_system_error(cx, errno, join_text(cx, "setenv(", name, ")").view());
  if (name.view() == "TZ") tzset();
}

Hash& snapshot(Context& cx, Value /*self*/) {
  Hash& variables = Hash::create(cx);
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const size_t sign = text.find('='); sign != std::string_view::npos)
      variables.set(cx, frozen_text(cx, text.substr(0, sign)), frozen_text(cx, text.substr(sign + 1)));
  }
  return variables;
}

constexpr MethodDefinition primitives[] = {method<get>("env_get"), method<set>("env_set"),
                                           method<snapshot>("env_snapshot")};

}  // namespace

void define_environment(Context& cx) {
  const Value environment = allocate_instance(cx, cx.builtin(Builtin::Object));
  set_constant(cx, cx.builtin(Builtin::Object), "ENV"_sym, environment);
  for (const Symbol name : {"initialize"_sym, "initialize_clone"_sym, "initialize_copy"_sym, "initialize_dup"_sym})
    add_method(cx, singleton_class_of(cx, environment), name, {});
  define_primitives(cx, primitives);
}

}  // namespace carmine
