#include "cli/source_tools.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "compiler/precompiled/files.h"
#include "frontend/parse.h"

namespace carmine::cli {
namespace {

uintptr_t stack_limit() {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
         std::min<rlim_t>(stack.rlim_cur, rlim_t{64} << 20) / 4 * 3;
}

void print_warnings(const SyntaxTree& tree, const std::string& path, int level) {
  for (const LineWarning& warning : warnings_of(tree))
    if (level >= (warning.is_verbose ? 2 : 1))
      std::fprintf(stderr, "%s:%d: warning: %s\n", path.c_str(), warning.line, std::string(warning.message).c_str());
}

int examine(const Options& options, const std::string& path) {
  const Program& program = options.program;
  const std::optional<std::string> text = program.source ? program.source
                                          : path == "-"  ? read_whole_file(STDIN_FILENO)
                                                         : read_whole_file(path);
  if (!text) return fail(std::strerror(errno) + (" -- " + path) + " (LoadError)");
  SyntaxTree tree(*text, {.stack_limit = stack_limit(),
                          .keeps_tokens = options.action == Action::DumpTokens,
                          .is_one_liner = program.source.has_value()});
  const std::string compiled =
      tree.valid() && options.action == Action::DumpInstructions
          ? compile(tree, {.strings = literal_strings(program.frozen_string_literals), .stack_limit = stack_limit()})
          : "";
  if (options.action == Action::DumpTokens) print(dump_tokens(tree));
  if (!tree.valid()) return fail(tree.diagnostics.report(tree.source, path));
  print_warnings(tree, path, program.warning_level);
  if (options.action == Action::DumpTree) return print(dump(tree.body));
  return compiled.empty() ? 0 : print(disassemble(CompiledUnit::at(compiled.data()).program[0]));
}

}  // namespace

int print(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0 ? 0 : 1;
}

int fail(std::string_view message) {
  const std::string line = "carmine: " + std::string(message) + (message.ends_with('\n') ? "" : "\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
  return 1;
}

int examine_program(const Options& options) {
  const int status = examine(options, options.program.path);
  return status == 0 && options.action == Action::CheckSyntax ? print("Syntax OK\n") : status;
}

int check_files(const Options& options) {
  int status = 0;
  for (const std::string& path : options.paths) status |= examine(options, path);
  return status == 0 ? print("Syntax OK\n") : status;
}

int precompile_paths(const Options& options) {
  const CompileOptions compile_options{.strings = literal_strings(options.program.frozen_string_literals),
                                       .stack_limit = stack_limit()};
  int status = 0;
  for (const std::string& failure : precompile_files(options.paths, compile_options)) status = fail(failure);
  return status;
}

}  // namespace carmine::cli
