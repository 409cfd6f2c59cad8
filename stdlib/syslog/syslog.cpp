#include "stdlib/syslog/syslog.h"

#include <syslog.h>

#include "core/io/file/file.h"

namespace carmine {
namespace {

// clang-format off
#define X(name) {Symbol::built_in(#name), name},
constexpr NamedNumber options[] = {
  X(LOG_PID) X(LOG_CONS) X(LOG_ODELAY) X(LOG_NDELAY) X(LOG_NOWAIT) X(LOG_PERROR)
};
constexpr NamedNumber facilities[] = {
  X(LOG_AUTH) X(LOG_AUTHPRIV) X(LOG_CRON) X(LOG_DAEMON) X(LOG_FTP) X(LOG_KERN) X(LOG_LPR) X(LOG_MAIL) X(LOG_NEWS)
  X(LOG_SYSLOG) X(LOG_USER) X(LOG_UUCP) X(LOG_LOCAL0) X(LOG_LOCAL1) X(LOG_LOCAL2) X(LOG_LOCAL3) X(LOG_LOCAL4)
  X(LOG_LOCAL5) X(LOG_LOCAL6) X(LOG_LOCAL7)
};
constexpr NamedNumber levels[] = {
  X(LOG_EMERG) X(LOG_ALERT) X(LOG_CRIT) X(LOG_ERR) X(LOG_WARNING) X(LOG_NOTICE) X(LOG_INFO) X(LOG_DEBUG)
};
#undef X
// clang-format on

// The C library keeps the pointer for the whole process, so the name must outlive this engine.
void open_log(Context& cx, Value /*self*/, String& name, int64_t flags, int64_t facility) {
  static char kept_name[256];
  const char* text = c_string(cx, name);
  closelog();
  std::strncpy(kept_name, text, sizeof kept_name - 1);
  openlog(kept_name, static_cast<int>(flags), static_cast<int>(facility));
}

void close_log(Context& /*cx*/, Value /*self*/) { closelog(); }
// Zero changes nothing. Gives the mask as it was.
int set_mask(Context& cx, Value /*self*/, Value mask) { return setlogmask(to_int32(cx, mask)); }

void write_message(Context& cx, Value /*self*/, Value priority, String& message) {
  while_others_run(
      cx, [level = to_int32(cx, priority), text = message.duplicate(cx).data()] { syslog(level, "%s", text); });
}

constexpr MethodDefinition primitives[] = {method<open_log>("syslog_open"), method<close_log>("syslog_close"),
                                           method<set_mask>("syslog_set_mask"), method<write_message>("syslog_write")};

}  // namespace

void define_syslog(Context& cx) {
  Module& module = define_module(cx, cx.builtin(Builtin::Object), "Syslog"_sym);
  define_numbers(cx, define_module(cx, module, "Option"_sym), options);
  define_numbers(cx, define_module(cx, module, "Facility"_sym), facilities);
  define_numbers(cx, define_module(cx, module, "Level"_sym), levels);
  define_primitives(cx, primitives);
}

}  // namespace carmine
