// Running another program, as the prelude's `Process::Command` describes it.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <climits>
#include <csignal>

#include "core/io/file/file.h"
#include "core/process/children.h"
#include "core/process/process.h"
#include "vm/classes/constants.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

struct Redirection {
  int target;
  int source;
  int copy = -1;
};

// All that the child needs, made ready beforehand: until it runs the program it shares this process's memory, and may
// make only system calls.
class Launch {
 public:
  Launch(Context& cx, Value command) : cx_(cx), command_(command) {
    path_ = field("path"_sym).as<String>().data();
    arguments_ = texts("arguments"_sym);
    script_arguments_ = {"sh", path_};
    script_arguments_.insert(script_arguments_.end(), arguments_.begin() + 1, arguments_.end());
    if (!field("environment"_sym).is_nil()) environment_ = texts("environment"_sym);
    if (const String* directory = field("directory"_sym).try_as<String>()) directory_ = directory->data();
    group_ = optional_integer(cx, field("process_group"_sym));
    terminal_ = optional_integer(cx, field("terminal"_sym));
    mask_ = optional_integer(cx, field("mask"_sym));
    user_id_ = optional_integer(cx, field("user_id"_sym));
    group_id_ = optional_integer(cx, field("group_id"_sym));
    closes_others_ = field("closes_others"_sym).is_truthy();
    redirections_ = pairs("redirections"_sym);
    aliases_ = pairs("aliases"_sym);
    for (const Redirection& redirection : redirections_) first_spare_ = std::max(first_spare_, redirection.target + 1);
    for (const Value limit : field("limits"_sym).as<Array>().elements()) {
      auto part = [&](size_t index) { return limit.as<Array>()[index]; };
      limits_.emplace_back(to_int32(cx, part(0)), rlimit{to_limit(cx, part(1)), to_limit(cx, part(2))});
    }
  }

  // Returns only if it failed.
  void replace_process() {
    if (!configure() || !redirect()) return;
    failed_on_ = directory_;
    if (directory_ != nullptr && chdir(directory_) < 0) return;
    failed_on_ = nullptr;
    char* const* environment = environment_.empty() ? environ : as_list(environment_);
    execve(path_, as_list(arguments_), environment);
    if (errno == ENOEXEC) execve("/bin/sh", as_list(script_arguments_), environment);
  }

  [[noreturn]] void raise_failure(int error) const {
    errno = error;
    raise_errno(cx_, {}, failed_on_ != nullptr ? String::create(cx_, failed_on_) : field("name"_sym));
  }

 private:
  using Texts = std::vector<const char*>;

  static char* const* as_list(const Texts& texts) { return const_cast<char* const*>(texts.data()); }
  Value field(Symbol name) const { return get_field(cx_, command_, name); }

  Texts texts(Symbol name) const {
    Texts list;
    for (const Value text : field(name).as<Array>().elements()) list.push_back(c_string(cx_, text.as<String>()));
    list.push_back(nullptr);
    return list;
  }

  std::vector<Redirection> pairs(Symbol name) const {
    std::vector<Redirection> list;
    field(name).as<Hash>().for_each([&](Value target, Value source) {
      list.push_back({to_int32(cx_, target), source.is_nil() ? -1 : to_int32(cx_, source)});
    });
    return list;
  }

  // The C library's `setuid` would signal the parent's threads.
  bool configure() const {
    if (terminal_ && (setsid() < 0 || ioctl(static_cast<int>(*terminal_), TIOCSCTTY, 0) < 0)) return false;
    if (group_ && setpgid(0, static_cast<pid_t>(*group_)) < 0) return false;
    for (const auto& [resource, limit] : limits_)
      if (setrlimit(resource, &limit) < 0) return false;
    if (mask_) umask(*mask_);
    return (!group_id_ || syscall(SYS_setgid, *group_id_) == 0) && (!user_id_ || syscall(SYS_setuid, *user_id_) == 0);
  }

  // Each source is first copied out of the way, since it may be another's target.
  bool redirect() {
    if (closes_others_ && close_range(STDERR_FILENO + 1, UINT_MAX, CLOSE_RANGE_CLOEXEC) < 0) return false;
    for (auto& [target, source, copy] : redirections_)
      if (source >= 0 && (copy = fcntl(source, F_DUPFD_CLOEXEC, first_spare_)) < 0) return false;
    for (const auto& [target, source, copy] : redirections_) {
      if (source < 0) close(target);
      if (source >= 0 && dup2(copy, target) < 0) return false;
    }
    for (const Redirection& alias : aliases_)
      if (dup2(alias.source, alias.target) < 0) return false;
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) set_nonblocking(standard, false);
    return true;
  }

  Context& cx_;
  Value command_;
  const char* path_ = nullptr;
  const char* directory_ = nullptr;
  const char* failed_on_ = nullptr;
  Texts arguments_;
  Texts script_arguments_;
  Texts environment_;
  std::vector<Redirection> redirections_;
  std::vector<Redirection> aliases_;  // Their sources are the child's own descriptors.
  std::vector<std::pair<int, rlimit>> limits_;
  std::optional<int64_t> group_;
  std::optional<int64_t> terminal_;
  std::optional<int64_t> mask_;
  std::optional<int64_t> user_id_;
  std::optional<int64_t> group_id_;
  int first_spare_ = STDERR_FILENO + 1;
  bool closes_others_ = false;
};

struct Child {
  Launch& launch;
  sigset_t signal_mask;
  int error;
};

// No handler of the parent's may run here, on the parent's memory.
int run_child(void* argument) {
  auto& child = *static_cast<Child*>(argument);
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_DFL &&
        (action.sa_handler != SIG_IGN || signal == SIGPIPE))
      std::signal(signal, SIG_DFL);
  }
  sigprocmask(SIG_SETMASK, &child.signal_mask, nullptr);
  child.launch.replace_process();
  child.error = errno;
  _exit(127);
}

// `posix_spawn` works the same way, but cannot set limits, a mask or identities.
pid_t spawn(Context& cx, Value /*self*/, Value command) {
  flush_standard_streams(cx);
  Launch launch(cx, command);
  Child child{launch, {}, 0};
  std::vector<char> stack(size_t{64} << 10);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &child.signal_mask);
  const pid_t pid = clone(run_child, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &child);
  const int error = pid < 0 ? errno : child.error;
  pthread_sigmask(SIG_SETMASK, &child.signal_mask, nullptr);
  if (error == 0) return pid;
  if (pid > 0) wait_for_child(cx, pid, 0);
  launch.raise_failure(error);
}

void exec(Context& cx, Value /*self*/, Value command) {
  flush_standard_streams(cx);
  Launch launch(cx, command);
  launch.replace_process();
  launch.raise_failure(errno);
}

// One of Process's private constants, for the methods of Kernel and IO.
Value helper(Context& cx, Value /*self*/, Symbol name) {
  return get_constant(cx, get_constant(cx, cx.builtin(Builtin::Object), "Process"_sym).as<Module>(), name);
}

constexpr MethodDefinition primitives[] = {method<helper>("process_helper"), method<spawn>("process_spawn"),
                                           method<exec>("process_exec")};

}  // namespace

void define_spawning(Context& cx) { define_primitives(cx, primitives); }

}  // namespace carmine
