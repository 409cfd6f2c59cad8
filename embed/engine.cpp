#include <carmine/carmine.h>

#include <csignal>
#include <cstdio>
#include <stdexcept>

#include "core/core.h"
#include "core/exception/exception.h"
#include "core/kernel/kernel.h"
#include "core/loading/loading.h"
#include "core/object_space/object_space.h"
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
  cx.verbose = program.warning_level == 0 ? nil : Value::boolean(program.warning_level > 1);
  if (program.warning_level > 1) call(cx, cx.builtin(Builtin::Warning), "[]="_sym, {"deprecated"_sym, true_value});
  auto& load_path = get_global(cx, "$LOAD_PATH"_sym).as<Array>();
  for (const std::string& folder : program.load_path) load_path.push(cx, expand_path(cx, String::create(cx, folder)));
  if (!program.installation.empty()) set_installation(cx, program.installation);
}

void open_data(Context& cx, String& path, uint32_t offset) {
  const Value file = call(cx, cx.builtin(Builtin::File), "new"_sym, {path});
  call(cx, file, "seek"_sym, {Value::fixnum(offset)});
  set_constant(cx, cx.builtin(Builtin::Object), "DATA"_sym, file);
}

void run_main(Context& cx, const Program& program) {
  describe_program(cx, program);
  String& path = String::create(cx, program.path);
  String& text = program.source ? String::create(cx, *program.source) : read_source(cx, path);
  for (const std::string& feature : program.required_features)
    call(cx, cx.main_object, "require"_sym, {String::create(cx, feature)});
  const bool is_file = !program.source && program.path != "-";
  const CompiledSource compiled =
      is_file ? compile_file(cx, path, text) : compile_source(cx, {text.view(), Encoding::Utf8, path});
  if (is_file && compiled.data_offset) open_data(cx, path, *compiled.data_offset);
  cx.main_unit = &compiled.unit;
  run_program(cx, compiled.unit);
}

// A plain signal ends the program silently, but an Interrupt says where it came.
bool is_silent(Context& cx, Value exception) {
  return is_kind_of(cx, exception, Builtin::SystemExit) ||
         &real_class_of(cx, exception) == &cx.builtin(Builtin::SignalException);
}

int exit_status(Context& cx, Value exception, const Program& program) {
  if (exception.is_nil()) return 0;
  const Value signal = get_field(cx, exception, "signo"_sym);
  if (program.owns_process && is_kind_of(cx, exception, Builtin::SignalException) && signal.is_fixnum()) {
    std::signal(static_cast<int>(signal.as_fixnum()), SIG_DFL);
    std::raise(static_cast<int>(signal.as_fixnum()));
  }
  if (!is_kind_of(cx, exception, Builtin::SystemExit)) return 1;
  const Value status = get_field(cx, exception, "status"_sym);
  return status.is_fixnum() ? static_cast<int>(status.as_fixnum()) : 0;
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

Engine::~Engine() { Context::destroy(state_->cx); }

void Engine::allow_other_threads() { heap::allow_threads(); }

int Engine::run(const Program& program) {
  Context& cx = state_->cx;
  const Value error = finishes(cx, [&] { run_main(cx, program); }) ? nil : cx.fiber->unwind.value;
  const Value later_error = run_exit_handlers(cx, error);
  end_other_threads(cx);
  run_finalizers(cx, true);
  if (!error.is_nil() && !is_silent(cx, error)) report_exception(cx, error);
  const bool flushed = finishes(cx, [&] { flush_open_streams(cx); });
  if (!flushed) report_exception(cx, cx.fiber->unwind.value);
  const int status = exit_status(cx, later_error.is_nil() ? error : later_error, program);
  return status == 0 && !flushed ? 1 : status;
}

}  // namespace carmine
