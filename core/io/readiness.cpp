// Waiting until streams can be read or written.
#include <list>

#include "core/fiber/scheduler.h"
#include "core/io/io.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

// A stream whose other end is gone, or that has failed, does not block either.
constexpr int selected_events[] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
constexpr int16_t polled_events[] = {POLLIN, POLLOUT, POLLPRI};

struct Selection {
  Value object;
  IO* io;
  size_t group;
};

Vector<Selection> gather(Context& cx, Arguments groups) {
  Vector<Selection> selections;
  for (size_t group = 0; group < groups.size(); ++group) {
    if (groups[group].is_nil()) continue;
    if (!groups[group].is<Array>()) raise_wrong_type(cx, groups[group], "Array");
    for (size_t i = 0; i < groups[group].as<Array>().size(); ++i) {
      const Value object = groups[group].as<Array>()[i];
      IO& io = to_io(cx, object).opened(cx);
      selections.push_back({object, group == 1 && io.write_end != nullptr ? io.write_end : &io, group});
    }
  }
  return selections;
}

Value select(Context& cx, Value /*self*/, Arguments arguments) {
  if (has_scheduler_hook(cx, "io_select"_sym)) return call(cx, current_scheduler(cx), "io_select"_sym, arguments);
  if (arguments.empty() || arguments.size() > 4) raise_arity_error(cx, arguments.size(), 1, 4);
  Deadline deadline = timeout_after(cx, arguments.size() == 4 ? arguments[3] : nil);
  const Vector<Selection> selections = gather(cx, {arguments.begin(), std::min<size_t>(arguments.size(), 3)});
  std::vector<pollfd> polled;
  std::list<StreamWaiter> waiters;
  for (const auto& [object, io, group] : selections) {
    polled.push_back({io->descriptor, polled_events[group], 0});
    waiters.emplace_back(cx, *io);
    if (group == 0 && !io->input.empty()) deadline = std::chrono::steady_clock::now();
  }
  while (true) {
    const WaitResult result = wait(cx, deadline, polled);
    Array& ready = Array::of(cx, {Array::create(cx), Array::create(cx), Array::create(cx)});
    bool found = false;
    for (size_t i = 0; i < selections.size(); ++i) {
      const auto& [object, io, group] = selections[i];
      if (io->is_closed()) raise(cx, Builtin::IOError, "stream closed in another thread");
      if ((polled[i].revents & POLLNVAL) != 0) raise_system_error(cx, EBADF);
      if ((polled[i].revents & selected_events[group]) != 0 || (group == 0 && !io->input.empty())) {
        ready[group].as<Array>().push(cx, object);
        found = true;
      } else if (polled[i].revents != 0) {
        polled[i].fd = -1;  // It has hung up, and would end every wait.
      }
    }
    if (found) return ready;
    if (result == WaitResult::TimedOut) return nil;
  }
}

int ready_events(Context& cx, IO& io, int events, Value timeout) {
  if ((events & POLLIN) != 0 && !io.input.empty()) return POLLIN;
  return io.opened(cx).wait_up_to(cx, events, timeout.is_nil() ? io.timeout : timeout);
}

template <int Events>
Value wait_for(Context& cx, IO& self, std::optional<Value> timeout) {
  IO& io = Events == POLLOUT ? self.for_writing(cx) : self.for_reading(cx);
  if (Events != POLLOUT && !io.input.empty()) return true_value;
  return ready_events(cx, io, Events, timeout.value_or(nil)) != 0 ? Value(self) : nil;
}

int events_named(Context& cx, Symbol name) {
  if (name == "r"_sym || name == "read"_sym || name == "readable"_sym) return POLLIN;
  if (name == "w"_sym || name == "write"_sym || name == "writable"_sym) return POLLOUT;
  if (name == "rw"_sym || name == "read_write"_sym || name == "readable_writable"_sym) return POLLIN | POLLOUT;
  raise(cx, Builtin::ArgumentError, "unsupported mode: ", name);
}

// `wait(events, timeout)`, or a timeout and the names of modes in any order.
Value wait_for_any(Context& cx, IO& self, Arguments arguments) {
  if (arguments.size() == 2 && !arguments[0].is_symbol() && !arguments[1].is_symbol()) {
    const int events = to_int32(cx, arguments[0]);
    if (events <= 0) raise(cx, Builtin::ArgumentError, "Events must be positive integer!");
    const int ready = ready_events(cx, self, events, arguments[1]);
    return ready != 0 ? Value::fixnum(ready) : nil;
  }
  int events = 0;
  std::optional<Value> timeout;
  for (const Value argument : arguments) {
    if (argument.is_symbol())
      events |= events_named(cx, Symbol(argument));
    else if (std::exchange(timeout, argument))
      raise(cx, Builtin::ArgumentError, "timeout given more than once");
  }
  if (events == 0) events = POLLIN;
  if ((events & POLLIN) != 0 && !self.input.empty()) return true_value;
  return ready_events(cx, self, events, timeout.value_or(nil)) != 0 ? Value(self) : nil;
}

constexpr MethodDefinition methods[] = {
    method<wait_for<POLLIN>>("wait_readable"),
    method<wait_for<POLLOUT>>("wait_writable"),
    method<wait_for<POLLPRI>>("wait_priority"),
    method<wait_for_any>("wait"),
};

constexpr MethodDefinition functions[] = {method<select>("select")};

}  // namespace

bool wants_exception(Context& cx, Keywords options) {
  const Value wanted = options.get(cx, "exception"_sym, true_value);
  if (wanted != true_value && wanted != false_value)
    raise(cx, Builtin::ArgumentError, "expected true or false as exception: ", inspect(cx, wanted));
  return wanted.is_truthy();
}

Value would_block(Context& cx, int events, bool raises, std::string_view message) {
  if (!raises) return events == POLLIN ? "wait_readable"_sym : "wait_writable"_sym;
  const Symbol name = events == POLLIN ? "EAGAINWaitReadable"_sym : "EAGAINWaitWritable"_sym;
  raise(cx, call(cx, get_constant(cx, cx.builtin(Builtin::IO), name), "new"_sym, {String::create(cx, message)}));
}

void define_readiness(Context& cx) {
  define_methods(cx, Builtin::IO, methods);
  define_singleton_methods(cx, Builtin::IO, functions);
  define_module_functions(cx, Builtin::Kernel, functions);
  set_constant(cx, cx.builtin(Builtin::IO), "READABLE"_sym, Value::fixnum(POLLIN));
  set_constant(cx, cx.builtin(Builtin::IO), "PRIORITY"_sym, Value::fixnum(POLLPRI));
  set_constant(cx, cx.builtin(Builtin::IO), "WRITABLE"_sym, Value::fixnum(POLLOUT));
}

}  // namespace carmine
