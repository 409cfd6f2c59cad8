// This process: its numbers, its title, and its end.
#include "core/process/process.h"

#include <unistd.h>

#include <csignal>

#include "core/core.h"
#include "core/exception/exception.h"
#include "core/fiber/scheduler.h"
#include "core/io/file/file.h"
#include "core/io/in_place.h"
#include "core/kernel/kernel.h"
#include "core/numeric/integer/memory.h"
#include "core/object_space/object_space.h"
#include "core/process/children.h"
#include "core/process/signals.h"
#include "vm/calls/call.h"
#include "vm/globals.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

// The signal that should end the process, for its exception or for a standard stream that nobody reads any more.
std::optional<int> fatal_signal(Context& cx, Value exception) {
  const Value signal = exception.is_object() ? get_field(cx, exception, "signo"_sym) : nil;
  return signal.is_fixnum() ? std::optional(static_cast<int>(signal.as_fixnum())) : std::nullopt;
}

// A plain signal ends the program silently, but an Interrupt says where it came.
bool is_silent(Context& cx, Value exception) {
  if (!exception.is_object() || is_kind_of(cx, exception, Builtin::SystemExit)) return true;
  const Module& signals = cx.builtin(Builtin::SignalException);
  return &real_class_of(cx, exception) == &signals ||
         (!is_kind_of(cx, exception, signals) && fatal_signal(cx, exception));
}

int exit_status(Context& cx, Value exception) {
  if (!exception.is_object()) return 0;
  if (!is_kind_of(cx, exception, Builtin::SystemExit)) return 1;
  const Value status = get_field(cx, exception, "status"_sym);
  return status.is_fixnum() ? static_cast<int>(status.as_fixnum()) : 0;
}

void finish_with(Context& cx, Value /*self*/, Block block) {
  const Value error =
      finishes(cx, [&] { yield(cx, block); }) || !cx.fiber->unwind.is_exception ? nil : cx.fiber->unwind.value;
  _exit(finish_program(cx, error));
}

void exit_at_once(Context& cx, Value /*self*/, std::optional<Value> argument) {
  const Value status = argument.value_or(false_value);
  const int code = status == true_value ? 0 : status == false_value ? 1 : to_int32(cx, status);
  end_in_place_edits(cx, code == 0);
  flush_standard_streams(cx);
  if (cx.owns_process) _exit(code);
  cx.stop_status = code;
  request_stop(cx, StopReason::Exit);
  terminate_fiber(cx);
}

int checked(Context& cx, int result) {
  if (result < 0) raise_system_error(cx, errno);
  return result;
}

template <pid_t (*Function)()>
pid_t ask(Context& cx, Value /*self*/) {
  return checked(cx, Function());
}

pid_t group_of(Context& cx, Value /*self*/, Value pid) { return checked(cx, getpgid(to_int32(cx, pid))); }
pid_t session_of(Context& cx, Value /*self*/, std::optional<Value> pid) {
  return checked(cx, getsid(static_cast<pid_t>(optional_integer(cx, pid).value_or(0))));
}
int set_group(Context& cx, Value /*self*/, int64_t pid, int64_t group) {
  return checked(cx, setpgid(static_cast<pid_t>(pid), static_cast<pid_t>(group)));
}

String& set_title(Context& cx, Value /*self*/, String& title) {
  set_process_title(cx, title);
  return title;
}

constexpr MethodDefinition functions[] = {
    method<ask<getpid>>("pid"),      method<ask<getppid>>("ppid"),  method<ask<getpgrp>>("getpgrp"),
    method<ask<setpgrp>>("setpgrp"), method<ask<setsid>>("setsid"), method<group_of>("getpgid"),
    method<session_of>("getsid"),    method<set_group>("setpgid"),  method<set_title>("setproctitle"),
};

constexpr MethodDefinition endings[] = {method<exit_at_once>("exit!")};
constexpr MethodDefinition primitives[] = {method<finish_with>("process_finish_with")};

}  // namespace

// `ps` shows the memory in which the process got its arguments, so a title is cut to fit there.
void set_process_title(Context& cx, const String& title) {
  struct TitleRoom {
    size_t size;
  };
  size_t& room = cx.state<TitleRoom>().size;
  if (room == 0)
    room = to_str(cx, call(cx, cx.builtin(Builtin::File), "binread"_sym, {String::ascii(cx, "/proc/self/cmdline")}))
               .size();
  if (room > 0) std::strncpy(program_invocation_name, c_string(cx, title), room - 1);
}

int finish_program(Context& cx, Value error) {
  if (!finishes(cx, [&] { close_scheduler(cx); })) error = cx.fiber->unwind.value;
  if (!finishes(cx, [&] { run_exit_trap(cx); })) error = cx.fiber->unwind.value;
  const Value later_error = run_exit_handlers(cx, error);
  end_other_threads(cx);
  run_finalizers(cx, true);
  if (!is_silent(cx, error)) report_exception(cx, error);
  const Value ending = later_error.is_nil() ? error : later_error;
  int status = exit_status(cx, ending);
  auto write_out = [&](auto step) {
    if (finishes(cx, step)) return;
    report_exception(cx, cx.fiber->unwind.value);
    if (status == 0) status = 1;
  };
  write_out([&] { flush_open_streams(cx); });
  write_out([&] { end_in_place_edits(cx, status == 0); });
  if (const std::optional<int> signal = fatal_signal(cx, ending); signal && cx.owns_process) {
    std::signal(*signal, SIG_DFL);
    std::raise(*signal);
  }
  return status;
}

void define_process(Context& cx) {
  if (cx.owns_process) survive_failed_gmp_allocations();
  Module& process = define_module(cx, cx.builtin(Builtin::Object), "Process"_sym);
  define_module_functions(cx, process, functions);
  define_singleton_methods(cx, process, endings);
  define_module_functions(cx, Builtin::Kernel, endings);
  define_primitives(cx, primitives);
  define_computed_global(cx, "$$"_sym, [](Context& /*cx*/) { return Value::fixnum(getpid()); }, read_only);
  define_children(cx, process);
  define_identities(cx, process);
  define_resources(cx, process);
  define_spawning(cx);
  define_signals(cx);
  define_environment(cx);
}

}  // namespace carmine
