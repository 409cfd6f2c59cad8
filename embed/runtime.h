#pragma once

#include <carmine/classes.h>

#include <typeindex>
#include <unordered_map>

#include "embed/lifetime.h"
#include "embed/possessions.h"
#include "embed/watchdog.h"
#include "vm/concurrency/visit.h"
#include "vm/interpreter/unwinding.h"

// What lies behind an Engine, and the two crossings between the host's code and Ruby.
namespace carmine {

struct IO;

struct HostClass {
  Handle klass;
  const std::type_info* type;
  const HostClass* base;
  void* (*to_base)(void*);
};

// One run of the host's code that Ruby began.
struct HostActivation {
  std::optional<Unwind> jump;  // That is waiting for it to end.
};

struct Runtime : detail::Anchor {
  static Runtime& of(const Engine& engine) { return static_cast<Runtime&>(engine.anchor()); }
  static Runtime& of(const Handle& handle) { return of(handle.engine()); }

  explicit Runtime(bool is_confined);

  Handle hold(Value value) { return {*this, value.bits()}; }
  // Throws unless it is this engine's.
  Value value_of(const Handle& handle) const {
    if (handle.anchor() != this && handle.anchor() != nullptr) [[unlikely]]
      refuse(handle);
    return Value::from_bits(handle.word());
  }

  // Runs `body`, which may use the engine, and throws an Error if it does not finish.
  template <typename Body>
  void enter(Body body) {
    enter([](void* argument) { (*static_cast<Body*>(argument))(); }, &body);
  }
  void enter(void (*body)(void*), void* argument) {
    activation_ == nullptr ? enter_from_host(body, argument) : enter_again(body, argument);
  }

  // Likewise, for a `body` that returns a Value.
  template <typename Body>
  Handle produce(Body body) {
    Value result;
    enter([&] { result = body(); });
    return hold(result);
  }

  // As `produce`, for a `body` that only allocates, and so cannot unwind unless there is a heap cap.
  template <typename Body>
  Handle allocate(Body body) {
    if (cx.heap_cap != nullptr || (running_engine != nullptr && running_engine != &cx)) return produce(body);
    join_heap();
    return hold(body());
  }

  // Runs the host's code from Ruby, and turns what it throws into unwinding.
  template <typename Body>
  void leave(Body body) {
    HostActivation own;
    HostActivation* const outer = std::exchange(activation_, &own);
    const bool is_in_fiber = cx.fiber != cx.thread->root_fiber;
    if (is_in_fiber) count_activation(1);
    std::exception_ptr thrown;
    try {
      body();
    } catch (...) {
      thrown = std::current_exception();
    }
    activation_ = outer;
    if (is_in_fiber) count_activation(-1);
    if (own.jump || thrown) [[unlikely]]
      unwind_from_host(own, thrown);
  }

  // Those that were left suspended in the host's code, so that its destructors run. The engine has to be stopping.
  void unwind_abandoned_fibers();

  Handle exception_of(const Error& error) const;
  // Those that it holds itself, or it would never lose its last.
  void forget_handles();

  std::optional<Lifetime> lifetime;  // It ends with the Engine.
  Context& cx;
  Watchdog watchdog;
  Possessions possessions;
  std::unordered_map<std::type_index, HostClass> classes;
  Engine::Output output;
  Engine::Output error_output;
  IO* standard_output = nullptr;
  std::array<Symbol, 32>& recent_names = cx.state<std::array<Symbol, 32>>();
  detail::Word* free_root = nullptr;  // Each holds the address of the next.

 private:
  struct Raised {
    std::weak_ptr<const Error::Details> error;
    Handle exception;
  };

  [[noreturn]] static void refuse(const Handle& foreign);
  [[noreturn]] void unwind_from_host(const HostActivation& ended, const std::exception_ptr& thrown);
  Value exception_for(const std::exception_ptr& thrown);
  void enter_from_host(void (*body)(void*), void* argument);
  void enter_again(void (*body)(void*), void* argument);
  void finish_visit(bool has_finished);
  void count_activation(int change);
  Error failure();
  Error describe(Value exception);

  HostActivation* activation_ = nullptr;  // While the host's code runs, its own. Null unless Ruby called it.
  std::vector<Raised> raised_;            // For the Errors that are still about.
  std::optional<Error> passing_;          // The last that the host threw back, which needs no describing again.
};

[[noreturn]] void throw_misuse(const std::string& message);
// Of "Outer::Name": the module and the name in it.
std::pair<Module&, Symbol> resolve_path(Context& cx, std::string_view path);

}  // namespace carmine
