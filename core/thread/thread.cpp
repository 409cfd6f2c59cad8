#include <unistd.h>

#include "core/core.h"
#include "core/exception/exception.h"
#include "core/fiber/scheduler.h"
#include "core/process/process.h"
#include "core/thread/details.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/concurrency/isolation.h"
#include "vm/globals.h"
#include "vm/interpreter/tracing.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

void handle_exception(Context& cx, Thread& thread, Value exception) {
  details_of(thread).exception = exception;
  details_of(thread).interrupts.clear();
  if (is_kind_of(cx, exception, Builtin::SystemExit)) return interrupt_thread(cx, main_thread(cx), exception);

  if (get_field(cx, thread, "report_on_exception"_sym).is_truthy()) {
    finishes(cx, [&] {
      call(cx, get_global(cx, "$stderr"_sym), "write"_sym,
           {join_text(cx, inspect(cx, thread), " terminated with exception (report_on_exception is true):\n")});
    });
    report_exception(cx, exception);
  }
  const bool aborts = get_field(cx, thread, "abort_on_exception"_sym).is_truthy() ||
                      get_field(cx, cx.builtin(Builtin::Thread), "abort_on_exception"_sym).is_truthy();
  if (aborts) interrupt_thread(cx, main_thread(cx), exception);
}

void finish(Thread& thread) {
  ThreadDetails& details = details_of(thread);
  details.is_finished = true;
  details.interrupts.clear();
  release_mutexes(thread);
  details.joiners.wake_all();
}

void run(Context& cx, Thread& thread) noexcept {
  details_of(thread).native_id = gettid();
  const bool finished = finishes(cx, [&] {
    check_interrupts(cx);
    trace(cx, TraceKind::ThreadBegin);
    const std::span<const Value> arguments = get_field(cx, thread, "arguments"_sym).as<Array>().elements();
    const bool has_keywords = get_field(cx, thread, "has_keywords"_sym).is_truthy();
    details_of(thread).result =
        yield(cx, Block(get_field(cx, thread, "block"_sym)), {arguments.data(), arguments.size(), has_keywords});
    trace(cx, TraceKind::ThreadEnd);
  });
  // In the child of a `fork`, the thread that forked is the main one.
  if (&thread == &main_thread(cx)) _exit(finish_program(cx, finished ? nil : cx.fiber->unwind.value));
  if (!finished && cx.fiber->unwind.is_exception) handle_exception(cx, thread, cx.fiber->unwind.value);
  if (!finishes(cx, [&] { close_scheduler(cx); }) && cx.fiber->unwind.is_exception)
    handle_exception(cx, thread, cx.fiber->unwind.value);
  finish(thread);
  check_for_deadlock(cx);
}

Thread& initialize(Context& cx, Thread& self, Arguments arguments, Block block) {
  if (!block.given()) raise(cx, Builtin::ThreadError, "must be called with a block");
  ThreadDetails& details = details_of(self);
  if (details.has_started) raise(cx, Builtin::ThreadError, "already initialized thread");
  set_field(cx, self, "block"_sym, *to_proc(cx, block));
  self.root_fiber->own_block = get_field(cx, self, "block"_sym).as<Proc>().code;
  set_field(cx, self, "arguments"_sym, Array::create(cx, arguments));
  set_field(cx, self, "has_keywords"_sym, Value::boolean(arguments.has_keywords()));
  set_field(cx, self, "report_on_exception"_sym, call(cx, cx.builtin(Builtin::Thread), "report_on_exception"_sym));
  for (Symbol inherited : {"group"_sym, "priority"_sym})
    set_field(cx, self, inherited, get_field(cx, *cx.thread, inherited));
  if (const Hash* storage = get_field(cx, *cx.fiber, "storage"_sym).try_as<Hash>())
    set_field(cx, *self.root_fiber, "storage"_sym, storage->duplicate(cx));
  self.isolate = cx.thread->isolate;
  details.masks = details_of(*cx.thread).masks;
  self.start(cx, run);
  details.has_started = true;
  return self;
}

Thread& create(Context& cx, Module& self, Arguments arguments, Block block) {
  Thread& thread = Thread::create(cx, self);
  call(cx, thread, "initialize"_sym, arguments, block);
  if (!details_of(thread).has_started)
    raise(cx, Builtin::ThreadError, "uninitialized thread - check '", self, "#initialize'");
  return thread;
}

Thread& start(Context& cx, Module& self, Arguments arguments, Block block) {
  if (!block.given()) raise(cx, Builtin::ArgumentError, "tried to create Proc object without a block");
  return initialize(cx, Thread::create(cx, self), arguments, block);
}

Thread& current(Context& cx, Value /*self*/) { return *cx.thread; }
Thread& first_thread(Context& cx, Value /*self*/) {
  return cx.thread->isolate != nullptr ? *cx.thread->isolate->main_thread : main_thread(cx);
}

Array& list(Context& cx, Value /*self*/) {
  Array& threads = Array::create(cx);
  for (Thread* thread : living_threads(cx))
    if (thread->isolate == cx.thread->isolate) threads.push(cx, *thread);
  return threads;
}

void pass(Context& cx, Value /*self*/) {
  pass_to_other_threads(cx);
  check_interrupts(cx);
}

void stop(Context& cx, Value /*self*/) {
  if (living_threads(cx).size() == 1)
    raise(cx, Builtin::ThreadError, "stopping only thread\n\tnote: use sleep to stop forever");
  for (details_of(*cx.thread).was_woken = false; !details_of(*cx.thread).was_woken;)
    wait_for_other_thread(cx, std::nullopt);
}

void sleep_until_woken(Context& cx, Deadline deadline) {
  const bool& was_woken = details_of(*cx.thread).was_woken = false;
  while (wait(cx, deadline) != WaitResult::TimedOut && !was_woken) continue;
}

int64_t sleep(Context& cx, Value /*self*/, std::optional<Value> seconds) {
  const auto began = std::chrono::steady_clock::now();
  if (const Value scheduler = current_scheduler(cx); !scheduler.is_nil())
    call(cx, scheduler, "kernel_sleep"_sym, seconds ? Arguments(&*seconds, 1) : Arguments());
  else
    sleep_until_woken(cx, timeout_after(cx, seconds.value_or(nil)));
  return std::chrono::round<std::chrono::seconds>(std::chrono::steady_clock::now() - began).count();
}

Thread* join(Context& cx, Thread& self, std::optional<Value> seconds) {
  if (&self == cx.thread) raise(cx, Builtin::ThreadError, "Target thread must not be current thread");
  if (&self == &main_thread(cx)) raise(cx, Builtin::ThreadError, "Target thread must not be main thread");
  ThreadDetails& details = details_of(self);
  if (!details.joiners.wait_until(cx, self, deadline_after(cx, seconds.value_or(nil)),
                                  [&] { return details.is_finished; }))
    return nullptr;
  if (!details.exception.is_nil()) raise(cx, details.exception);
  return &self;
}

Value value(Context& cx, Thread& self) { return details_of(*join(cx, self, std::nullopt)).result; }
bool is_alive(Context& /*cx*/, Thread& self) { return !details_of(self).is_finished; }
bool is_stopped(Context& /*cx*/, Thread& self) { return details_of(self).is_finished || self.is_waiting; }

Value status(Context& cx, Thread& self) {
  const ThreadDetails& details = details_of(self);
  if (details.is_finished) return details.exception.is_nil() ? false_value : nil;
  return String::ascii(cx, self.is_waiting ? "sleep" : details.is_being_killed ? "aborting" : "run");
}

Thread& wakeup(Context& cx, Thread& self) {
  if (details_of(self).is_finished) raise(cx, Builtin::ThreadError, "killed thread");
  details_of(self).was_woken = true;
  wake_up(self);
  return self;
}

template <Array& (*Present)(Context&, std::span<Location>)>
Array* backtrace(Context& cx, Thread& self, std::optional<Value> start, std::optional<Value> length) {
  if (details_of(self).is_finished) return nullptr;
  const auto locations =
      select_locations(cx, self.fiber->top_frame(), start.value_or(Value::fixnum(0)), length.value_or(nil));
  return locations ? &Present(cx, *locations) : nullptr;
}

Value native_id(Context& /*cx*/, Thread& self) {
  const ThreadDetails& details = details_of(self);
  return details.native_id != 0 && !details.is_finished ? Value::fixnum(details.native_id) : nil;
}

Fiber& running_fiber(Context& /*cx*/, Thread& self) { return *self.fiber; }

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<join>("join"),
    method<value>("value"),
    method<is_alive>("alive?"),
    method<is_stopped>("stop?"),
    method<status>("status"),
    method<wakeup>("wakeup"),
    method<native_id>("native_thread_id"),
    method<backtrace<locations_as_text>>("backtrace"),
    method<backtrace<locations_as_objects>>("backtrace_locations"),
};

constexpr MethodDefinition class_methods[] = {
    method<create>("new"), method<start>("start", "fork"), method<current>("current"), method<first_thread>("main"),
    method<list>("list"),  method<pass>("pass"),           method<stop>("stop"),
};

constexpr MethodDefinition functions[] = {method<sleep>("sleep")};
constexpr MethodDefinition primitives[] = {method<running_fiber>("thread_fiber")};

}  // namespace

void end_other_threads(Context& cx) {
  details_of(*cx.thread).interrupts.clear();
  // Those that go on waiting in an ensure clause are killed again, and so are those that such a clause starts.
  while (living_threads(cx).size() > 1) {
    const Vector<Thread*> others(living_threads(cx).begin() + 1, living_threads(cx).end());
    for (Thread* thread : others) interrupt_thread(cx, *thread, true_value);
    const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    for (Thread* thread : others)
      while (!details_of(*thread).is_finished && !has_passed(patience))
        finishes(cx, [&] { details_of(*thread).joiners.wait_once(cx, patience); });
  }
}

void forget_other_threads(Context& cx) {
  const Vector<Thread*> threads = living_threads(cx);
  reset_threads_after_fork(cx);
  details_of(*cx.thread).native_id = gettid();
  for (Thread* thread : threads)
    if (thread != cx.thread) finish(*thread);
}

void refuse_to_dump(Context& cx, Value self) { raise(cx, Builtin::TypeError, "can't dump ", real_class_of(cx, self)); }

Module& define_thread_class(Context& cx, Symbol name, Module& superclass, Allocator allocator, MethodTable methods) {
  Module& klass = define_class(cx, cx.builtin(Builtin::Thread), name, superclass);
  klass.allocator = allocator;
  set_constant(cx, cx.builtin(Builtin::Object), name, klass);
  define_methods(cx, klass, methods);
  return klass;
}

void define_thread(Context& cx) {
  details_of(*cx.thread).has_started = true;
  details_of(*cx.thread).native_id = gettid();
  set_field(cx, *cx.thread, "report_on_exception"_sym, true_value);
  define_methods(cx, Builtin::Thread, methods);
  define_singleton_methods(cx, Builtin::Thread, class_methods);
  define_module_functions(cx, Builtin::Kernel, functions);
  define_primitives(cx, primitives);
  define_interrupts(cx);
  define_mutex(cx);
  define_queues(cx);
  define_ractors(cx);
}

}  // namespace carmine
