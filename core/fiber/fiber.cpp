#include "core/core.h"
#include "core/exception/exception.h"
#include "core/fiber/scheduler.h"
#include "core/kernel/kernel.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/concurrency/thread.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

Value packed(Context& cx, Arguments values) {
  return values.empty() ? nil : values.size() == 1 ? values[0] : Value(Array::create(cx, values));
}

// Where control goes when a fiber yields or ends: to the one that resumed it, or else to the last that the root did.
Fiber& return_target(Fiber& fiber) {
  Fiber* target = std::exchange(fiber.resumer, nullptr);
  if (target == nullptr)
    for (target = fiber.thread->root_fiber; target->resumed != nullptr;) target = target->resumed;
  target->resumed = nullptr;
  return *target;
}

Value receive(Context& cx) {
  if (!std::exchange(cx.fiber->must_unwind, false)) return cx.fiber->message;
  if (cx.fiber->unwind.is_exception) raise(cx, cx.fiber->unwind.value);
  terminate_fiber(cx);
}

Fiber& run(Context& cx, Fiber& fiber) noexcept {
  Value result;
  const bool finished = finishes(cx, [&] {
    const std::span<const Value> arguments = receive(cx).as<Array>().elements();
    result = yield(cx, Block(get_field(cx, fiber, "block"_sym)),
                   {arguments.data(), arguments.size(), get_field(cx, fiber, "has_keywords"_sym).is_truthy()});
  });
  Fiber& next = return_target(fiber);
  next.message = result;
  // Killing the thread goes on to its other fibers, but killing a fiber ends here.
  next.must_unwind = !finished && (fiber.unwind.is_exception || !get_field(cx, fiber, "killed"_sym).is_truthy());
  if (next.must_unwind) next.unwind = fiber.unwind;
  return next;
}

[[gnu::noinline]] Value switch_with(Context& cx, Fiber& target, Arguments values) {
  const bool starts = target.state == Fiber::State::Created;
  if (starts && values.has_keywords()) force_field(cx, target, "has_keywords"_sym, true_value);
  target.message = starts ? Value(Array::create(cx, values)) : packed(cx, values);
  switch_to_fiber(cx, target);
  return receive(cx);
}

void initialize(Context& cx, Fiber& self, Keywords keywords, Block block) {
  keywords.allow_only(cx, {"blocking"_sym, "storage"_sym});
  if (!block.given()) raise(cx, Builtin::ArgumentError, "tried to create Proc object without a block");
  if (self.thread != nullptr) raise(cx, Builtin::RuntimeError, "cannot initialize twice");
  const Value storage = keywords.get(cx, "storage"_sym, true_value);
  if (storage != true_value) {
    call(cx, self, "storage="_sym, {storage});
  } else if (const Hash* inherited = get_field(cx, *cx.fiber, "storage"_sym).try_as<Hash>()) {
    set_field(cx, self, "storage"_sym, inherited->duplicate(cx));
  }
  set_field(cx, self, "block"_sym, *to_proc(cx, block));
  self.is_blocking = keywords.get(cx, "blocking"_sym, nil).is_truthy();
  self.thread = cx.thread;
  self.body = run;
}

void check_switchable(Context& cx, const Fiber& fiber) {
  if (fiber.thread == nullptr) raise(cx, Builtin::FiberError, "uninitialized Fiber");
  if (fiber.thread != cx.thread) raise(cx, Builtin::FiberError, "fiber called across threads");
}

// Null if it can be resumed.
const char* obstacle_to_resuming(Context& cx, const Fiber& fiber) {
  if (fiber.state == Fiber::State::Finished) return "attempt to resume a terminated fiber";
  if (&fiber == cx.fiber) return "attempt to resume the current fiber";
  if (fiber.resumer != nullptr) return "attempt to resume a resumed fiber (double resume)";
  if (fiber.resumed != nullptr) return "attempt to resume a resuming fiber";
  return fiber.state != Fiber::State::Created && !fiber.is_yielding ? "attempt to resume a transferring fiber"
                                                                    : nullptr;
}

Value resume(Context& cx, Fiber& self, Arguments values) {
  check_switchable(cx, self);
  if (const char* obstacle = obstacle_to_resuming(cx, self)) raise(cx, Builtin::FiberError, obstacle);
  self.reserve_stacks(cx);
  self.is_yielding = false;
  self.resumer = cx.fiber;
  cx.fiber->resumed = &self;
  return switch_with(cx, self, values);
}

Value yield_to_resumer(Context& cx, Value /*self*/, Arguments values) {
  if (cx.fiber->resumer == nullptr) raise(cx, Builtin::FiberError, "can't yield from root fiber");
  cx.fiber->is_yielding = true;
  return switch_with(cx, return_target(*cx.fiber), values);
}

Value transfer(Context& cx, Fiber& self, Arguments values) {
  check_switchable(cx, self);
  if (&self == cx.fiber) return packed(cx, values);
  if (self.state == Fiber::State::Finished) raise(cx, Builtin::FiberError, "dead fiber called");
  if (self.resumed != nullptr) raise(cx, Builtin::FiberError, "attempt to transfer to a resuming fiber");
  if (self.is_yielding) raise(cx, Builtin::FiberError, "attempt to transfer to a yielding fiber");
  self.reserve_stacks(cx);
  return switch_with(cx, self, values);
}

Value unwind_in(Context& cx, Fiber& fiber, Unwind unwind) {
  check_switchable(cx, fiber);
  fiber.unwind = unwind;
  fiber.must_unwind = true;
  if (&fiber == cx.fiber) return receive(cx);
  // One that is resuming another unwinds when control comes back to it.
  if (fiber.resumed != nullptr) return nil;
  return fiber.is_yielding ? resume(cx, fiber, {}) : transfer(cx, fiber, {});
}

Value raise_in(Context& cx, Fiber& self, Arguments arguments) {
  const Value exception = exception_to_raise(cx, arguments);
  if (self.state == Fiber::State::Created) raise(cx, Builtin::FiberError, "cannot raise exception on unborn fiber");
  if (self.state == Fiber::State::Finished) raise(cx, Builtin::FiberError, "dead fiber called");
  give_cause(cx, exception);
  Fiber* target = &self;
  while (target->resumed != nullptr) target = target->resumed;
  return unwind_in(cx, *target, {exception, true});
}

Fiber& kill(Context& cx, Fiber& self) {
  check_switchable(cx, self);
  force_field(cx, self, "killed"_sym, true_value);
  if (self.state == Fiber::State::Created) self.state = Fiber::State::Finished;
  if (self.state != Fiber::State::Finished) unwind_in(cx, self, {});
  return self;
}

bool is_alive(Context& /*cx*/, Fiber& self) { return self.state != Fiber::State::Finished; }
bool is_blocking(Context& /*cx*/, Fiber& self) { return self.is_blocking; }
Fiber& current(Context& cx, Value /*self*/) { return *cx.fiber; }

String& to_s(Context& cx, Fiber& self) {
  static constexpr std::string_view states[] = {"created", "resumed", "suspended", "terminated"};
  String* text = &open_description(cx, self);
  const Proc* block = get_field(cx, self, "block"_sym).try_as<Proc>();
  if (block != nullptr && block->code != nullptr)
    text = &join_text(cx, *text, " ", *block->code->unit->path, ":", block->code->iseq->position.line);
  return join_text(cx, *text, " (", states[static_cast<size_t>(self.state)], ")>");
}

template <Array& (*Present)(Context&, std::span<Location>)>
Array* backtrace(Context& cx, Fiber& self, std::optional<Value> start, std::optional<Value> length) {
  if (self.state == Fiber::State::Finished) return nullptr;
  const auto locations = select_locations(cx, self.top_frame(), start.value_or(Value::fixnum(0)), length.value_or(nil));
  return locations ? &Present(cx, *locations) : nullptr;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<resume>("resume"),
    method<transfer>("transfer"),
    method<raise_in>("raise"),
    method<kill>("kill"),
    method<is_alive>("alive?"),
    method<is_blocking>("blocking?"),
    method<to_s>("to_s", "inspect"),
    method<backtrace<locations_as_text>>("backtrace"),
    method<backtrace<locations_as_objects>>("backtrace_locations"),
};

constexpr MethodDefinition class_methods[] = {method<yield_to_resumer>("yield"), method<current>("current")};

}  // namespace

void define_fiber(Context& cx) {
  cx.builtin(Builtin::Fiber).allocator = allocate<Fiber>;
  define_methods(cx, Builtin::Fiber, methods);
  define_singleton_methods(cx, Builtin::Fiber, class_methods);
  define_scheduling(cx);
}

}  // namespace carmine
