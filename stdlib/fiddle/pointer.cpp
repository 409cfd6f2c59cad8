#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "core/kernel/kernel.h"
#include "stdlib/fiddle/fiddle.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine::fiddle {
namespace {

struct PointerClass {
  Module* klass;
};

void free_memory(Pointer& pointer) {
  if (pointer.address != nullptr && pointer.release != nullptr && !std::exchange(pointer.is_freed, true))
    pointer.release(pointer.address);
}

// Most pointers own nothing, and need no finalizer.
void set_release(Context& cx, Pointer& self, Value function) {
  self.release = reinterpret_cast<Pointer::Release>(to_address(cx, function));
  if (self.release == nullptr) return;
  self.kept = Array::of(cx, {self.kept, function});
  finalize_with_engine(cx, &self, [](void* pointer, void*) { free_memory(*static_cast<Pointer*>(pointer)); });
}

void initialize(Context& cx, Pointer& self, std::optional<Value> address, std::optional<Value> size,
                std::optional<Value> release) {
  free_memory(self);
  self.is_freed = false;
  self.kept = address.value_or(nil);
  self.address = static_cast<char*>(to_address(cx, self.kept));
  self.size = size.value_or(nil).is_nil() ? 0 : to_int64(cx, *size);
  set_release(cx, self, release.value_or(nil));
}

Value allocate_memory(Context& cx, Module& klass, int64_t size, std::optional<Value> release, Block block) {
  if (block.given() && to_address(cx, release.value_or(nil)) == nullptr)
    raise(cx, Builtin::ArgumentError,
          "a function to free the memory must be supplied to Fiddle::Pointer.malloc when it is called with a block");
  auto& pointer = create_object<Pointer>(cx, klass);
  set_release(cx, pointer, release.value_or(nil));
  pointer.address = static_cast<char*>(size >= 0 ? std::calloc(size > 0 ? size : 1, 1) : nullptr);
  if (pointer.address == nullptr) throw std::bad_alloc();
  pointer.size = size;
  if (!block.given()) {
    heap::count_outside_bytes(pointer.release != nullptr ? size : 0);
    return pointer;
  }
  const ScopeExit done([&] { free_memory(pointer); });
  return yield(cx, block, {pointer});
}

Pointer& convert_to_pointer(Context& cx, Value /*self*/, Value value) { return Pointer::of(cx, value); }

char* dereferenced(Context& cx, void* address) {
  if (address == nullptr) raise_error(cx, "NULL pointer dereference");
  return static_cast<char*>(address);
}

String& bytes_at(Context& cx, const char* address, int64_t size) {
  if (size < 0) raise(cx, Builtin::ArgumentError, "negative string size (or size too big)");
  return String::create(cx, {address, static_cast<size_t>(size)}, Encoding::Binary);
}

String& read_memory(Context& cx, Value /*self*/, Value address, int64_t size) {
  return bytes_at(cx, dereferenced(cx, to_address(cx, address)), size);
}

String& write_memory(Context& cx, Value /*self*/, Value address, String& bytes) {
  std::memmove(dereferenced(cx, to_address(cx, address)), bytes.data(), bytes.size());
  return bytes;
}

Value get(Context& cx, Pointer& self, int64_t offset, std::optional<int64_t> size) {
  const char* place = dereferenced(cx, self.address) + offset;
  return size ? Value(bytes_at(cx, place, *size)) : Value::fixnum(static_cast<int8_t>(*place));
}

Value set(Context& cx, Pointer& self, int64_t offset, Value second, std::optional<Value> source) {
  const int64_t number = to_int64(cx, second);
  if (!source) {
    dereferenced(cx, self.address)[offset] = static_cast<char>(number);
    return second;
  }
  if (number < 0) raise(cx, Builtin::ArgumentError, "negative size");
  const String* text = source->try_as<String>();
  const char* from = text != nullptr ? text->data() : dereferenced(cx, to_address(cx, *source));
  char* to = dereferenced(cx, self.address) + offset;
  // Nothing is read past the end of a String: zeros follow it.
  const size_t copied = text != nullptr ? std::min<size_t>(number, text->size()) : number;
  std::memmove(to, from, copied);
  std::memset(to + copied, 0, number - copied);
  return *source;
}

String& to_s(Context& cx, Pointer& self, std::optional<int64_t> size) {
  if (self.address == nullptr) raise(cx, Builtin::ArgumentError, "NULL pointer given");
  return bytes_at(cx, self.address, size ? *size : static_cast<int64_t>(std::strlen(self.address)));
}

String& whole_text(Context& cx, Pointer& self, std::optional<int64_t> size) {
  return size.value_or(self.size) == 0 ? bytes_at(cx, "", 0) : to_s(cx, self, size.value_or(self.size));
}

template <int Sign>
Pointer& moved(Context& cx, Pointer& self, Value distance) {
  const uint64_t offset = as_number(to_address(cx, distance)) * Sign;
  return Pointer::create(cx, reinterpret_cast<void*>(as_number(self.address) + offset),
                         static_cast<int64_t>(self.size - offset));
}

Value target(Context& cx, Pointer& self) { return from_c(cx, CType::Pointer, dereferenced(cx, self.address)); }

Pointer& reference(Context& cx, Pointer& self) {
  Pointer& result = Pointer::create(cx, static_cast<void*>(&self.address));
  result.kept = self;
  return result;
}

std::optional<int> compare_addresses(Context& /*cx*/, Pointer& self, Value other) {
  if (!other.is<Pointer>()) return std::nullopt;
  const char* its_address = other.as<Pointer>().address;
  return self.address == its_address ? 0 : as_number(self.address) < as_number(its_address) ? -1 : 1;
}

Value release_function(Context& cx, Pointer& self) {
  if (self.release == nullptr) return nil;
  return call(
      cx, module_at(cx, {"Fiddle"_sym, "Function"_sym}), "new"_sym,
      {make_wide_integer(cx, reinterpret_cast<uint64_t>(self.release)), Array::of(cx, {"voidp"_sym}), "void"_sym});
}

String& inspect_pointer(Context& cx, Pointer& self) {
  String& text = open_description(cx, self);
  char details[96];
  std::snprintf(details, sizeof details, " ptr=0x%016" PRIx64 " size=%" PRId64 " free=0x%016" PRIx64 ">",
                as_number(self.address), self.size, reinterpret_cast<uint64_t>(self.release));
  return join_text(cx, text, static_cast<const char*>(details));
}

bool is_equal(Context& cx, Pointer& self, Value other) { return compare_addresses(cx, self, other) == 0; }
bool is_null(Context& /*cx*/, Pointer& self) { return self.address == nullptr; }
bool is_freed(Context& /*cx*/, Pointer& self) { return self.is_freed; }
void call_free(Context& /*cx*/, Pointer& self) { free_memory(self); }
uint64_t to_i(Context& /*cx*/, Pointer& self) { return as_number(self.address); }
Value to_value(Context& /*cx*/, Pointer& self) { return Value::from_bits(as_number(self.address)); }
int64_t size(Context& /*cx*/, Pointer& self) { return self.size; }
int64_t set_size(Context& /*cx*/, Pointer& self, int64_t bytes) { return self.size = bytes; }

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<get>("[]"),
    method<set>("[]="),
    method<to_s>("to_s"),
    method<whole_text>("to_str"),
    method<to_i>("to_i", "to_int"),
    method<to_value>("to_value"),
    method<moved<1>>("+"),
    method<moved<-1>>("-"),
    method<target>("ptr", "+@"),
    method<reference>("ref", "-@"),
    method<compare_addresses>("<=>"),
    method<is_equal>("==", "eql?"),
    method<is_null>("null?"),
    method<size>("size"),
    method<set_size>("size="),
    method<release_function>("free"),
    method<set_release>("free="),
    method<call_free>("call_free"),
    method<is_freed>("freed?"),
    method<inspect_pointer>("inspect"),
};

constexpr MethodDefinition functions[] = {method<allocate_memory>("malloc"), method<convert_to_pointer>("to_ptr", "[]"),
                                          method<read_memory>("read"), method<write_memory>("write")};

}  // namespace

Pointer& Pointer::create(Context& cx, const void* address, int64_t size) {
  auto& pointer = create_object<Pointer>(cx, *cx.state<PointerClass>().klass);
  pointer.address = static_cast<char*>(const_cast<void*>(address));
  pointer.size = size;
  return pointer;
}

Pointer& Pointer::of(Context& cx, Value value) {
  if (value.is<Pointer>()) return value.as<Pointer>();
  if (is_kind_of(cx, value, Builtin::IO))
    raise(cx, Builtin::NotImplementedError, "an IO has no FILE *; use fdopen with its fileno");
  auto* text = value.try_as<String>();
  const Value converted = text != nullptr ? undefined : try_call(cx, value, "to_ptr"_sym);
  if (converted.is<Pointer>()) return converted.as<Pointer>();
  if (!converted.is_undefined()) raise_error(cx, "to_ptr should return a Fiddle::Pointer object");
  Pointer& pointer = text == nullptr ? create(cx, to_address(cx, value))
                                     : create(cx, text->is_frozen() ? text->data() : text->mutable_data(cx),
                                              static_cast<int64_t>(text->size()));
  pointer.kept = value;
  return pointer;
}

void define_pointer(Context& cx, Module& fiddle) {
  Module& klass = define_class(cx, fiddle, "Pointer"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<Pointer>;
  cx.state<PointerClass>().klass = &klass;
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, functions);
  Pointer& null = Pointer::create(cx, nullptr);
  null.freeze();
  set_constant(cx, fiddle, "NULL"_sym, null);
}

}  // namespace carmine::fiddle
