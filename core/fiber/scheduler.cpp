#include "core/fiber/scheduler.h"

#include <algorithm>

#include "core/thread/details.h"
#include "support/scope_exit.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

// An IO::Buffer, which a hook gets in place of memory that it could keep too long.
Value create_buffer(Context& cx, size_t size) {
  return call(cx, get_constant(cx, cx.builtin(Builtin::IO), "Buffer"_sym), "new"_sym, {make_integer(cx, size)});
}

// A hook gives the number of bytes, or the negated error number.
ssize_t transfer(Context& cx, Symbol hook, Value io, Value buffer, size_t size, std::optional<int64_t> position) {
  const Value scheduler = current_scheduler(cx);
  const Value zero = Value::fixnum(0);
  const int64_t count = to_int64(
      cx, position ? call(cx, scheduler, hook, {io, buffer, make_integer(cx, *position), make_integer(cx, size), zero})
                   : call(cx, scheduler, hook, {io, buffer, zero, zero}));
  if (count >= 0) return std::min<ssize_t>(count, static_cast<ssize_t>(size));
  errno = static_cast<int>(-count);
  return -1;
}

Value set_scheduler(Context& cx, Value /*self*/, Value scheduler) {
  if (!scheduler.is_nil()) {
    for (const Symbol hook : {"block"_sym, "unblock"_sym, "io_wait"_sym, "kernel_sleep"_sym})
      if (!responds_to(cx, scheduler, hook)) raise(cx, Builtin::ArgumentError, "Scheduler must implement #", hook);
    if (!responds_to(cx, scheduler, "fiber_interrupt"_sym)) warn(cx, "Scheduler should implement #fiber_interrupt");
  }
  close_scheduler(cx);
  return cx.thread->fiber_scheduler = scheduler;
}

Value thread_scheduler(Context& cx, Value /*self*/) { return cx.thread->fiber_scheduler; }
Value fiber_scheduler(Context& cx, Value /*self*/) { return current_scheduler(cx); }

Value schedule(Context& cx, Value /*self*/, Arguments arguments, Block block) {
  if (cx.thread->fiber_scheduler.is_nil()) raise(cx, Builtin::RuntimeError, "No scheduler is available!");
  return call(cx, cx.thread->fiber_scheduler, "fiber"_sym, arguments, block);
}

Value while_blocking(Context& cx, Value /*self*/, Block block) {
  Fiber& fiber = *cx.fiber;
  const ScopeExit restore([&fiber, before = std::exchange(fiber.is_blocking, true)] { fiber.is_blocking = before; });
  return yield(cx, block, {fiber});
}

constexpr MethodDefinition functions[] = {
    method<set_scheduler>("set_scheduler"),       method<thread_scheduler>("scheduler"),
    method<fiber_scheduler>("current_scheduler"), method<schedule>("schedule"),
    method<while_blocking>("blocking"),
};

}  // namespace

bool has_scheduler_hook(Context& cx, Symbol name) {
  const Value scheduler = current_scheduler(cx);
  return !scheduler.is_nil() && responds_to(cx, scheduler, name);
}

bool yield_if_interrupted(Context& cx) {
  const Value scheduler = current_scheduler(cx);
  if (scheduler.is_nil() || details_of(*cx.thread).interrupts.empty()) return false;
  if (try_call(cx, scheduler, "yield"_sym).is_undefined()) call(cx, scheduler, "kernel_sleep"_sym, {Value::fixnum(0)});
  return true;
}

void close_scheduler(Context& cx) {
  const Value scheduler = cx.thread->fiber_scheduler;
  if (scheduler.is_nil()) return;
  const ScopeExit forget([&] { cx.thread->fiber_scheduler = nil; });
  if (try_call(cx, scheduler, "scheduler_close"_sym).is_undefined()) try_call(cx, scheduler, "close"_sym);
}

Value call_hook_safely(Context& cx, Value scheduler, Symbol hook, Arguments arguments) {
  const Unwind unwind = cx.fiber->unwind;
  Value result;
  if (!finishes(cx, [&] { result = call(cx, scheduler, hook, arguments); })) {
    details_of(*cx.thread).interrupts.push_back(cx.fiber->unwind.is_exception ? cx.fiber->unwind.value : true_value);
    cx.thread->request_attention(cx);
  }
  cx.fiber->unwind = unwind;
  return result;
}

bool is_closed_by_scheduler(Context& cx, int descriptor) {
  const Value scheduler = current_scheduler(cx);
  return !scheduler.is_nil() && find_method(cx, cx.class_of(scheduler), "io_close"_sym) != nullptr &&
         call_hook_safely(cx, scheduler, "io_close"_sym, {Value::fixnum(descriptor)}).is_truthy();
}

Value seconds_until(Context& cx, Deadline deadline) {
  if (!deadline) return nil;
  const std::chrono::duration<double> left = *deadline - std::chrono::steady_clock::now();
  return make_float(cx, std::max(0.0, left.count()));
}

ssize_t read_by_scheduler(Context& cx, Value io, std::span<char> bytes, std::optional<int64_t> position) {
  const Value buffer = create_buffer(cx, bytes.size());
  const ssize_t count = transfer(cx, position ? "io_pread"_sym : "io_read"_sym, io, buffer, bytes.size(), position);
  if (count <= 0) return count;
  const String& text = to_str(cx, call(cx, buffer, "get_string"_sym, {Value::fixnum(0), Value::fixnum(count)}));
  return static_cast<ssize_t>(text.view().copy(bytes.data(), bytes.size()));
}

ssize_t write_by_scheduler(Context& cx, Value io, std::string_view bytes, std::optional<int64_t> position) {
  // A hook often writes only a part, and the rest would be copied again each time.
  constexpr size_t most_at_once = size_t{256} << 10;
  if (!position) bytes = bytes.substr(0, most_at_once);
  String& text = String::create(cx, bytes, Encoding::Binary);
  text.freeze();
  const Value buffer = call(cx, get_constant(cx, cx.builtin(Builtin::IO), "Buffer"_sym), "for"_sym, {text});
  return transfer(cx, position ? "io_pwrite"_sym : "io_write"_sym, io, buffer, bytes.size(), position);
}

void define_scheduling(Context& cx) { define_singleton_methods(cx, Builtin::Fiber, functions); }

}  // namespace carmine
