#include <carmine/carmine.h>

#include <csignal>
#include <stdexcept>

#include <fstream>
#include <sstream>
#include "core/core.h"
#include "core/exception/exception.h"
#include "core/kernel/kernel.h"
#include "stdlib/extensions.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/evaluation.h"
#include "vm/globals.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"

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

Engine::~Engine() { Context::destroy(state_->cx); }

void Engine::allow_other_threads() { heap::allow_threads(); }

int Engine::run(const Program& program) {
  Context& cx = state_->cx;
  const std::string text =
      program.source ? *program.source : (std::ostringstream() << std::ifstream(program.path).rdbuf()).str();
  Array& arguments = Array::create(cx);
  for (const std::string& argument : program.arguments) arguments.push(cx, String::create(cx, argument));
  set_constant(cx, cx.builtin(Builtin::Object), "ARGV"_sym, arguments);
  const bool finished = finishes(cx, [&] {
    run_program(cx,
                *(cx.main_unit = &compile_source(cx, {text, Encoding::Utf8, String::create(cx, program.path)}).unit));
  });
  const Value error = finished ? nil : cx.fiber->unwind.value;
  run_exit_handlers(cx, error);
  end_other_threads(cx);
  flush_open_streams(cx);
  if (!finished) report_exception(cx, error);
  return finished ? 0 : 1;
}

}  // namespace carmine
