#include "stdlib/etc/etc.h"

#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/io/file/file.h"
#include "core/string/encodings.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

Module& etc_module(Context& cx) { return define_module(cx, cx.builtin(Builtin::Object), "Etc"_sym); }
String& text(Context& cx, const char* bytes) {
  return external_string(cx, bytes != nullptr ? bytes : "", locale_encoding(cx));
}

Value to_struct(Context& cx, const passwd* user) {
  if (user == nullptr) return nil;
  return call(
      cx, get_constant(cx, etc_module(cx), "Passwd"_sym), "new"_sym,
      {text(cx, user->pw_name), text(cx, user->pw_passwd), Value::fixnum(user->pw_uid), Value::fixnum(user->pw_gid),
       text(cx, user->pw_gecos), text(cx, user->pw_dir), text(cx, user->pw_shell)});
}

Value to_struct(Context& cx, const group* entry) {
  if (entry == nullptr) return nil;
  Array& members = Array::create(cx);
  for (char** member = entry->gr_mem; *member != nullptr; ++member) members.push(cx, text(cx, *member));
  return call(cx, get_constant(cx, etc_module(cx), "Group"_sym), "new"_sym,
              {text(cx, entry->gr_name), text(cx, entry->gr_passwd), Value::fixnum(entry->gr_gid), members});
}

template <typename Entry>
Value found(Context& cx, const Entry* entry, const Piece& key) {
  if (entry == nullptr)
    raise(cx, Builtin::ArgumentError, "can't find ", std::is_same_v<Entry, passwd> ? "user" : "group", " for ", key);
  return to_struct(cx, entry);
}

template <auto Find>
Value by_name(Context& cx, Value /*self*/, String& name) {
  return found(cx, Find(c_string(cx, name)), name);
}

template <auto Find, auto Own>
Value by_id(Context& cx, Value /*self*/, std::optional<int64_t> given) {
  const int64_t id = given.value_or(Own());
  return found(cx, Find(id), id);
}

template <auto Next>
Value next_entry(Context& cx, Value /*self*/) {
  return to_struct(cx, Next());
}

template <auto Reset>
void reset(Context& /*cx*/, Value /*self*/) {
  Reset();
}

String* login_name(Context& cx, Value /*self*/) {
  const char* name = getlogin();
  if (name == nullptr) name = getenv("USER");
  return name != nullptr ? &text(cx, name) : nullptr;
}

Hash& system_names(Context& cx, Value /*self*/) {
  utsname names{};
  uname(&names);
  Hash& result = Hash::create(cx);
  for (const auto& [key, value] : {std::pair{"sysname"_sym, &names.sysname[0]},
                                   {"nodename"_sym, names.nodename},
                                   {"release"_sym, names.release},
                                   {"version"_sym, names.version},
                                   {"machine"_sym, names.machine}})
    result.set(cx, key, text(cx, value));
  return result;
}

int64_t processor_count(Context& /*cx*/, Value /*self*/) {
  cpu_set_t allowed;  // It is too small on a machine with more than 1024.
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

// Without an error, -1 means that there is no limit.
template <typename Query>
Value limit(Context& cx, std::string_view function, Query query) {
  errno = 0;
  const int64_t value = query();
  if (value == -1 && errno != 0) raise_system_error(cx, errno, function);
  return value == -1 ? nil : make_integer(cx, value);
}

Value system_limit(Context& cx, Value /*self*/, Value name) {
  return limit(cx, "sysconf", [key = to_int32(cx, name)] { return sysconf(key); });
}

Value file_limit(Context& cx, IO& self, Value name) {
  return limit(cx, "fpathconf", [key = to_int32(cx, name), descriptor = self.opened(cx).descriptor] {
    return fpathconf(descriptor, key);
  });
}

String* system_text(Context& cx, Value /*self*/, Value name) {
  const int key = to_int32(cx, name);
  const Value last = limit(cx, "confstr", [&] { return static_cast<int64_t>(confstr(key, nullptr, 0)) - 1; });
  if (last.is_nil()) return nullptr;
  std::string bytes(last.as_fixnum() + 1, '\0');
  confstr(key, bytes.data(), bytes.size());
  return &text(cx, bytes.c_str());
}

constexpr MethodDefinition functions[] = {
    method<by_name<getpwnam>>("getpwnam"),
    method<by_name<getgrnam>>("getgrnam"),
    method<by_id<getpwuid, getuid>>("getpwuid"),
    method<by_id<getgrgid, getgid>>("getgrgid"),
    method<next_entry<getpwent>>("getpwent"),
    method<next_entry<getgrent>>("getgrent"),
    method<reset<setpwent>>("setpwent"),
    method<reset<setgrent>>("setgrent"),
    method<reset<endpwent>>("endpwent"),
    method<reset<endgrent>>("endgrent"),
    method<login_name>("getlogin"),
    method<system_names>("uname"),
    method<processor_count>("nprocessors"),
    method<system_limit>("sysconf"),
    method<system_text>("confstr"),
};

constexpr MethodDefinition stream_methods[] = {method<file_limit>("pathconf")};

// clang-format off
constexpr NamedNumber constants[] = {
#define X(name) {Symbol::built_in(#name), _##name},
  X(CS_GNU_LIBC_VERSION) X(CS_GNU_LIBPTHREAD_VERSION) X(CS_PATH) X(CS_POSIX_V6_ILP32_OFF32_CFLAGS)
  X(CS_POSIX_V6_ILP32_OFF32_LDFLAGS) X(CS_POSIX_V6_ILP32_OFF32_LIBS) X(CS_POSIX_V6_ILP32_OFFBIG_CFLAGS)
  X(CS_POSIX_V6_ILP32_OFFBIG_LDFLAGS) X(CS_POSIX_V6_ILP32_OFFBIG_LIBS) X(CS_POSIX_V6_LP64_OFF64_CFLAGS)
  X(CS_POSIX_V6_LP64_OFF64_LDFLAGS) X(CS_POSIX_V6_LP64_OFF64_LIBS) X(CS_POSIX_V6_LPBIG_OFFBIG_CFLAGS)
  X(CS_POSIX_V6_LPBIG_OFFBIG_LDFLAGS) X(CS_POSIX_V6_LPBIG_OFFBIG_LIBS) X(CS_POSIX_V6_WIDTH_RESTRICTED_ENVS)
  X(CS_POSIX_V7_ILP32_OFF32_CFLAGS) X(CS_POSIX_V7_ILP32_OFF32_LDFLAGS) X(CS_POSIX_V7_ILP32_OFF32_LIBS)
  X(CS_POSIX_V7_ILP32_OFFBIG_CFLAGS) X(CS_POSIX_V7_ILP32_OFFBIG_LDFLAGS) X(CS_POSIX_V7_ILP32_OFFBIG_LIBS)
  X(CS_POSIX_V7_LP64_OFF64_CFLAGS) X(CS_POSIX_V7_LP64_OFF64_LDFLAGS) X(CS_POSIX_V7_LP64_OFF64_LIBS)
  X(CS_POSIX_V7_LPBIG_OFFBIG_CFLAGS) X(CS_POSIX_V7_LPBIG_OFFBIG_LDFLAGS) X(CS_POSIX_V7_LPBIG_OFFBIG_LIBS)
  X(CS_POSIX_V7_WIDTH_RESTRICTED_ENVS) X(CS_V6_ENV) X(CS_V7_ENV) X(PC_2_SYMLINKS) X(PC_ALLOC_SIZE_MIN) X(PC_ASYNC_IO)
  X(PC_CHOWN_RESTRICTED) X(PC_FILESIZEBITS) X(PC_LINK_MAX) X(PC_MAX_CANON) X(PC_MAX_INPUT) X(PC_NAME_MAX) X(PC_NO_TRUNC)
  X(PC_PATH_MAX) X(PC_PIPE_BUF) X(PC_PRIO_IO) X(PC_REC_INCR_XFER_SIZE) X(PC_REC_MAX_XFER_SIZE) X(PC_REC_MIN_XFER_SIZE)
  X(PC_REC_XFER_ALIGN) X(PC_SYMLINK_MAX) X(PC_SYNC_IO) X(PC_VDISABLE) X(SC_2_CHAR_TERM) X(SC_2_C_BIND) X(SC_2_C_DEV)
  X(SC_2_FORT_DEV) X(SC_2_FORT_RUN) X(SC_2_LOCALEDEF) X(SC_2_PBS) X(SC_2_PBS_ACCOUNTING) X(SC_2_PBS_CHECKPOINT)
  X(SC_2_PBS_LOCATE) X(SC_2_PBS_MESSAGE) X(SC_2_PBS_TRACK) X(SC_2_SW_DEV) X(SC_2_UPE) X(SC_2_VERSION)
  X(SC_ADVISORY_INFO) X(SC_AIO_LISTIO_MAX) X(SC_AIO_MAX) X(SC_AIO_PRIO_DELTA_MAX) X(SC_ARG_MAX) X(SC_ASYNCHRONOUS_IO)
  X(SC_ATEXIT_MAX) X(SC_AVPHYS_PAGES) X(SC_BARRIERS) X(SC_BC_BASE_MAX) X(SC_BC_DIM_MAX) X(SC_BC_SCALE_MAX)
  X(SC_BC_STRING_MAX) X(SC_CHILD_MAX) X(SC_CLK_TCK) X(SC_CLOCK_SELECTION) X(SC_COLL_WEIGHTS_MAX) X(SC_CPUTIME)
  X(SC_DELAYTIMER_MAX) X(SC_EXPR_NEST_MAX) X(SC_FSYNC) X(SC_GETGR_R_SIZE_MAX) X(SC_GETPW_R_SIZE_MAX) X(SC_HOST_NAME_MAX)
  X(SC_IOV_MAX) X(SC_IPV6) X(SC_JOB_CONTROL) X(SC_LINE_MAX) X(SC_LOGIN_NAME_MAX) X(SC_MAPPED_FILES) X(SC_MEMLOCK)
  X(SC_MEMLOCK_RANGE) X(SC_MEMORY_PROTECTION) X(SC_MESSAGE_PASSING) X(SC_MONOTONIC_CLOCK) X(SC_MQ_OPEN_MAX)
  X(SC_MQ_PRIO_MAX) X(SC_NGROUPS_MAX) X(SC_NPROCESSORS_CONF) X(SC_NPROCESSORS_ONLN) X(SC_OPEN_MAX) X(SC_PAGESIZE)
  X(SC_PAGE_SIZE) X(SC_PHYS_PAGES) X(SC_PRIORITIZED_IO) X(SC_PRIORITY_SCHEDULING) X(SC_RAW_SOCKETS)
  X(SC_READER_WRITER_LOCKS) X(SC_REALTIME_SIGNALS) X(SC_REGEXP) X(SC_RE_DUP_MAX) X(SC_RTSIG_MAX) X(SC_SAVED_IDS)
  X(SC_SEMAPHORES) X(SC_SEM_NSEMS_MAX) X(SC_SEM_VALUE_MAX) X(SC_SHARED_MEMORY_OBJECTS) X(SC_SHELL) X(SC_SIGQUEUE_MAX)
  X(SC_SPAWN) X(SC_SPIN_LOCKS) X(SC_SPORADIC_SERVER) X(SC_SS_REPL_MAX) X(SC_STREAM_MAX) X(SC_SYMLOOP_MAX)
  X(SC_SYNCHRONIZED_IO) X(SC_THREADS) X(SC_THREAD_ATTR_STACKADDR) X(SC_THREAD_ATTR_STACKSIZE) X(SC_THREAD_CPUTIME)
  X(SC_THREAD_DESTRUCTOR_ITERATIONS) X(SC_THREAD_KEYS_MAX) X(SC_THREAD_PRIORITY_SCHEDULING) X(SC_THREAD_PRIO_INHERIT)
  X(SC_THREAD_PRIO_PROTECT) X(SC_THREAD_PROCESS_SHARED) X(SC_THREAD_ROBUST_PRIO_INHERIT)
  X(SC_THREAD_ROBUST_PRIO_PROTECT) X(SC_THREAD_SAFE_FUNCTIONS) X(SC_THREAD_SPORADIC_SERVER) X(SC_THREAD_STACK_MIN)
  X(SC_THREAD_THREADS_MAX) X(SC_TIMEOUTS) X(SC_TIMERS) X(SC_TIMER_MAX) X(SC_TRACE) X(SC_TRACE_EVENT_FILTER)
  X(SC_TRACE_EVENT_NAME_MAX) X(SC_TRACE_INHERIT) X(SC_TRACE_LOG) X(SC_TRACE_NAME_MAX) X(SC_TRACE_SYS_MAX)
  X(SC_TRACE_USER_EVENT_MAX) X(SC_TTY_NAME_MAX) X(SC_TYPED_MEMORY_OBJECTS) X(SC_TZNAME_MAX) X(SC_V6_ILP32_OFF32)
  X(SC_V6_ILP32_OFFBIG) X(SC_V6_LP64_OFF64) X(SC_V6_LPBIG_OFFBIG) X(SC_V7_ILP32_OFF32) X(SC_V7_ILP32_OFFBIG)
  X(SC_V7_LP64_OFF64) X(SC_V7_LPBIG_OFFBIG) X(SC_VERSION) X(SC_XOPEN_CRYPT) X(SC_XOPEN_ENH_I18N) X(SC_XOPEN_REALTIME)
  X(SC_XOPEN_REALTIME_THREADS) X(SC_XOPEN_SHM) X(SC_XOPEN_STREAMS) X(SC_XOPEN_UNIX) X(SC_XOPEN_VERSION)
#undef X
};
// clang-format on

}  // namespace

void define_etc(Context& cx) {
  define_module_functions(cx, etc_module(cx), functions);
  define_numbers(cx, etc_module(cx), constants);
  define_methods(cx, Builtin::IO, stream_methods);
}

}  // namespace carmine
