#include <carmine/carmine.h>

#include <stdexcept>

#include "core/core.h"
#include "core/exception/exception.h"
#include "core/process/signals.h"
#include "embed/running.h"
#include "stdlib/extensions.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {

struct Engine::State {
  heap::ThreadScope thread_scope;
  Context& cx = Context::create();
};

Engine::Engine() : state_(std::make_unique<State>()) {
  Context& cx = state_->cx;
  register_extensions(cx);
  if (finishes(cx, [&] { boot_core(cx); })) return;
  report_exception(cx, cx.fiber->unwind.value);
  throw std::runtime_error("the core could not be set up");
}

Engine::~Engine() {
  restore_signal_handlers(state_->cx);
  Context::destroy(state_->cx);
}

void Engine::allow_other_threads() { heap::allow_threads(); }

int Engine::run(const Program& program) { return run_whole_program(state_->cx, program); }

}  // namespace carmine
