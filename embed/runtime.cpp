#include "embed/runtime.h"

#include <stdexcept>

#include "core/exception/exception.h"
#include "core/io/stream.h"
#include "core/kernel/kernel.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

struct FibersInHost {
  IdentityMap<int64_t> activations;
};

Error error_of_kind(Error::Kind kind, const std::string& message, int exit_status = 1) {
  return Error({.kind = kind, .message = message, .full_message = message + "\n", .exit_status = exit_status});
}

Error error_for(StopReason reason, int exit_status) {
  switch (reason) {
    case StopReason::Deadline: return error_of_kind(Error::Kind::Deadline, "the deadline has passed");
    case StopReason::HeapCap: return error_of_kind(Error::Kind::HeapCap, "the heap cap was reached");
    case StopReason::Exit: return error_of_kind(Error::Kind::Exit, "exit!", exit_status);
    default: return error_of_kind(Error::Kind::Stopped, "the engine was stopped");
  }
}

// These are a program's methods, and may raise.
void add_texts(Context& cx, Value exception, Error::Details& details) {
  details.message = stringify(cx, call(cx, exception, "message"_sym)).view();
  if (const Array* lines = call(cx, exception, "backtrace"_sym).try_as<Array>())
    for (size_t i = 0; i < lines->size(); ++i) details.backtrace.emplace_back(stringify(cx, (*lines)[i]).view());
  Hash& options = Hash::create(cx);
  options.set(cx, "highlight"_sym, false_value);
  const Value keywords = options;
  details.full_message = stringify(cx, call(cx, exception, "full_message"_sym, {&keywords, 1, true})).view();
}

template <typename Standard>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Standard*>(&error) != nullptr;
}

Builtin class_for(const std::exception& error) {
  if (is_a<std::invalid_argument>(error) || is_a<std::domain_error>(error) || is_a<std::length_error>(error))
    return Builtin::ArgumentError;
  if (is_a<std::out_of_range>(error)) return Builtin::IndexError;
  if (is_a<std::range_error>(error) || is_a<std::overflow_error>(error)) return Builtin::RangeError;
  return is_a<std::bad_alloc>(error) ? Builtin::NoMemoryError : Builtin::RuntimeError;
}

}  // namespace

Error::Error(Details details) : details_(std::make_shared<const Details>(std::move(details))) {}

Error::Error(std::string class_name, std::string message)
    : Error({.class_name = class_name, .message = message, .full_message = message + " (" + class_name + ")\n"}) {}

void throw_misuse(const std::string& message) { throw error_of_kind(Error::Kind::Misuse, message); }

Runtime::Runtime(bool is_confined)
    : lifetime(std::in_place, false, is_confined), cx(lifetime->cx), watchdog(cx), possessions(cx) {
  cx.state<Runtime*>() = this;
  standard_output = cx.state<Streams>().standard_output;
}

void Runtime::refuse(const Handle& foreign) {
  foreign.engine();
  throw_misuse("the handle belongs to another engine");
}

void Runtime::enter_from_host(void (*body)(void*), void* argument) {
  join_heap();
  // A request that came while nothing ran was too late for its call.
  if (cx.stop_reason != StopReason::None) cx.stop_reason = StopReason::None;
  if (cx.is_interrupted_by_host) cx.is_interrupted_by_host = false;
  if (watchdog.has_barked()) throw error_for(StopReason::Deadline, 0);
  {
    const Visit visit(cx);
    const bool has_finished = run_protected(cx, body, argument);
    if (!has_finished || cx.stop_reason != StopReason::None || !standard_output->output.empty() || passing_)
      finish_visit(has_finished);
    activation_ = nullptr;
  }
  possessions.release_unreachable();
}

void Runtime::finish_visit(bool has_finished) {
  const ScopeExit idle([&] {
    activation_ = nullptr;
    passing_.reset();
  });
  std::optional<Error> error;
  if (!has_finished) error = failure();
  if (!finishes(cx, [&] { standard_output->flush(cx); }) && !error) error = failure();
  if (cx.stop_reason != StopReason::None) {
    error = failure();
    await_other_threads(cx);
  }
  if (error) throw Error(*error);
}

// Other fibers and threads may run the host's code meanwhile.
void Runtime::enter_again(void (*body)(void*), void* argument) {
  join_heap();
  HostActivation& own = *activation_;
  const ScopeExit restore([&] { activation_ = &own; });
  const Visit visit(cx);
  if (run_protected(cx, body, argument)) return;
  if (!cx.fiber->unwind.is_exception) own.jump = cx.fiber->unwind;
  throw failure();
}

void Runtime::count_activation(int change) {
  IdentityMap<int64_t>& counts = cx.state<FibersInHost>().activations;
  if ((counts[*cx.fiber] += change) == 0) counts.erase(*cx.fiber);
}

void Runtime::unwind_abandoned_fibers() {
  for (const auto& [key, count] : cx.state<FibersInHost>().activations.pairs()) {
    auto& fiber = key.as<Fiber>();
    if (fiber.state != Fiber::State::Suspended) continue;
    fiber.thread = cx.thread;
    fiber.resumer = cx.fiber;
    fiber.unwind = {};
    fiber.must_unwind = true;
    switch_to_fiber(cx, fiber);
    cx.fiber->must_unwind = false;
  }
  activation_ = nullptr;
}

Error Runtime::failure() {
  std::optional<Error> error;
  if (cx.stop_reason == StopReason::None && cx.fiber->unwind.is_exception) error = describe(cx.fiber->unwind.value);
  if (cx.stop_reason != StopReason::None) return error_for(cx.stop_reason, cx.stop_status);
  return error ? *error : error_of_kind(Error::Kind::Jump, "a jump is leaving this call");
}

Error Runtime::describe(Value exception) {
  if (passing_ && !passing_->backtrace().empty() && exception_of(*passing_).word() == exception.bits())
    return *passing_;
  Error::Details details;
  finishes(cx, [&] {
    details.class_name = details.message = details.full_message = display_name(cx, real_class_of(cx, exception)).view();
    if (is_kind_of(cx, exception, Builtin::SystemExit)) {
      const Value status = get_field(cx, exception, "status"_sym);
      details.kind = Error::Kind::Exit;
      details.exit_status = status.is_fixnum() ? static_cast<int>(status.as_fixnum()) : 0;
    }
    add_texts(cx, exception, details);
  });
  Error error(std::move(details));
  if (raised_.size() == raised_.capacity()) {
    std::erase_if(raised_, [](const Raised& each) { return each.error.expired(); });
    raised_.reserve(2 * raised_.size());
  }
  raised_.push_back({error.details(), hold(exception)});
  return error;
}

Handle Runtime::exception_of(const Error& error) const {
  const auto found = std::find_if(raised_.rbegin(), raised_.rend(),
                                  [&](const Raised& each) { return each.error.lock() == error.details(); });
  return found != raised_.rend() ? found->exception : Handle();
}

void Runtime::forget_handles() {
  classes.clear();
  raised_.clear();
  output = error_output = nullptr;
}

void Runtime::unwind_from_host(const HostActivation& ended, const std::exception_ptr& thrown) {
  if (!ended.jump) raise(cx, exception_for(thrown));
  cx.fiber->unwind = *ended.jump;
  throw Unwinding{};
}

Value Runtime::exception_for(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    passing_ = error;
  } catch (const std::exception& error) {
    return make_error(cx, class_for(error), error.what());
  } catch (...) {
    return make_error(cx, Builtin::RuntimeError, "a C++ exception of an unknown type");
  }
  const Error error = *passing_;
  if (const Handle original = exception_of(error); !original.is_nil()) return value_of(original);
  if (error.kind() != Error::Kind::Exception) return make_error(cx, Builtin::RuntimeError, error.message());
  const auto [owner, name] = resolve_path(cx, error.class_name());
  return exception_to_raise(cx, {get_constant(cx, owner, name), String::create(cx, error.message())});
}

std::pair<Module&, Symbol> resolve_path(Context& cx, std::string_view path) {
  Module* owner = &cx.builtin(Builtin::Object);
  for (size_t end = 0; true; path.remove_prefix(end + 2)) {
    end = path.find("::");
    const std::string_view name = path.substr(0, end);
    if (name.empty() || !is_constant_name(name)) raise(cx, Builtin::NameError, "wrong constant name ", name);
    if (end == std::string_view::npos) return {*owner, intern(cx, name)};
    owner = get_constant(cx, *owner, intern(cx, name)).try_as<Module>();
    if (owner == nullptr) raise(cx, Builtin::TypeError, name, " is not a class/module");
  }
}

}  // namespace carmine
