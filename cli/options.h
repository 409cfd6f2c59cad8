#pragma once

#include <carmine/program.h>

#include <cstdint>
#include <span>
#include <stdexcept>

namespace carmine::cli {

enum class Action : uint8_t {
  Run,
  PrintVersion,
  PrintCopyright,
  PrintHelp,
  CheckSyntax,
  CheckFiles,
  Precompile,
  DumpTokens,
  DumpTree,
  DumpInstructions
};

struct Options {
  // With the features and the warning level worked into it.
  Program settled_program() const;

  Action action = Action::Run;
  bool announces_version = false;
  bool needs_named_program = false;  // After --verbose, standard input is not taken for one.
  bool searches_path = false;        // -S
  bool skips_to_shebang = false;     // -x
  std::optional<int> warning_level;
  std::map<std::string_view, bool> features;  // Those that --enable or --disable has named.
  Program program;
  std::vector<std::string> paths;  // To check or precompile.
};

// Ends the command before any Ruby runs. It is reported as an exception of the class `kind` would be.
struct CommandError : std::runtime_error {
  explicit CommandError(const std::string& message, const std::string& kind = "RuntimeError")
      : std::runtime_error(message + " (" + kind + ")") {}
};

// `words` are the arguments after the executable's name. RUBYOPT and RUBYLIB add to them, and -C takes effect at once.
Options parse_options(std::span<char* const> words);

// Those of a `#!` line, from its first option on. They override what `options` has.
void add_shebang_options(Options& options, std::string_view line);

}  // namespace carmine::cli
