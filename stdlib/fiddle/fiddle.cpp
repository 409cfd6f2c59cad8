#include "stdlib/fiddle/fiddle.h"

#include <cstdlib>

#include "core/io/file/file.h"
#include "support/version.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine::fiddle {
namespace {

uint64_t reallocate(Context& cx, Value /*self*/, Value address, int64_t size) {
  void* block = size >= 0 ? std::realloc(to_address(cx, address), size > 0 ? size : 1) : nullptr;
  if (block == nullptr) throw std::bad_alloc();
  return as_number(block);
}

uint64_t allocate_memory(Context& cx, Value self, int64_t size) { return reallocate(cx, self, nil, size); }
void free_memory(Context& cx, Value /*self*/, Value address) { std::free(to_address(cx, address)); }
uint64_t wrap(Context& /*cx*/, Value /*self*/, Value object) { return object.bits(); }
Value unwrap(Context& cx, Value /*self*/, Value address) {
  return Value::from_bits(as_number(to_address(cx, address)));
}

constexpr MethodDefinition functions[] = {method<allocate_memory>("malloc"), method<reallocate>("realloc"),
                                          method<free_memory>("free"), method<wrap>("dlwrap"),
                                          method<unwrap>("dlunwrap")};

constexpr NamedNumber special_values[] = {{"Qtrue"_sym, true_value.bits()},
                                          {"Qfalse"_sym, false_value.bits()},
                                          {"Qnil"_sym, nil.bits()},
                                          {"Qundef"_sym, undefined.bits()}};

}  // namespace

void raise_error(Context& cx, std::string_view message) {
  raise(cx, module_at(cx, {"Fiddle"_sym, "DLError"_sym}), message);
}

extern "C" void define_fiddle(Context& cx) {
  Module& fiddle = define_module(cx, cx.builtin(Builtin::Object), "Fiddle"_sym);
  Module& error = define_class(cx, fiddle, "Error"_sym, cx.builtin(Builtin::StandardError));
  for (Symbol name : {"DLError"_sym, "ClearedReferenceError"_sym}) define_class(cx, fiddle, name, error);
  define_module_functions(cx, fiddle, functions);
  define_numbers(cx, fiddle, special_values);
  set_constant(cx, fiddle, "WINDOWS"_sym, false_value);
  set_constant(cx, fiddle, "RUBY_FREE"_sym, make_wide_integer(cx, reinterpret_cast<uint64_t>(&std::free)));
  define_text_constant(cx, fiddle, "BUILD_RUBY_PLATFORM"_sym, version::platform);
  for (auto* define : {define_types, define_pointer, define_calls, define_handle}) define(cx, fiddle);
}

}  // namespace carmine::fiddle
