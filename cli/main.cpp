#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "cli/options.h"
#include "compiler/compile.h"
#include "compiler/iseq.h"
#include "frontend/parse.h"
#include "support/version.h"

namespace carmine::cli {
namespace {

int print(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0 ? 0 : 1;
}

int fail(const std::string& message) {
  std::fprintf(stderr, "carmine: %s\n", message.c_str());
  return 1;
}

std::optional<std::string> read_program(const Program& program) {
  if (program.source) return program.source;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(program.path == "-" ? stdin : std::fopen(program.path.c_str(), "rb"),
                                                   std::fclose);
  if (file == nullptr) return std::nullopt;
  std::string text;
  char chunk[BUFSIZ];
  while (const size_t count = std::fread(chunk, 1, sizeof chunk, file.get())) text.append(chunk, count);
  return std::ferror(file.get()) == 0 ? std::optional(text) : std::nullopt;
}

// The actions that need no engine.
int examine(const Options& options) {
  const std::optional<std::string> text = read_program(options.program);
  if (!text) return fail(std::strerror(errno) + (" -- " + options.program.path) + " (LoadError)");
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  const uintptr_t stack_limit =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - std::min<rlim_t>(stack.rlim_cur, rlim_t{64} << 20) / 2;
  SyntaxTree tree(*text, {.stack_limit = stack_limit, .keeps_tokens = options.action == Action::DumpTokens});
  const std::string compiled = tree.valid() ? compile(tree, {.stack_limit = stack_limit}) : "";
  if (options.action == Action::DumpTokens) print(dump_tokens(tree));
  if (!tree.valid()) return fail(tree.diagnostics.report(tree.source, options.program.path));
  switch (options.action) {
    case Action::DumpTree: return print(dump(tree.body));
    case Action::DumpInstructions: return print(disassemble(CompiledUnit::at(compiled.data()).program[0]));
    default: return print(options.action == Action::CheckSyntax ? "Syntax OK\n" : "");
  }
}

int act(Options options) {
  if (options.action == Action::PrintHelp) return print(usage);
  if (options.action == Action::PrintVersion || options.announces_version)
    print(std::string(version::description) + "\n");
  if (options.action == Action::PrintVersion) return 0;
  if (options.action != Action::Run) return examine(options);
  std::error_code ignored;
  options.program.installation = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
  options.program.owns_process = true;
  return Engine().run(options.program);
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
