#include <filesystem>

#include "cli/options.h"
#include "cli/source_tools.h"
#include "support/version.h"

namespace carmine::cli {
namespace {

int run(Program program) {
  std::error_code ignored;
  program.installation = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  program.owns_process = true;
  return Engine().run(program);
}

int act(Options options) {
  if (options.action == Action::PrintHelp) return print(usage);
  if (options.action == Action::PrintVersion || options.announces_version)
    print(std::string(version::description) + "\n");
  switch (options.action) {
    case Action::Run: return run(std::move(options.program));
    case Action::PrintVersion: return 0;
    case Action::CheckFiles: return check_files(options);
    case Action::Precompile: return precompile_paths(options);
    default: return examine_program(options);
  }
}

}  // namespace
}  // namespace carmine::cli

int main(int count, char** arguments) {
  try {
    return carmine::cli::act(carmine::cli::parse_options({arguments + 1, arguments + count}));
  } catch (const std::exception& error) {
    return carmine::cli::fail(error.what() + std::string(" (RuntimeError)"));
  }
}
