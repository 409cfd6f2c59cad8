#include <carmine/carmine.h>

#include <cstdio>
#include <stdexcept>

#include "core/core.h"
#include "core/exception/exception.h"
#include "core/loading/loading.h"
#include "core/process/process.h"
#include "core/process/signals.h"
#include "stdlib/extensions.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/globals.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

Value set_program_name(Context& cx, Symbol /*name*/, Value name) { return to_str(cx, name).duplicate(cx); }

void describe_program(Context& cx, const Program& program) {
  Module& object = cx.builtin(Builtin::Object);
  auto& arguments = get_constant(cx, object, "ARGV"_sym).as<Array>();
  for (const std::string& argument : program.arguments) arguments.push(cx, String::create(cx, argument));
  define_global(cx, "$0"_sym, String::create(cx, program.path), set_program_name);
  alias_global(cx, "$PROGRAM_NAME"_sym, "$0"_sym);
  set_field(cx, get_constant(cx, object, "Process"_sym), "argv0"_sym, String::create(cx, program.path).frozen_copy(cx));
  cx.frozen_string_literals = program.frozen_string_literals;
  cx.verbose = program.warning_level == 0 ? nil : Value::boolean(program.warning_level > 1);
  if (program.warning_level > 1) call(cx, cx.builtin(Builtin::Warning), "[]="_sym, {"deprecated"_sym, true_value});
  auto& load_path = get_global(cx, "$LOAD_PATH"_sym).as<Array>();
  for (const std::string& folder : program.load_path) load_path.push(cx, expand_path(cx, String::create(cx, folder)));
  if (!program.installation.empty()) set_installation(cx, program.installation, program.uses_gems);
}

void open_data(Context& cx, String& path, uint32_t offset) {
  const Value file = call(cx, cx.builtin(Builtin::File), "new"_sym, {path});
  call(cx, file, "seek"_sym, {Value::fixnum(offset)});
  set_constant(cx, cx.builtin(Builtin::Object), "DATA"_sym, file);
}

void run_main(Context& cx, const Program& program) {
  if (program.owns_process) install_default_signal_handlers(cx);
  describe_program(cx, program);
  String& path = String::create(cx, program.path);
  const std::string text = program.source ? *program.source : read_source(cx, path);
  for (const std::string& feature : program.required_features)
    call(cx, cx.main_object, "require"_sym, {String::create(cx, feature)});
  const bool is_file = !program.source && program.path != "-";
  const CompiledSource compiled =
      is_file ? compile_file(cx, path, text) : compile_source(cx, {text, Encoding::Utf8, path});
  if (is_file && compiled.data_offset) open_data(cx, path, *compiled.data_offset);
  cx.main_unit = &compiled.unit;
  run_program(cx, compiled.unit);
}

}  // namespace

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

int Engine::run(const Program& program) {
  Context& cx = state_->cx;
  const Value error = finishes(cx, [&] { run_main(cx, program); }) ? nil : cx.fiber->unwind.value;
  const int status = finish_program(cx, error, program.owns_process);
  if (program.prints_parser_summary) std::fputs(summarize_compilation(cx).c_str(), stderr);
  return status;
}

}  // namespace carmine
