// Ruby reaches the system only through C++ methods and primitives, so confining an engine is a matter of not giving it
// those. No program can get back a function that was never put into a method.
#include "core/confinement.h"

#include <algorithm>

#include "support/scope_exit.h"
#include "vm/binding.h"

namespace carmine {
namespace {

// A method goes by its owner, or the owner's singleton class, and its first name. A primitive's owner is "".
struct Members {
  std::string_view owner;
  std::string_view names;  // Each has a space before and after it.
};

// In the folders that are about the system, all but these are refused. The only streams are the standard ones.
constexpr Members harmless[] = {
    {"IO", " << print printf putc puts write flush sync sync= closed? tty? to_io inspect "},
    {"IO", " external_encoding internal_encoding set_encoding try_convert "},
    {"Kernel", " puts putc print printf p display exit! "},
    {"File", " basename dirname extname split join path absolute_path? fnmatch "},
    {"Process", " clock_gettime clock_getres exit! "},
    {"Signal", " signame "},
    {"", " argf_class argf_helper process_helper signal_number "},
};

// In the other folders, only these are. The collector is the whole process's.
constexpr Members harmful[] = {
    {"Kernel", " syscall "},
    {"GC", " disable stress= "},
    {"ObjectSpace", " each_object count_objects "},
};

bool is_listed(std::span<const Members> list, const Module* owner, Symbol name) {
  if (owner != nullptr && owner->is_singleton() && owner->attached.is<Module>()) owner = &owner->attached.as<Module>();
  const std::string_view owner_name = owner == nullptr ? "" : owner->name != nullptr ? owner->name->view() : "?";
  const std::string word = " " + std::string(name.text()) + " ";
  return std::ranges::any_of(
      list, [&](const Members& members) { return members.owner == owner_name && members.names.contains(word); });
}

Value refuse(Context& cx, Value /*self*/, Arguments /*arguments*/, Block /*block*/) {
  raise(cx, Builtin::SecurityError, "a confined engine has no access to the system");
}

void replace(Method& method, NativeFunction function) {
  method.kind = Method::Kind::Native;
  method.native = function;
}

void keep_only_harmless(Context& /*cx*/, const Module* owner, Symbol name, Method& method) {
  if (is_listed(harmless, owner, name)) return;
  replace(method, refuse);
  // Libraries look for settings in the environment, so it is empty rather than refused.
  if (name == "env_get"_sym) replace(method, [](Context&, Value, Arguments, Block) { return nil; });
  if (name == "env_snapshot"_sym)
    replace(method, [](Context& cx, Value, Arguments, Block) { return Value(Hash::create(cx)); });
}

void refuse_harmful(Context& /*cx*/, const Module* owner, Symbol name, Method& method) {
  if (is_listed(harmful, owner, name)) replace(method, refuse);
}

}  // namespace

void define_confined(Context& cx, std::string_view folder, void (*define)(Context& cx)) {
  cx.method_filter = folder == "io" || folder == "process" ? keep_only_harmless : refuse_harmful;
  const ScopeExit reset([&] { cx.method_filter = nullptr; });
  define(cx);
}

}  // namespace carmine
