#include "core/language/ruby_vm.h"

#include "support/scope_exit.h"
#include "vm/binding.h"
#include "vm/classes/constants.h"
#include "vm/evaluation.h"

namespace carmine {
namespace {

struct InstructionSequence : NativeObject<InstructionSequence> {
  Unit* unit = nullptr;
};

struct StandIns {
  Module* ruby_vm;
  Module* instruction_sequence;
};

Value compile(Context& cx, Value /*self*/, String& source, String* file, String* /*real_path*/,
              std::optional<int64_t> line) {
  String& path = file != nullptr ? *file : String::create(cx, "<compiled>");
  return instruction_sequence_of(
      cx, compile_source(cx, {source.view(), source.encoding(), path, static_cast<int>(line.value_or(1))}).unit);
}

// Such options turn off what would hide calls from a TracePoint, and here nothing does.
void set_compile_option(Context& /*cx*/, Value /*self*/, Value /*options*/) {}

Value evaluate(Context& cx, InstructionSequence& self) {
  if (self.unit->compiled->program[0].kind == ISeq::Kind::Eval)
    raise(cx, Builtin::TypeError, "the code of an eval cannot run without its binding");
  return run_program(cx, *self.unit);
}

String& path(Context& /*cx*/, InstructionSequence& self) { return *self.unit->path; }

constexpr MethodDefinition class_methods[] = {method<compile>("compile", "new"),
                                              method<set_compile_option>("compile_option=")};
constexpr MethodDefinition methods[] = {method<evaluate>("eval"), method<path>("path")};

StandIns& stand_ins(Context& cx) {
  auto& made = cx.state<StandIns>();
  if (made.ruby_vm != nullptr) return made;
  const ScopeExit restore(
      [&cx, booted = std::exchange(cx.booted, false)] { cx.booted = booted; });  // No hook hears of this.
  Module& object = cx.builtin(Builtin::Object);
  made.ruby_vm = &define_class(cx, object, "RubyVM"_sym, object);
  object.constants.erase("RubyVM"_sym);
  made.instruction_sequence = &define_class(cx, *made.ruby_vm, "InstructionSequence"_sym, object);
  made.instruction_sequence->allocator = nullptr;
  define_singleton_methods(cx, *made.instruction_sequence, class_methods);
  define_methods(cx, *made.instruction_sequence, methods);
  return made;
}

}  // namespace

Module& ruby_vm_stand_in(Context& cx) { return *stand_ins(cx).ruby_vm; }

Value instruction_sequence_of(Context& cx, Unit& unit) {
  auto& sequence = create_object<InstructionSequence>(cx, *stand_ins(cx).instruction_sequence);
  sequence.unit = &unit;
  return sequence;
}

}  // namespace carmine
