#include "cli/source_tools.h"

#include <sys/resource.h>

#include <cstdio>

#include "cli/output.h"
#include "cli/script.h"
#include "compiler/precompiled/files.h"
#include "embed/main_source.h"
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

int examine(Action action, const Program& program, const std::string& path, const Script& script) {
  SyntaxTree tree(std::string_view(script.text).substr(script.start),
                  {.first_line = script.first_line,
                   .stack_limit = stack_limit(),
                   .keeps_tokens = action == Action::DumpTokens,
                   .is_one_liner = program.source.has_value(),
                   .encoding = find_encoding(program.source_encoding).value_or(Encoding::Utf8),
                   .line_loop = line_loop_of(program)});
  const std::string compiled =
      tree.valid() && action == Action::DumpInstructions
          ? compile(tree, {.strings = literal_strings(program.frozen_string_literals), .stack_limit = stack_limit()})
          : "";
  if (action == Action::DumpTokens) print(dump_tokens(tree));
  if (!tree.valid()) return fail(tree.diagnostics.report(tree.source, path));
  print_warnings(tree, path, program.warning_level);
  if (action == Action::DumpTree) return print(dump(tree.body));
  return compiled.empty() ? 0 : print(disassemble(CompiledUnit::at(compiled.data()).program[0]));
}

}  // namespace

int examine_program(const Options& options) {
  const Program program = options.settled_program();
  const int status =
      examine(options.action, program, program.path, program.script.value_or(Script{program.source.value_or("")}));
  return status == 0 && options.action == Action::CheckSyntax ? print("Syntax OK\n") : status;
}

int check_files(const Options& options) {
  const Program program = options.settled_program();
  int status = 0;
  for (const std::string& path : options.paths) {
    try {
      status |= examine(options.action, program, path, {read_file(path)});
    } catch (const CommandError& error) {
      status = fail(error.what());
    }
  }
  return status == 0 ? print("Syntax OK\n") : status;
}

int precompile_paths(const Options& options) {
  const CompileOptions compile_options{.strings = literal_strings(options.settled_program().frozen_string_literals),
                                       .stack_limit = stack_limit()};
  int status = 0;
  for (const std::string& failure : precompile_files(options.paths, compile_options)) status = fail(failure);
  return status;
}

}  // namespace carmine::cli
