// C's types, and Ruby's values as them.
#include <algorithm>
#include <bit>

#include "core/io/file/file.h"
#include "stdlib/fiddle/fiddle.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine::fiddle {
namespace {

static_assert(std::endian::native == std::endian::little, "a narrow integer is read from the start of its slot");

constexpr CType unsigned_form(CType type) { return static_cast<CType>(-static_cast<int>(type)); }
constexpr CType signed_form(CType type) { return type < CType::Void ? unsigned_form(type) : type; }

struct NamedType {
  std::string_view name;
  CType type;
  std::string_view unsigned_name = {};
};

constexpr NamedType named_types[] = {
    {"VOID", CType::Void},
    {"VOIDP", CType::Pointer},
    {"CHAR", CType::Char, "UCHAR"},
    {"SHORT", CType::Short, "USHORT"},
    {"INT", CType::Int, "UINT"},
    {"LONG", CType::Long, "ULONG"},
    {"LONG_LONG", CType::LongLong, "ULONG_LONG"},
    {"INT8_T", CType::Char, "UINT8_T"},
    {"INT16_T", CType::Short, "UINT16_T"},
    {"INT32_T", CType::Int, "UINT32_T"},
    {"INT64_T", CType::Long, "UINT64_T"},
    {"SSIZE_T", CType::Long, "SIZE_T"},
    {"PTRDIFF_T", CType::Long},
    {"INTPTR_T", CType::Long, "UINTPTR_T"},
    {"FLOAT", CType::Float},
    {"DOUBLE", CType::Double},
    {"VARIADIC", CType::Variadic},
    {"CONST_STRING", CType::Text},
    {"BOOL", CType::Bool},
};

// An unsigned type also takes a negative number, as in C.
uint64_t to_bits(Context& cx, Value value, size_t width, bool is_unsigned) {
  const Value integer = to_integer(cx, value);
  const std::optional<__int128_t> number = integer_to_int128(integer);
  if (!number || *number >= __int128_t{1} << (is_unsigned ? width : width - 1) ||
      *number < -(__int128_t{1} << (width - 1)))
    raise(cx, Builtin::RangeError, "integer ", inspect(cx, integer), " does not fit in ", width, " bits");
  return static_cast<uint64_t>(*number);
}

template <typename T>
T read(const void* place) {
  T value;
  std::memcpy(static_cast<void*>(&value), place, sizeof value);
  return value;
}

template <typename Signed>
Value read_integer(Context& cx, CType type, const void* place) {
  return make_wide_integer(
      cx, type < CType::Void ? __int128_t{read<std::make_unsigned_t<Signed>>(place)} : __int128_t{read<Signed>(place)});
}

const char* keep_text(Context& cx, Value value, Array& kept) {
  String& text = to_str(cx, value).frozen_copy(cx);
  kept.push(cx, text);
  return c_string(cx, text);
}

const void* keep_pointer(Context& cx, Value value, Array& kept) {
  if (value.is_fixnum()) return to_address(cx, value);
  Pointer& pointer = Pointer::of(cx, value);
  kept.push(cx, pointer);
  return pointer.address;
}

}  // namespace

CType to_type(Context& cx, Value type) {
  if (type.is_symbol() || type.is<String>()) {
    const Symbol name = to_symbol(cx, call(cx, type, "upcase"_sym));
    const Constant* known = module_at(cx, {"Fiddle"_sym, "Types"_sym}).constants.get(name);
    if (known == nullptr) raise(cx, Builtin::TypeError, "unknown type: <", to_symbol(cx, type), ">");
    type = known->value;
  }
  const int64_t number = to_int64(cx, type);
  const bool is_known =
      number <= static_cast<int>(CType::Bool) && number >= -static_cast<int>(CType::LongLong) && number != -1;
  if (!is_known) raise(cx, Builtin::RuntimeError, "unknown type ", number);
  return static_cast<CType>(number);
}

ffi_type* layout_of(Context& cx, CType type) {
  const bool is_unsigned = type < CType::Void;
  switch (signed_form(type)) {
    case CType::Void: return &ffi_type_void;
    case CType::Pointer:
    case CType::Text: return &ffi_type_pointer;
    case CType::Bool: return &ffi_type_uint8;
    case CType::Char: return is_unsigned ? &ffi_type_uint8 : &ffi_type_sint8;
    case CType::Short: return is_unsigned ? &ffi_type_uint16 : &ffi_type_sint16;
    case CType::Int: return is_unsigned ? &ffi_type_uint32 : &ffi_type_sint32;
    case CType::Long:
    case CType::LongLong: return is_unsigned ? &ffi_type_uint64 : &ffi_type_sint64;
    case CType::Float: return &ffi_type_float;
    case CType::Double: return &ffi_type_double;
    default: raise(cx, Builtin::RuntimeError, "unknown type ", static_cast<int>(type));
  }
}

Slot to_c(Context& cx, CType type, Value value, Array& kept) {
  switch (signed_form(type)) {
    case CType::Void: return {};
    case CType::Pointer: return {.address = value.is_nil() ? nullptr : keep_pointer(cx, value, kept)};
    case CType::Text: return {.address = value.is_nil() ? nullptr : keep_text(cx, value, kept)};
    case CType::Bool: return {.integer = value.is_truthy() && value != Value::fixnum(0) ? 1U : 0U};
    case CType::Float: return {.single = static_cast<float>(to_double(cx, value))};
    case CType::Double: return {.real = to_double(cx, value)};
    case CType::Long:
    case CType::LongLong: return {.integer = to_bits(cx, value, 64, type < CType::Void)};
    default: return {.integer = to_bits(cx, value, 32, type < CType::Void)};
  }
}

Value from_c(Context& cx, CType type, const void* place) {
  switch (signed_form(type)) {
    case CType::Pointer: return Pointer::create(cx, read<void*>(place));
    case CType::Text:
      return read<char*>(place) != nullptr ? Value(String::create(cx, read<char*>(place), Encoding::Binary)) : nil;
    case CType::Bool: return Value::boolean(read<uint8_t>(place) != 0);
    case CType::Char: return read_integer<int8_t>(cx, type, place);
    case CType::Short: return read_integer<int16_t>(cx, type, place);
    case CType::Int: return read_integer<int32_t>(cx, type, place);
    case CType::Long:
    case CType::LongLong: return read_integer<int64_t>(cx, type, place);
    case CType::Float: return make_float(cx, read<float>(place));
    case CType::Double: return make_float(cx, read<double>(place));
    default: return nil;
  }
}

void* to_address(Context& cx, Value value) {
  if (value.is_nil()) return nullptr;
  const Value integer = value.is_integer() ? value : call(cx, cx.builtin(Builtin::Kernel), "Integer"_sym, {value});
  return reinterpret_cast<void*>(to_bits(cx, integer, 64, true));
}

void define_types(Context& cx, Module& fiddle) {
  Module& types = define_module(cx, fiddle, "Types"_sym);
  auto define = [&](std::string_view name, CType type) {
    set_constant(cx, types, intern(cx, name), Value::fixnum(static_cast<int>(type)));
    if (type == CType::Void || type == CType::Variadic) return;
    const ffi_type& layout = *layout_of(cx, type);
    set_constant(cx, fiddle, intern(cx, join_text(cx, "SIZEOF_", name)), make_wide_integer(cx, layout.size));
    set_constant(cx, fiddle, intern(cx, join_text(cx, "ALIGN_", name)), Value::fixnum(layout.alignment));
  };
  for (const auto& [name, type, unsigned_name] : named_types) {
    define(name, type);
    if (!unsigned_name.empty()) define(unsigned_name, unsigned_form(type));
  }
}

}  // namespace carmine::fiddle
