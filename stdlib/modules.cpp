#include "stdlib/modules.h"

#include <dlfcn.h>
#include <unwind.h>

#include "stdlib/definitions.h"

// A module's clean-up code goes on unwinding through this. The executable cannot export its static unwinder's own name.
extern "C" void __wrap__Unwind_Resume(_Unwind_Exception* exception) { _Unwind_Resume(exception); }

namespace carmine {

void run_module(Context& cx, std::string_view module, const char* entry) {
  auto* prefix = call_primitive(cx, "installation_prefix"_sym, nil).try_as<String>();
  if (prefix == nullptr) raise(cx, Builtin::LoadError, "cannot load ", module, ".so: this engine has no installation");
  // It is never closed: methods and finalizers point into it for as long as any engine lives.
  void* library = dlopen(join_text(cx, *prefix, "/lib/carmine/", module, ".so").data(), RTLD_NOW | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, entry) : nullptr;
  if (function == nullptr) raise(cx, Builtin::LoadError, dlerror());
  reinterpret_cast<void (*)(Context&)>(function)(cx);
}

}  // namespace carmine
