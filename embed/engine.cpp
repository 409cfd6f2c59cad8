#include <dlfcn.h>

#include <filesystem>

#include "core/io/stream.h"
#include "core/kernel/kernel.h"
#include "core/loading/sources.h"
#include "core/process/process.h"
#include "embed/preparation.h"
#include "embed/runtime.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/evaluation.h"
#include "vm/globals.h"
#include "vm/memory/cap.h"

namespace carmine {
namespace {

// For the `ensure` clauses of the threads that are left when an engine is destroyed.
constexpr std::chrono::seconds time_to_end_threads(1);

struct ScriptCode : NativeObject<ScriptCode> {
  Code* code = nullptr;
};

// The shared library is in `lib` of its installation. Linked statically, this code could be anywhere.
std::string own_installation() {
  Dl_info found{};
  dladdr(reinterpret_cast<void*>(&own_installation), &found);
  const std::filesystem::path file = found.dli_fname != nullptr ? found.dli_fname : "";
  if (!file.filename().native().starts_with("libcarmine.so")) return {};
  std::error_code ignored;
  return std::filesystem::canonical(file, ignored).parent_path().parent_path();
}

Program program_for(Engine::Options& options) {
  static const std::string usual_installation = own_installation();
  Program program{.path = "carmine", .load_path = std::move(options.load_path)};
  program.installation = options.installation.value_or(usual_installation);
  program.uses_gems = !options.is_confined;
  program.suggests_names = false;
  return program;
}

template <Engine::Output Runtime::* Output>
void send_output(Context& cx, std::string_view bytes) {
  Runtime& runtime = *cx.state<Runtime*>();
  runtime.leave([&] { (runtime.*Output)(bytes); });
}

void set_up(Runtime& runtime, Engine::Options& options) {
  Context& cx = runtime.cx;
  prepare_for(cx, program_for(options));
  runtime.output = std::move(options.output);
  runtime.error_output = std::move(options.error_output);
  if (runtime.output) cx.state<Streams>().standard_output->sink = send_output<&Runtime::output>;
  if (runtime.error_output) cx.state<Streams>().standard_error->sink = send_output<&Runtime::error_output>;
  if (options.is_confined) confine_to_load_path(cx);
  if (options.heap_cap) cx.heap_cap = &heap::make<heap::Cap>(*options.heap_cap);
}

// Nobody is left to hear of a failure.
void run_last_code(Runtime& runtime) {
  Context& cx = runtime.cx;
  auto attempt = [&](auto step) { return static_cast<bool>(Result<void>::of([&] { runtime.enter(step); })); };
  const bool has_exited = attempt([&] { run_exit_handlers(cx, nil); });
  if (living_threads(cx).size() > 1) {
    Watchdog patience(cx);
    patience.set(std::chrono::steady_clock::now() + time_to_end_threads);
    attempt([&] { await_other_threads(cx); });
  }
  // Past its deadline an engine runs no more Ruby, but its files are still flushed.
  if (has_exited && attempt([&] { finish_program(cx, nil); })) return;
  const Visit visit(cx);
  request_stop(cx, StopReason::Requested);
  await_other_threads(cx);
  finishes(cx, [&] { finish_program(cx, nil); });
}

void dismantle(Runtime& runtime) {
  runtime.watchdog.set(std::nullopt);
  runtime.cx.heap_cap = nullptr;
  {
    const Visit visit(runtime.cx);
    request_stop(runtime.cx, StopReason::Requested);
    await_other_threads(runtime.cx);
    runtime.unwind_abandoned_fibers();
  }
  runtime.engine = nullptr;
  runtime.possessions.release_all();
  runtime.forget_handles();
  runtime.lifetime.reset();
  if (--runtime.references == 0) delete &runtime;
}

Code& compile_script(Context& cx, std::string_view source, std::string_view file) {
  return top_level_code(cx, compile_source(cx, {source, Encoding::Utf8, String::create(cx, file)}).unit);
}

Value run_script(Context& cx, Code& code) { return run_body(cx, code, nullptr, cx.main_object, Env::DefinesPrivate); }

Global& global_called(Context& cx, std::string_view name) {
  if (name.size() < 2 || name[0] != '$') raise(cx, Builtin::NameError, "'", name, "' is not a global variable's name");
  return global_named(cx, intern(cx, name));
}

}  // namespace

Engine::Engine() : Engine(Options()) {}

Engine::Engine(Options options) {
  join_heap();
  Runtime& runtime = *new Runtime(options.is_confined);
  anchor_ = &runtime;
  runtime.engine = this;
  try {
    main_ = runtime.hold(runtime.cx.main_object);
    runtime.enter([&] { set_up(runtime, options); });
  } catch (...) {
    dismantle(runtime);
    throw;
  }
}

Engine::~Engine() {
  join_heap();
  run_last_code(Runtime::of(*this));
  dismantle(Runtime::of(*this));
}

Handle Engine::evaluate(std::string_view source, std::string_view file) {
  Runtime& runtime = Runtime::of(*this);
  return runtime.produce([&] { return run_script(runtime.cx, compile_script(runtime.cx, source, file)); });
}

Result<CompiledScript> Engine::compile(std::string_view source, std::string_view file) {
  Runtime& runtime = Runtime::of(*this);
  Context& cx = runtime.cx;
  return Result<CompiledScript>::of([&] {
    return CompiledScript(runtime.produce([&] {
      auto& script = create_object<ScriptCode>(cx, cx.builtin(Builtin::Object));
      script.code = &compile_script(cx, source, file);
      return Value(script);
    }));
  });
}

Handle CompiledScript::execute() const {
  Runtime& runtime = Runtime::of(code_);
  return runtime.produce([&] { return run_script(runtime.cx, *runtime.value_of(code_).as<ScriptCode>().code); });
}

Result<bool> Engine::require(std::string_view feature) { return call<bool>("require", feature); }

void Engine::provide(std::string_view path, std::string_view source) {
  Runtime& runtime = Runtime::of(*this);
  runtime.enter([&] { provide_source(runtime.cx, path, source); });
}

Handle Engine::read_constant(std::string_view path) {
  Runtime& runtime = Runtime::of(*this);
  return runtime.produce([&] {
    const auto [owner, name] = resolve_path(runtime.cx, path);
    return get_constant(runtime.cx, owner, name);
  });
}

void Engine::write_constant(std::string_view path, const Handle& value) {
  Runtime& runtime = Runtime::of(*this);
  const Value given = runtime.value_of(value);
  runtime.enter([&] {
    const auto [owner, name] = resolve_path(runtime.cx, path);
    carmine::set_constant(runtime.cx, owner, name, given);
  });
}

Handle Engine::read_global(std::string_view name) {
  Runtime& runtime = Runtime::of(*this);
  return runtime.produce([&] { return global_called(runtime.cx, name).get(runtime.cx); });
}

void Engine::write_global(std::string_view name, const Handle& value) {
  Runtime& runtime = Runtime::of(*this);
  const Value given = runtime.value_of(value);
  runtime.enter([&] { global_called(runtime.cx, name).set(runtime.cx, given); });
}

Handle Engine::symbol(std::string_view name) {
  Runtime& runtime = Runtime::of(*this);
  return runtime.produce([&] { return Value(intern(runtime.cx, name)); });
}

Handle Engine::exception_of(const Error& error) { return Runtime::of(*this).exception_of(error); }

Handle Engine::define_module(std::string_view path) {
  Runtime& runtime = Runtime::of(*this);
  Context& cx = runtime.cx;
  return runtime.produce([&] {
    const auto [owner, name] = resolve_path(cx, path);
    if (owner.constants.get(name) == nullptr)
      carmine::set_constant(cx, owner, name, create_module(cx, cx.builtin(Builtin::Module)));
    const Value module = get_constant(cx, owner, name);
    if (!module.is<Module>() || module.as<Module>().is_class()) raise(cx, Builtin::TypeError, path, " is not a module");
    return module;
  });
}

void Engine::interrupt() {
  Context& cx = Runtime::of(*this).cx;
  cx.is_interrupted_by_host = true;
  main_thread(cx).request_attention(cx);
}

void Engine::stop() { request_stop(Runtime::of(*this).cx, StopReason::Requested); }

void Engine::set_deadline(std::chrono::steady_clock::duration from_now) {
  constexpr std::chrono::years as_good_as_never(100);
  Runtime::of(*this).watchdog.set(std::chrono::steady_clock::now() +
                                  std::min<decltype(from_now)>(from_now, as_good_as_never));
}

void Engine::clear_deadline() { Runtime::of(*this).watchdog.set(std::nullopt); }

void Engine::collect_garbage() {
  join_heap();
  heap::collect();
  Runtime::of(*this).possessions.release_unreachable();
}

}  // namespace carmine
