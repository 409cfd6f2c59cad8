#include "core/regexp/matchers/matcher.h"

#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/concurrency/thread.h"
#include "vm/errors.h"

namespace carmine {

void Watchdog::check() {
  check_interrupts(cx_);
  if (timeout_ == 0) return;
  const auto now = std::chrono::steady_clock::now();
  if (!start_) start_ = now;
  if (std::chrono::duration<double>(now - *start_).count() < timeout_) return;
  raise(cx_, call(cx_, get_constant(cx_, cx_.builtin(Builtin::Regexp), "TimeoutError"_sym), "new"_sym,
                  {String::ascii(cx_, "regexp match timeout")}));
}

}  // namespace carmine
