// Gives each input to one of targets/*.rb, which `--target=NAME` names. Whatever that lets out is a fault.
#include <carmine/carmine.h>

#include <cstdio>
#include <cstdlib>

namespace {

carmine::Engine& engine() {
  // It is confined because a Marshal dump can name any class, and never destroyed because libFuzzer ends with `exit`.
  static auto& only =
      *new carmine::Engine({.load_path = {CARMINE_FUZZ_FOLDER}, .installation = CARMINE_BUILD, .is_confined = true});
  return only;
}

template <typename T>
void check(const carmine::Result<T>& result) {
  if (result) return;
  std::fprintf(stderr, "%s\n", result.error().full_message().c_str());
  std::abort();
}

}  // namespace

// The leak checker does not see the collected heap, so it would report all that objects own. libFuzzer's limit on
// memory still catches a leak that repeats.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  // A few bytes may rightly ask for gigabytes. With memory this short, that has to end in a NoMemoryError.
  setenv("GC_MAXIMUM_HEAP_SIZE", "64M", 1);
  constexpr std::string_view option = "--target=";
  for (const std::string_view argument : std::vector(*arguments, *arguments + *count))
    if (argument.starts_with(option)) check(engine().require("targets/" + std::string(argument.substr(option.size()))));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  check(engine().call("fuzz", std::string_view(reinterpret_cast<const char*>(data), size)));
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
