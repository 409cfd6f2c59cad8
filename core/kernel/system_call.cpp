#include <unistd.h>

#include <array>
#include <cerrno>

#include "core/kernel/kernel.h"
#include "vm/binding.h"
#include "vm/concurrency/thread.h"

namespace carmine {
namespace {

constexpr size_t most_arguments = 6;

// A String is passed as the address of its bytes, which the system may write to unless it is frozen.
int64_t to_word(Context& cx, Value argument) {
  String* buffer = try_to_str(cx, argument);
  if (buffer == nullptr) return to_int64(cx, argument);
  return reinterpret_cast<int64_t>(buffer->is_frozen() ? buffer->data() : buffer->mutable_data(cx));
}

int64_t system_call(Context& cx, Value /*self*/, Arguments arguments) {
  if (arguments.empty()) raise(cx, Builtin::ArgumentError, "too few arguments for syscall");
  if (arguments.size() > most_arguments + 1) raise(cx, Builtin::ArgumentError, "too many arguments for syscall");
  std::array<int64_t, most_arguments + 1> words{to_int64(cx, arguments[0])};
  for (size_t i = 1; i < arguments.size(); ++i) words[i] = to_word(cx, arguments[i]);
  int64_t result = 0;
  without_lock(cx, [&] { result = std::apply([](auto... each) { return syscall(each...); }, words); });
  if (result == -1) raise_system_error(cx, errno, "syscall");
  return result;
}

constexpr MethodDefinition functions[] = {method<system_call>("syscall")};

}  // namespace

void define_system_call(Context& cx) { define_module_functions(cx, Builtin::Kernel, functions); }

}  // namespace carmine
