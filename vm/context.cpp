#include "vm/context.h"

#include <sys/random.h>

#include "vm/classes/constants.h"
#include "vm/concurrency/thread.h"
#include "vm/objects/fields.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

struct BuiltinClass {
  Symbol name;
  Builtin superclass;
};

struct Finalizable {
  Vector<heap::WeakCell*> cells;
};

constexpr BuiltinClass builtin_classes[] = {
#define X(name, superclass) {Symbol::built_in(#name), Builtin::superclass},
    CARMINE_BUILTIN_CLASSES(X)
#undef X
};

constexpr Symbol builtin_modules[] = {
#define X(name) Symbol::built_in(#name),
    CARMINE_BUILTIN_MODULES(X)
#undef X
};

// The first four classes need each other, so they are made before any is complete.
void create_root_classes(Context& cx) {
  auto& placeholder = heap::make<Module>();
  constexpr size_t count = static_cast<size_t>(Builtin::Class) + 1;
  for (size_t i = 0; i < count; ++i) {
    cx.builtins[i] = &create_module(cx, placeholder);
    cx.builtins[i]->kind = Module::Kind::Class;
  }
  for (size_t i = 0; i < count; ++i) cx.builtins[i]->klass = &cx.builtin(Builtin::Class);
  cx.builtin(Builtin::BasicObject).allocator = allocate_plain_object;
  cx.builtin(Builtin::Object).descends_from_object = true;
  for (size_t i = 1; i < count; ++i) set_superclass(cx, *cx.builtins[i], *cx.builtins[i - 1]);
  cx.builtin(Builtin::Module).allocator = cx.builtin(Builtin::Class).allocator = nullptr;
}

void create_builtins(Context& cx) {
  create_root_classes(cx);
  for (size_t i = 0; i < std::size(builtin_classes); ++i)
    if (cx.builtins[i] == nullptr) cx.builtins[i] = &create_class(cx, cx.builtin(builtin_classes[i].superclass));
  Module& object = cx.builtin(Builtin::Object);
  object.has_permanent_name = true;
  object.name = &String::ascii(cx, "Object").frozen_copy(cx);
  size_t next = 0;
  for (const BuiltinClass& each : builtin_classes) set_constant(cx, object, each.name, *cx.builtins[next++]);
  for (Symbol name : builtin_modules) cx.builtins[next++] = &define_module(cx, object, name);
  cx.builtins[next++] =
      &define_class(cx, cx.builtin(Builtin::Encoding), "CompatibilityError"_sym, cx.builtin(Builtin::EncodingError));
  cx.builtins[next] = &create_class(cx, cx.builtin(Builtin::Exception));
  cx.builtin(Builtin::Fatal).name = &String::ascii(cx, "fatal");
  set_constant(cx, cx.builtin(Builtin::BasicObject), "BasicObject"_sym, cx.builtin(Builtin::BasicObject));
  include_module(cx, object, cx.builtin(Builtin::Kernel));
}

Builtin class_of_immediate(Value value) {
  if (value.is_fixnum()) return Builtin::Integer;
  if (value.is_flonum()) return Builtin::Float;
  if (value.is_static_symbol()) return Builtin::Symbol;
  if (value.is_frame_block()) return Builtin::Proc;
  if (value == true_value) return Builtin::TrueClass;
  return value == false_value ? Builtin::FalseClass : Builtin::NilClass;
}

// Their methods expect a struct that `allocate_plain_object` does not make. Each class's own code may set another.
void remove_allocators(Context& cx) {
  for (Builtin klass :
       {Builtin::NilClass, Builtin::TrueClass, Builtin::FalseClass, Builtin::Integer, Builtin::Float, Builtin::Symbol,
        Builtin::String, Builtin::Array, Builtin::Hash, Builtin::Range, Builtin::Proc, Builtin::Method,
        Builtin::UnboundMethod, Builtin::Binding, Builtin::Fiber, Builtin::Thread, Builtin::Encoding})
    cx.builtin(klass).allocator = nullptr;
}

}  // namespace

void finalize_with_engine(Context& cx, void* block, void (*finalizer)(void*, void*)) {
  heap::on_collection(block, finalizer);
  if (cx.owns_process) return;
  Vector<heap::WeakCell*>& cells = cx.state<Finalizable>().cells;
  if (cells.size() == cells.capacity()) {
    std::erase_if(cells, [](heap::WeakCell* cell) { return cell->get() == nullptr; });
    cells.reserve(2 * cells.size());
  }
  cells.push_back(&heap::WeakCell::create(block));
}

Context& Context::create(bool owns_process) {
  Context& cx = *new (heap::allocate_root(sizeof(Context))) Context;
  cx.owns_process = owns_process;
  getentropy(&cx.hash_seed, sizeof cx.hash_seed);
  cx.shapes.push_back(&heap::make<Shape>(0U, 0U, &heap::make<IdentityMap<uint64_t>>(), IdentityMap<Shape*>()));
  create_builtins(cx);
  remove_allocators(cx);
  for (size_t bits = 0; bits < std::size(cx.immediate_classes); ++bits)
    cx.immediate_classes[bits] = &cx.builtin(class_of_immediate(Value::from_bits(bits)));
  cx.main_object = allocate_plain_object(cx, cx.builtin(Builtin::Object));
  adopt_main_thread(cx);
  return cx;
}

void Context::destroy(Context& cx) {
  retire_main_thread(cx);
  for (heap::WeakCell* cell : cx.state<Finalizable>().cells) heap::finalize_now(cell->get());
  heap::free_root(&cx);
}

}  // namespace carmine
