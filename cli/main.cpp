#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <filesystem>

#include "cli/options.h"
#include "cli/output.h"
#include "cli/script.h"
#include "cli/source_tools.h"
#include "support/version.h"

namespace carmine::cli {
namespace {

// The next file to be opened would otherwise take a closed one's number, and get the output.
void fill_standard_descriptors() {
  pollfd descriptors[] = {{STDIN_FILENO}, {STDOUT_FILENO}, {STDERR_FILENO}};
  poll(descriptors, std::size(descriptors), 0);
  for (const pollfd& each : descriptors)
    if ((each.revents & POLLNVAL) != 0) open("/dev/null", O_RDWR);
}

std::string installation() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

int run(Program program) {
  program.owns_process = true;
  return execute(program);
}

int print_line(std::string_view text) { return print(std::string(text) + "\n"); }

int act(Options options) {
  if (options.action == Action::PrintHelp) return print(usage);
  if (options.action == Action::PrintVersion) return print_line(version::description);
  if (options.announces_version) print_line(version::description);
  options.program.installation = installation();
  switch (options.action) {
    case Action::PrintCopyright: return print_line(version::copyright);
    case Action::CheckFiles: return check_files(options);
    case Action::Precompile: return precompile_paths(options);
    default: open_script(options);
  }
  return options.action == Action::Run ? run(options.settled_program()) : examine_program(options);
}

}  // namespace
}  // namespace carmine::cli

// The process ends without freeing what its objects own, a request for too much memory raises, our `new` is `malloc`,
// and the collector would not scan a fake stack.
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:allocator_may_return_null=1:alloc_dealloc_mismatch=0:detect_stack_use_after_return=0";
}

int main(int count, char** arguments) {
  carmine::cli::fill_standard_descriptors();
  try {
    return carmine::cli::act(carmine::cli::parse_options({arguments + 1, arguments + count}));
  } catch (const carmine::cli::CommandError& error) {
    return carmine::cli::fail(error.what());
  } catch (const std::exception& error) {
    return carmine::cli::fail(error.what() + std::string(" (RuntimeError)"));
  }
}
