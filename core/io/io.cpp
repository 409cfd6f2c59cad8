#include <cstdio>
#include "core/core.h"
#include "vm/binding.h"

namespace carmine {
namespace {
void write(Context& cx, Value /*self*/, Value text) { std::fputs(stringify(cx, text).data(), stdout); }
void puts(Context& cx, Value /*self*/, Value text) { std::puts(stringify(cx, text).data()); }
void p(Context& cx, Value /*self*/, Value value) { std::puts(inspect(cx, value).data()); }
constexpr MethodDefinition functions[] = {method<write>("print"), method<puts>("puts"), method<p>("p")};
}  // namespace
void flush_open_streams(Context& /*cx*/) { std::fflush(stdout); }
void define_io(Context& cx) { define_module_functions(cx, Builtin::Kernel, functions); }
}  // namespace carmine
