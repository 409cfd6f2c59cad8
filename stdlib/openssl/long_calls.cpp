#include "stdlib/openssl/long_calls.h"

#include <openssl/err.h>

#include <memory>

#include "core/thread/interrupts.h"
#include "support/scope_exit.h"

namespace carmine::openssl {
namespace {

struct Progress {
  std::atomic<bool> is_abandoned = false;
  int result = 0;
  uint64_t error = 0;
};

}  // namespace

int run_long_call(Context& cx, bool is_brief, LongCall call) {
  if (is_brief) return call(false);
  const auto progress = std::make_shared<Progress>();
  const ScopeExit abandon([&] { progress->is_abandoned = true; });
  run_aside(cx, [progress, call = std::move(call)] {
    progress->result = call(progress->is_abandoned);
    progress->error = ERR_peek_last_error();
  });
  if (progress->error != 0) ERR_raise(ERR_GET_LIB(progress->error), ERR_GET_REASON(progress->error));
  return progress->result;
}

}  // namespace carmine::openssl
