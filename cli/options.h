#pragma once

#include <carmine/carmine.h>

#include <span>
#include <stdexcept>

namespace carmine::cli {

enum class Action : uint8_t {
  Run,
  PrintVersion,
  PrintHelp,
  CheckSyntax,
  CheckFiles,
  Precompile,
  DumpTokens,
  DumpTree,
  DumpInstructions
};

struct Options {
  Action action = Action::Run;
  bool announces_version = false;
  Program program;
  std::vector<std::string> paths;  // To check or precompile.
};

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `words` are the arguments after the executable's name. Throws UsageError.
Options parse_options(std::span<char* const> words);

extern const char* const usage;

}  // namespace carmine::cli
