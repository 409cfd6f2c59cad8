// Forking, and waiting for child processes.
#include "core/process/children.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/fiber/scheduler.h"
#include "core/io/file/file.h"
#include "core/numeric/random.h"
#include "core/process/signals.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/globals.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

struct Outcome {
  pid_t pid;
  int status;
};

Outcome await_by_scheduler(Context& cx, pid_t pid, int flags) {
  const Value status = call(cx, current_scheduler(cx), "process_wait"_sym, {Value::fixnum(pid), Value::fixnum(flags)});
  errno = ECHILD;
  if (status.is_nil()) return {};
  const Value ended = get_field(cx, status, "pid"_sym);
  if (!ended.is_fixnum()) raise_wrong_type(cx, status, "Process::Status");
  return {to_int32(cx, ended), to_int32(cx, get_field(cx, status, "status"_sym))};
}

// A descriptor tells when one child has ended. Nothing that can be polled tells of a stop, or of any child.
Outcome await(Context& cx, pid_t pid, int flags) {
  using namespace std::chrono_literals;
  if ((flags & WNOHANG) == 0 && has_scheduler_hook(cx, "process_wait"_sym)) return await_by_scheduler(cx, pid, flags);
  const bool is_pollable = pid > 0 && flags == 0;
  pollfd ending{is_pollable ? static_cast<int>(syscall(SYS_pidfd_open, pid, 0)) : -1, POLLIN, 0};
  const ScopeExit release([&] {
    const int error = errno;
    if (ending.fd >= 0) close(ending.fd);
    errno = error;
  });
  for (std::chrono::microseconds pause = 50us;; pause = std::min<std::chrono::microseconds>(pause * 5 / 4, 10ms)) {
    Outcome outcome{};
    outcome.pid = waitpid(pid, &outcome.status, flags | WNOHANG);
    if (outcome.pid != 0 || (flags & WNOHANG) != 0) return outcome;
    wait(cx, ending.fd >= 0 ? Deadline() : std::chrono::steady_clock::now() + pause, {&ending, 1});
  }
}

Value make_status(Context& cx, int64_t pid, int64_t bits) {
  Module& process = get_constant(cx, cx.builtin(Builtin::Object), "Process"_sym).as<Module>();
  const Value status = allocate_plain_object(cx, get_constant(cx, process, "Status"_sym).as<Module>());
  set_field(cx, status, "status"_sym, Value::fixnum(bits));
  set_field(cx, status, "pid"_sym, Value::fixnum(pid));
  status.as_object().freeze();
  return status;
}

Value last_status(Context& cx) { return get_field(cx, *cx.thread, "last_status"_sym); }
Value last_status_of(Context& cx, Value /*self*/) { return last_status(cx); }
void set_last_status(Context& cx, Value /*self*/, Value status) {
  force_field(cx, *cx.thread, "last_status"_sym, status);
}

Value wait_for(Context& cx, Value /*self*/, std::optional<Value> pid, std::optional<Value> flags) {
  const pid_t ended =
      wait_for_child(cx, pid ? to_int32(cx, *pid) : -1, static_cast<int>(optional_integer(cx, flags).value_or(0)));
  if (ended < 0) raise_system_error(cx, errno);
  return ended > 0 ? Value::fixnum(ended) : nil;
}

Value wait_for_status(Context& cx, Value /*self*/, std::optional<Value> pid, std::optional<Value> flags) {
  const Outcome outcome =
      await(cx, pid ? to_int32(cx, *pid) : -1, static_cast<int>(optional_integer(cx, flags).value_or(0)));
  return outcome.pid != 0 ? make_status(cx, outcome.pid, outcome.status) : nil;
}

pid_t fork_process(Context& cx, Value /*self*/) {
  flush_standard_streams(cx);
  const pid_t pid = fork();
  if (pid < 0) raise_system_error(cx, errno, "fork(2)");
  if (pid > 0) return pid;
  // The child of a host has none to return to.
  if (!std::exchange(cx.owns_process, true)) install_default_signal_handlers(cx);
  forget_other_threads(cx);
  reset_signals_after_fork(cx);
  forget_random_seed(cx);
  return 0;
}

bool to_flag(Context& cx, Value flag, std::string_view name) {
  if (!flag.is_truthy() || flag == true_value) return flag.is_truthy();
  raise(cx, Builtin::ArgumentError, "expected true or false as ", name, ": ", inspect(cx, flag));
}

// The second fork leaves a process that leads no session, and so never gains a terminal.
int become_daemon(Context& cx, Value self, std::optional<Value> nochdir, std::optional<Value> noclose) {
  const bool keeps_streams = to_flag(cx, noclose.value_or(nil), "noclose");
  const bool keeps_directory = to_flag(cx, nochdir.value_or(nil), "nochdir");
  if (fork_process(cx, self) != 0) _exit(0);
  setsid();
  if (fork_process(cx, self) != 0) _exit(0);
  if (!keeps_directory && chdir("/") < 0) raise_system_error(cx, errno, "daemon");
  if (keeps_streams) return 0;
  const int nothing = open_file(cx, String::ascii(cx, "/dev/null"), O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, standard);
  if (nothing > STDERR_FILENO) close(nothing);
  return 0;
}

constexpr MethodDefinition functions[] = {method<wait_for>("wait", "waitpid"), method<become_daemon>("daemon")};
constexpr MethodDefinition singleton_functions[] = {method<fork_process>("_fork"),
                                                    method<last_status_of>("last_status")};
constexpr MethodDefinition status_functions[] = {method<wait_for_status>("wait")};
constexpr MethodDefinition primitives[] = {method<set_last_status>("process_set_last_status")};
constexpr NamedNumber constants[] = {{"WNOHANG"_sym, WNOHANG}, {"WUNTRACED"_sym, WUNTRACED}};

}  // namespace

pid_t wait_for_child(Context& cx, pid_t pid, int flags) {
  const Outcome outcome = await(cx, pid, flags);
  if (outcome.pid >= 0) set_last_status(cx, nil, outcome.pid > 0 ? make_status(cx, outcome.pid, outcome.status) : nil);
  return outcome.pid;
}

void define_children(Context& cx, Module& process) {
  define_module_functions(cx, process, functions);
  define_singleton_methods(cx, process, singleton_functions);
  Module& status = define_class(cx, process, "Status"_sym, cx.builtin(Builtin::Object));
  define_singleton_methods(cx, status, status_functions);
  add_method(cx, singleton_class_of(cx, status), "new"_sym, {});
  define_primitives(cx, primitives);
  define_numbers(cx, process, constants);
  define_computed_global(cx, "$?"_sym, last_status, read_only);
}

}  // namespace carmine
