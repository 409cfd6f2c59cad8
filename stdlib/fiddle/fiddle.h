#pragma once

#include <ffi.h>

#include "stdlib/definitions.h"

namespace carmine::fiddle {

struct Pointer : NativeObject<Pointer> {
  using Release = void (*)(void*);
  static constexpr std::string_view type_name = "Fiddle::Pointer";

  static Pointer& create(Context& cx, const void* address, int64_t size = 0);
  // As `Fiddle::Pointer[value]`.
  static Pointer& of(Context& cx, Value value);

  char* address = nullptr;
  int64_t size = 0;
  Release release = nullptr;
  bool is_freed = false;
  Value kept;  // What owns the memory, or the function that frees it.
};

// As Fiddle::Types numbers them. An unsigned type is the negative of its signed one.
enum class CType : int8_t { Void, Pointer, Char, Short, Int, Long, LongLong, Float, Double, Variadic, Text, Bool };

// Of a number or a name.
CType to_type(Context& cx, Value type);
ffi_type* layout_of(Context& cx, CType type);

// One argument or result. An integer fills all of it, as libffi wants of a result.
union Slot {
  uint64_t integer;
  float single;
  double real;
  const void* address;
};

// `kept` gets what must outlive the slot's use.
Slot to_c(Context& cx, CType type, Value value, Array& kept);
Value from_c(Context& cx, CType type, const void* place);

// Of anything that `Integer()` takes. Nil is null.
void* to_address(Context& cx, Value value);
inline uint64_t as_number(const void* address) { return reinterpret_cast<uint64_t>(address); }
[[noreturn]] void raise_error(Context& cx, std::string_view message);

void define_types(Context& cx, Module& fiddle);
void define_pointer(Context& cx, Module& fiddle);
void define_calls(Context& cx, Module& fiddle);
void define_handle(Context& cx, Module& fiddle);

}  // namespace carmine::fiddle
