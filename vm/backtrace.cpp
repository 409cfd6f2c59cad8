#include "vm/backtrace.h"

#include <algorithm>

#include "vm/classes/module.h"
#include "vm/errors.h"
#include "vm/objects/array.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

// The module that a label names, if there is one.
const Module* named_owner(const Method& method) {
  return method.home->is_singleton() ? method.home->attached.try_as<Module>() : method.home;
}

bool is_internal(const Method& method) {
  const Module* owner = method.home != nullptr ? named_owner(method) : nullptr;
  return owner != nullptr && owner->is_internal;
}

// Such code shows as one built-in method. RubyGems gives its `require` that prefix only on the engines that it knows.
bool is_internal(const Unit& unit) {
  const std::string_view path = unit.path->view();
  return path.starts_with("<internal:") || path.ends_with("/rubygems/core_ext/kernel_require.rb");
}

// `instance_eval`, `new` and their like leave no frame, but flag the code that they run.
constexpr uint64_t run_by_intrinsic = Env::EvaluatesInstance | Env::EvaluatesModule | Env::Constructs;

const Method* evaluator_named(Context& cx, std::string_view called, bool is_of_instance) {
  Symbol name = is_of_instance ? "instance_exec"_sym : "module_exec"_sym;
  for (const Symbol other : {"instance_eval"_sym, "module_eval"_sym, "class_eval"_sym, "class_exec"_sym})
    if (other.text() == called) name = other;
  return cx.builtin(is_of_instance ? Builtin::BasicObject : Builtin::Module).methods.get(name);
}

// Null if it has no line. As on CRuby, a direct call of `new` without a block has none.
const Method* intrinsic_between(Context& cx, const Frame& caller, const Frame& callee) {
  const Code& code = caller.env->code();
  if (code.unit->is_prelude) return nullptr;
  const Instruction& instruction = code.iseq->instructions[code.instruction_at(caller.pc)];
  const std::string_view called =
      instruction.opcode == Opcode::Call ? code.iseq->text(code.iseq->calls[instruction.first].name) : "";
  if (!callee.env->has(Env::Constructs)) return evaluator_named(cx, called, callee.env->has(Env::EvaluatesInstance));
  const bool is_direct = called == "new" && instruction.second == no_child &&
                         !code.iseq->calls[instruction.first].has(CallDescription::BlockArgument);
  return is_direct || callee.caller != &caller ? nullptr : cx.builtin(Builtin::Class).methods.get("new"_sym);
}

// Built-in methods wait at the end of the list for the position of the code that called them.
class Recorder {
 public:
  Recorder(Context& cx, const Frame* innermost, size_t most)
      : cx_(cx), backtrace_(allocate(cx, innermost, most)), most_(most) {}

  void add_code(const Code& code, const Word* pc, const Method* method) {
    if (code.unit->is_prelude) {
      if (method != nullptr && is_internal(*method))
        backtrace_.size = placed_;
      else if (code.parent == nullptr && method != nullptr && !method->is_primitive)
        add({nullptr, nullptr, method, true});
      return;
    }
    if (method != nullptr && is_internal(*code.unit)) {
      backtrace_.size = placed_;
      return add({nullptr, nullptr, method, true});
    }
    for (Location& waiting : backtrace_.locations().subspan(placed_)) waiting = {&code, pc, waiting.method, true};
    add({&code, pc, method, false});
    placed_ = backtrace_.size;
  }

  Backtrace& add_frames(const Frame* frame) {
    const Frame* flagged = nullptr;
    for (; frame != nullptr && placed_ < most_; frame = frame->caller) {
      const Method* built_in = frame->native;
      if (flagged != nullptr && built_in == nullptr && !frame->is_boundary())
        built_in = intrinsic_between(cx_, *frame, *flagged);
      if (built_in != nullptr) {
        add({nullptr, nullptr, built_in, true});
        flagged = nullptr;
      }
      if (frame->is_boundary()) continue;
      flagged = frame->env->has(run_by_intrinsic) ? frame : nullptr;
      const Env& home = frame->env->outermost();
      add_code(frame->env->code(), frame->pc, home.has(Env::OfMethod) ? home.method : nullptr);
    }
    backtrace_.size = placed_;
    return backtrace_;
  }

 private:
  static Backtrace& allocate(Context& cx, const Frame* frame, size_t most) {
    size_t room = 1;
    for (; frame != nullptr && room < most; frame = frame->caller)
      room +=
          1 + (frame->native != nullptr ? 1 : 0) + (!frame->is_boundary() && frame->env->has(run_by_intrinsic) ? 1 : 0);
    return create_object<Backtrace>(cx, cx.builtin(Builtin::BasicObject), room * sizeof(Location));
  }

  void add(const Location& location) {
    if (backtrace_.size == most_) return;
    ++backtrace_.size;
    backtrace_.locations().back() = location;
  }

  Context& cx_;
  Backtrace& backtrace_;
  size_t most_;
  size_t placed_ = 0;
};

const Code& outermost(const Code& code) {
  const Code* outer = &code;
  while (outer->parent != nullptr) outer = outer->parent;
  return *outer;
}

}  // namespace

SourcePosition caller_position(Context& cx) {
  const Frame* frame = user_frame(cx.frame);
  if (frame == nullptr) return {};
  const Code& code = frame->env->code();
  return {code.unit->path, code.line_at(frame->pc)};
}

Backtrace& Backtrace::capture_from(Context& cx, const Frame* innermost, size_t most) {
  return Recorder(cx, innermost, most).add_frames(innermost);
}

Backtrace& Backtrace::capture_entering(Context& cx, const Code& code, const Method* method) {
  Recorder recorder(cx, cx.frame, SIZE_MAX);
  recorder.add_code(code, nullptr, code.parent == nullptr ? method : nullptr);
  return recorder.add_frames(cx.frame);
}

Array& locations_as_text(Context& cx, std::span<Location> locations) {
  Array& lines = Array::with_capacity(cx, locations.size());
  for (const Location& location : locations) lines.push(cx, location.to_text(cx));
  return lines;
}

String& Location::base_label(Context& cx) const {
  if (method != nullptr) return to_string(cx, method->original_name);
  const Code& home = outermost(*code);
  const bool is_loaded_file = home.iseq->kind == ISeq::Kind::Program && home.unit != cx.main_unit;
  return String::create(cx, is_loaded_file ? "<top (required)>" : home.iseq->name());
}

String& Location::label(Context& cx) const {
  String* name = &base_label(cx);
  if (method != nullptr) {
    const Module* owner = named_owner(*method);
    if (owner != nullptr && owner->has_permanent_name)
      name = &join_text(cx, *owner, owner == method->home ? "#" : ".", *name);
  }
  int levels = 0;
  for (const Code* inner = code; inner != nullptr && !is_built_in; inner = inner->parent)
    levels += inner->iseq->kind == ISeq::Kind::Block ? 1 : 0;
  if (levels == 0) return *name;
  return levels == 1 ? join_text(cx, "block in ", *name) : join_text(cx, "block (", levels, " levels) in ", *name);
}

String& Location::to_text(Context& cx) const {
  return join_text(cx, *code->unit->path, ":", line(), ":in '", label(cx), "'");
}

}  // namespace carmine
