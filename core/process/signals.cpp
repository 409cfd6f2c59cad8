#include "core/process/signals.h"

#include <unistd.h>

#include <csignal>

#include "core/io/io.h"
#include "core/process/crash_report.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/concurrency/visit.h"

namespace carmine {
namespace {

constexpr int raising_signals[] = {SIGINT, SIGHUP, SIGTERM, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2};
// The collector stops and resumes threads with the last two.
constexpr int reserved_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGVTALRM, SIGPWR, SIGXCPU};

// A handler has no other way to find its engine.
struct Mailbox {
  std::atomic<Thread*> receiver;
  std::atomic<uint32_t> pending[NSIG];
};
Mailbox mailbox;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

struct Traps {
  std::optional<Value> commands[NSIG];
  std::optional<sighandler_t> original_handlers[NSIG];
  bool is_running = false;
};

bool is_among(std::span<const int> signals, int signal) { return std::ranges::contains(signals, signal); }

void note_signal(int signal) {
  const int error = errno;
  if (Thread* thread = mailbox.receiver) {
    ++mailbox.pending[signal];
    thread->request_attention(*thread->engine);
  }
  errno = error;
}

// Unlike SIG_IGN, this is not passed on to other programs.
void disregard_signal(int /*signal*/) {}

void run_trap(Context& cx, int signal) {
  const std::optional<Value> command = cx.state<Traps>().commands[signal];
  if (command)
    call(cx, get_constant(cx, get_constant(cx, cx.builtin(Builtin::Object), "Signal"_sym).as<Module>(), "Traps"_sym),
         "run"_sym, {*command, Value::fixnum(signal)});
  else if (signal == SIGINT)
    interrupt_thread(cx, *cx.thread, call(cx, cx.builtin(Builtin::Interrupt), "new"_sym, {String::create(cx, "")}));
  else if (is_among(raising_signals, signal))
    interrupt_thread(cx, *cx.thread,
                     call(cx, cx.builtin(Builtin::SignalException), "new"_sym, {Value::fixnum(signal)}));
}

void dispatch(Context& cx) {
  auto& traps = cx.state<Traps>();
  auto next_signal = [] {
    return std::ranges::find_if(mailbox.pending, [](uint32_t count) { return count > 0; }) - mailbox.pending;
  };
  if (mailbox.receiver != cx.thread || std::exchange(traps.is_running, true)) return;
  const ScopeExit finish([&] {
    traps.is_running = false;
    if (next_signal() < NSIG) cx.thread->request_attention(cx);
  });
  for (ptrdiff_t signal = 0; (signal = next_signal()) < NSIG;) {
    --mailbox.pending[signal];
    run_trap(cx, static_cast<int>(signal));
  }
}

// Returns the previous one, or SIG_ERR. System calls are not restarted, so that a trap need not wait for them.
sighandler_t set_handler(Context& cx, int signal, sighandler_t handler) {
  struct sigaction action{};
  struct sigaction previous{};
  action.sa_handler = handler;
  if (handler == note_signal) mailbox.receiver = &main_thread(cx);
  if (sigaction(signal, &action, &previous) < 0) return SIG_ERR;
  if (auto& original = cx.state<Traps>().original_handlers[signal]; !original) original = previous.sa_handler;
  return previous.sa_handler;
}

std::optional<int> signal_named(std::string_view name) {
  constexpr std::pair<std::string_view, int> others[] = {{"EXIT", 0}, {"IOT", SIGIOT}, {"CLD", SIGCLD}, {"IO", SIGIO}};
  for (const auto& [other, signal] : others)
    if (name == other) return signal;
  for (int signal = 1; signal < NSIG; ++signal)
    if (const char* known = sigabbrev_np(signal); known != nullptr && name == known) return signal;
  return std::nullopt;
}

String* name_of_signal(Context& cx, Value /*self*/, Value number) {
  const int signal = to_int32(cx, number);
  const char* name = signal == 0 ? "EXIT" : signal == SIGIO ? "IO" : sigabbrev_np(signal);
  return name != nullptr ? &String::ascii(cx, name) : nullptr;
}

// Of a name with or without "SIG". It is negative if a minus comes first.
int number_of_signal(Context& cx, Value /*self*/, Value signal, bool allows_minus) {
  if (signal.is_integer()) return to_int32(cx, signal);
  const String* text = signal.is_symbol() ? &to_string(cx, Symbol(signal)) : try_to_str(cx, signal);
  if (text == nullptr) raise(cx, Builtin::ArgumentError, "bad signal type ", real_class_of(cx, signal));
  const bool is_negative = text->view().starts_with('-');
  if (is_negative && !allows_minus) raise(cx, Builtin::ArgumentError, "negative signal name: ", *text);
  std::string_view name = text->view().substr(is_negative ? 1 : 0);
  if (name.starts_with("SIG")) name.remove_prefix(3);
  const std::optional<int> number = signal_named(name);
  if (!number) raise(cx, Builtin::ArgumentError, "unsupported signal '", is_negative ? "-SIG" : "SIG", name, "'");
  return is_negative ? -*number : *number;
}

sighandler_t default_handler(int signal) {
  if (signal == SIGPIPE) return disregard_signal;
  return is_among(raising_signals, signal) ? note_signal : SIG_DFL;
}

Value describe_handler(Context& cx, int signal, sighandler_t handler) {
  if (handler == SIG_IGN) return String::ascii(cx, "IGNORE");
  const bool is_default = handler == note_signal || signal == 0 || (signal == SIGCHLD && handler == SIG_DFL);
  return is_default ? String::ascii(cx, "DEFAULT") : handler == SIG_DFL ? String::ascii(cx, "SYSTEM_DEFAULT") : nil;
}

Value set_trap(Context& cx, Value /*self*/, int64_t number, Value command) {
  if (number < 0 || number >= NSIG) raise(cx, Builtin::ArgumentError, "invalid signal number (", number, ")");
  const auto signal = static_cast<int>(number);
  const std::string name = sigabbrev_np(signal) != nullptr ? std::string("SIG") + sigabbrev_np(signal) : "";
  if (is_among(reserved_signals, signal)) raise(cx, Builtin::ArgumentError, "can't trap reserved signal: ", name);
  const std::string_view word = command.is<String>() ? command.as<String>().view() : "a block";
  const bool is_default = word == "DEFAULT" || word == "SIG_DFL";
  const bool is_ignored = word.empty() || word == "IGNORE" || word == "SIG_IGN";
  const sighandler_t handler = is_default                       ? default_handler(signal)
                               : word == "SYSTEM_DEFAULT"       ? SIG_DFL
                               : is_ignored || command.is_nil() ? SIG_IGN
                                                                : note_signal;
  const sighandler_t previous = signal == 0 ? SIG_DFL : set_handler(cx, signal, handler);
  if (previous == SIG_ERR) raise_system_error(cx, errno, name);
  const std::optional<Value> old_command = std::exchange(cx.state<Traps>().commands[signal], command);
  if (is_default || is_ignored || word == "SYSTEM_DEFAULT") cx.state<Traps>().commands[signal].reset();
  return old_command ? *old_command : describe_handler(cx, signal, previous);
}

bool is_handled_here(int signal) {
  struct sigaction action{};
  return signal > 0 && sigaction(signal, nullptr, &action) == 0 && action.sa_handler == note_signal;
}

size_t send_signal(Context& cx, Value self, Value name, Value first, Arguments others) {
  const int signal = number_of_signal(cx, self, name, true);
  for (size_t i = 0; i <= others.size(); ++i) {
    const pid_t pid = to_int32(cx, i == 0 ? first : others[i - 1]);
    // The system might pick another thread, whose handler would run only after this call had returned.
    if (pid == getpid() && is_handled_here(signal)) {
      note_signal(signal);
      continue;
    }
    if (pid == getpid() || pid <= 0) flush_standard_streams(cx);
    if ((signal < 0 ? killpg(pid, -signal) : kill(pid, signal)) < 0) raise_system_error(cx, errno);
  }
  poll_interrupts(cx);
  return others.size() + 1;
}

sigset_t set_of(int signal) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  return signals;
}

constexpr MethodDefinition signal_functions[] = {method<name_of_signal>("signame")};
constexpr MethodDefinition process_functions[] = {method<send_signal>("kill")};
constexpr MethodDefinition primitives[] = {method<number_of_signal>("signal_number"), method<set_trap>("signal_trap")};

}  // namespace

void install_default_signal_handlers(Context& cx) {
  auto install = [&](int signal) {
    if (set_handler(cx, signal, default_handler(signal)) == SIG_IGN)
      set_handler(cx, signal, SIG_IGN);  // As under `nohup`.
  };
  std::ranges::for_each(raising_signals, install);
  install(SIGPIPE);
  install_crash_report();
}

void restore_signal_handlers(Context& cx) {
  for (int signal = 1; signal < NSIG; ++signal)
    if (const auto original = cx.state<Traps>().original_handlers[signal]) set_handler(cx, signal, *original);
  Thread* own = &main_thread(cx);
  mailbox.receiver.compare_exchange_strong(own, nullptr);
}

BrokenPipeGuard::BrokenPipeGuard() {
  if (running_engine->owns_process) return;
  const sigset_t signals = set_of(SIGPIPE);
  sigset_t former;
  pthread_sigmask(SIG_BLOCK, &signals, &former);
  has_blocked_ = sigismember(&former, SIGPIPE) == 0;
}

// A write that was cut short leaves the signal pending too, with no error to show for it.
BrokenPipeGuard::~BrokenPipeGuard() {
  if (!has_blocked_) return;
  const int error = errno;
  const sigset_t signals = set_of(SIGPIPE);
  const timespec no_time{};
  sigtimedwait(&signals, nullptr, &no_time);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  errno = error;
}

void reset_signals_after_fork(Context& cx) {
  if (mailbox.receiver != nullptr) mailbox.receiver = cx.thread;
  for (std::atomic<uint32_t>& count : mailbox.pending) count = 0;
}

bool is_running_trap(Context& cx) { return cx.thread == &main_thread(cx) && cx.state<Traps>().is_running; }

void run_exit_trap(Context& cx) {
  const ScopeExit forget([&] { cx.state<Traps>().commands[0].reset(); });
  run_trap(cx, 0);
}

void define_signals(Context& cx) {
  set_signal_dispatcher(cx, dispatch);
  define_module_functions(cx, define_module(cx, cx.builtin(Builtin::Object), "Signal"_sym), signal_functions);
  define_module_functions(cx, define_module(cx, cx.builtin(Builtin::Object), "Process"_sym), process_functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
