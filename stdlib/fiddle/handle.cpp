#include <dlfcn.h>
#include <link.h>

#include "core/io/file/file.h"
#include "stdlib/fiddle/fiddle.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine::fiddle {
namespace {

struct Handle : NativeObject<Handle> {
  void finalize() const {
    if (is_open && closes_when_collected && is_real()) dlclose(library);
  }
  bool is_real() const { return library != RTLD_DEFAULT && library != RTLD_NEXT; }

  void* library = nullptr;
  bool is_open = false;
  bool closes_when_collected = false;
};

int close_library(Context& cx, Handle& self) {
  if (!std::exchange(self.is_open, false)) raise_error(cx, "dlclose() called too many times");
  if (self.is_real() && dlclose(self.library) != 0) raise_error(cx, dlerror());
  return 0;
}

void initialize(Context& cx, Handle& self, String* path, std::optional<int64_t> flags, Block block) {
  self.library = dlopen(path != nullptr ? c_string(cx, *path) : nullptr,
                        static_cast<int>(flags.value_or(RTLD_LAZY | RTLD_GLOBAL)));
  if (self.library == nullptr) raise_error(cx, dlerror());
  self.is_open = true;
  if (!block.given()) return;
  const ScopeExit done([&] {
    if (std::exchange(self.is_open, false)) dlclose(self.library);
  });
  yield(cx, block, {self});
}

// On the class, the search covers every library.
void* find_symbol(Context& cx, Value self, const String& name) {
  const auto* handle = self.try_as<Handle>();
  if (handle != nullptr && !handle->is_open) raise_error(cx, "closed handle");
  // RTLD_NEXT would start after this module, not after the interpreter.
  return dlsym(handle != nullptr && handle->is_real() ? handle->library : RTLD_DEFAULT, c_string(cx, name));
}

uint64_t address_of(Context& cx, Value self, String& name) {
  const void* address = find_symbol(cx, self, name);
  if (address == nullptr) raise_error(cx, join_text(cx, "unknown symbol \"", name, "\"").view());
  return as_number(address);
}

bool is_defined(Context& cx, Value self, String& name) { return find_symbol(cx, self, name) != nullptr; }
uint64_t to_i(Context& /*cx*/, Handle& self) { return as_number(self.library); }
Pointer& to_ptr(Context& cx, Handle& self) { return Pointer::create(cx, self.library); }
bool closes(Context& /*cx*/, Handle& self) { return self.closes_when_collected; }

template <bool Closes>
void set_closing(Context& /*cx*/, Handle& self) {
  self.closes_when_collected = Closes;
}

String* file_name(Context& cx, Handle& self) {
  link_map* entry = nullptr;
  if (!self.is_open || !self.is_real() || dlinfo(self.library, RTLD_DI_LINKMAP, static_cast<void*>(&entry)) != 0)
    return nullptr;
  return &String::create(cx, entry->l_name);
}

constexpr MethodDefinition lookups[] = {method<address_of>("sym", "[]"), method<is_defined>("sym_defined?")};

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<close_library>("close"),
    method<to_i>("to_i"),
    method<to_ptr>("to_ptr"),
    method<file_name>("file_name"),
    method<closes>("close_enabled?"),
    method<set_closing<true>>("enable_close"),
    method<set_closing<false>>("disable_close"),
};

constexpr NamedNumber flags[] = {
    {"RTLD_GLOBAL"_sym, RTLD_GLOBAL}, {"RTLD_LAZY"_sym, RTLD_LAZY}, {"RTLD_NOW"_sym, RTLD_NOW}};

}  // namespace

void define_handle(Context& cx, Module& fiddle) {
  Module& klass = define_class(cx, fiddle, "Handle"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<Handle>;
  define_methods(cx, klass, methods);
  define_methods(cx, klass, lookups);
  define_singleton_methods(cx, klass, lookups);
  define_numbers(cx, klass, flags);
  for (const auto& [name, library] : {std::pair{"DEFAULT"_sym, RTLD_DEFAULT}, {"NEXT"_sym, RTLD_NEXT}}) {
    auto& handle = create_object<Handle>(cx, klass);
    handle.library = library;
    handle.is_open = true;
    handle.freeze();
    set_constant(cx, klass, name, handle);
  }
}

}  // namespace carmine::fiddle
