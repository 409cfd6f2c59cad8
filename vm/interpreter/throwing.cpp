// The C++ unwinder interprets tables for every frame, twice, which makes an exception from a built-in method three
// times as slow as CRuby's. But `longjmp` does as well where no frame has a destructor or a `catch`, and the return
// addresses on the stack tell which frames those are. So the unwinder is asked once for each path, and its answer is
// kept.
#include "vm/interpreter/throwing.h"

#include <unwind.h>

#include <algorithm>
#include <csetjmp>
#include <stdexcept>

#include "compiler/precompiled/streams.h"
#include "support/scope_exit.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {

struct Catcher {
  std::jmp_buf place;
};

namespace {

// The frames from a throw to the first that has any clean-up code.
struct Path {
  struct Step {
    ptrdiff_t distance;  // From the thrower's frame to where the return address lies.
    uintptr_t address;
  };

  // A function's frame has one size, so each address that matches vouches for the place of the next.
  bool is_taken_from(const uintptr_t* thrower) const {
    return length > 0 &&
           std::all_of(steps, steps + length, [&](Step step) { return thrower[step.distance] == step.address; });
  }

  Step steps[14];
  size_t length;
  bool ends_at_catcher;
};

struct KnownPaths {
  Path paths[32];
  size_t count;
};

struct Survey {
  const uintptr_t* thrower;
  Path path;
};

// Whether the call that the frame is making has anywhere to go if it throws. Its function's table, which the C++ ABI
// lays out, has a start, a length, a landing pad and an action for each range of calls. One of another form says yes.
bool has_clean_up(_Unwind_Context* frame) {
  constexpr uint8_t omitted = 0xff;
  constexpr uint8_t variable_length = 0x01;
  const auto* table = static_cast<const char*>(_Unwind_GetLanguageSpecificData(frame));
  if (table == nullptr) return false;
  ByteReader header({table + 2, UINT32_MAX});  // NOLINT(bugprone-string-constructor): the table says where it ends.
  uint32_t types = 0;
  uint32_t encoding = 0;
  std::string_view ranges;
  if (static_cast<uint8_t>(table[0]) != omitted) return true;
  if (static_cast<uint8_t>(table[1]) != omitted) header.numbers(types);
  header.numbers(encoding);
  if (encoding != variable_length) return true;
  header.text(ranges);
  const uintptr_t call = _Unwind_GetIP(frame) - 1 - _Unwind_GetRegionStart(frame);
  for (ByteReader reader(ranges); !reader.rest().empty();) {
    uint32_t start = 0;
    uint32_t length = 0;
    uint32_t landing_pad = 0;
    uint32_t action = 0;
    reader.numbers(start, length, landing_pad, action);
    if (call - start < length) return landing_pad != 0;
  }
  return true;
}

_Unwind_Reason_Code add_step(_Unwind_Context* frame, void* argument) {
  auto& [thrower, path] = *static_cast<Survey*>(argument);
  const uintptr_t* slot = reinterpret_cast<const uintptr_t*>(_Unwind_GetCFA(frame)) - 1;
  if (slot <= thrower) return _URC_NO_REASON;
  if (*slot != _Unwind_GetIP(frame) || path.length == std::size(path.steps)) return _URC_END_OF_STACK;
  path.steps[path.length++] = {slot - thrower, *slot};
  path.ends_at_catcher = _Unwind_GetRegionStart(frame) == reinterpret_cast<uintptr_t>(&run_protected);
  return has_clean_up(frame) ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool is_clear_to_catcher(KnownPaths& known, const uintptr_t* thrower) {
  for (const Path& path : std::span(known.paths).first(std::min(known.count, std::size(known.paths))))
    if (path.is_taken_from(thrower)) return path.ends_at_catcher;
  Survey survey{thrower, {}};
  _Unwind_Backtrace(add_step, &survey);
  known.paths[known.count++ % std::size(known.paths)] = survey.path;
  return survey.path.ends_at_catcher;
}

}  // namespace

[[gnu::noinline]] void throw_unwinding(Context& cx) {
  if (is_clear_to_catcher(cx.state<KnownPaths>(), static_cast<const uintptr_t*>(__builtin_frame_address(0))))
    _longjmp(cx.fiber->catcher->place, 1);
  throw Unwinding{};
}

[[gnu::noinline]] bool run_protected(Context& cx, void (*body)(void*), void* argument) {
  Catcher catcher;
  const ScopeExit restore(
      [&fiber = *cx.fiber, outer = std::exchange(cx.fiber->catcher, &catcher)] { fiber.catcher = outer; });
  if (_setjmp(catcher.place) != 0) return false;
  try {
    body(argument);
    return true;
  } catch (const Unwinding&) {
    return false;
  } catch (const std::bad_alloc&) {
    heap::collect();
  } catch (const std::length_error&) {  // NOLINT(bugprone-empty-catch): a size that no memory could hold.
  }
  prepare_to_raise(cx, make_error(cx, Builtin::NoMemoryError, "failed to allocate memory"));
  return false;
}

}  // namespace carmine
