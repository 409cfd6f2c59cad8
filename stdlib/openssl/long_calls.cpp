#include "stdlib/openssl/long_calls.h"

#include "core/thread/interrupts.h"
#include "stdlib/openssl/openssl.h"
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

Secret make_secret(std::string bytes) {
  return {new std::string(std::move(bytes)), [](std::string* secret) {
            OPENSSL_cleanse(secret->data(), secret->size());
            delete secret;
          }};
}

Secret copy_of_text(Context& cx, Value value) {
  const String& text = to_str(cx, value);
  return make_secret({text.data(), static_cast<size_t>(size_of(cx, text))});
}

}  // namespace carmine::openssl
