#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace carmine {

// A program's file, already read.
struct Script {
  std::string text;
  size_t start = 0;  // Of the Ruby in it, which is on `first_line`.
  int first_line = 1;
};

// What `ruby` takes from its command line.
struct Program {
  std::string path;                   // "-" reads standard input.
  std::optional<std::string> source;  // Run instead of the file at `path`.
  std::vector<std::string> arguments;
  std::vector<std::string> load_path;
  std::vector<std::string> required_features;
  std::string installation;  // The folder that holds `lib/ruby`. Without one there is only the core.
  bool uses_gems = true;
  std::optional<bool> frozen_string_literals;
  bool prints_parser_summary = false;  // To standard error, at the end.
  int warning_level = 1;
  bool owns_process = false;  // It handles the process's signals, and may end by one.

  std::optional<Script> script;           // Spares reading the file at `path`.
  std::vector<std::string> library_path;  // Follows `load_path`, and is not made absolute.
  bool suggests_names = true;             // With did_you_mean, which needs `uses_gems`.
  bool highlights_errors = true;          // Underlines the failing call, which needs `uses_gems` too.
  bool takes_switches = false;            // Leading arguments such as `-name=value` become global variables.
  bool debugs = false;
  bool notes_literal_origins = false;  // Errors then say where a frozen string was made.
  std::map<std::string, bool> warning_categories;
  std::optional<int> backtrace_limit;

  // Empty for the defaults.
  std::string external_encoding;
  std::string internal_encoding;
  std::string source_encoding;

  bool loops_over_lines = false;                       // -n
  bool prints_lines = false;                           // -p
  bool splits_lines = false;                           // -a
  bool chomps_lines = false;                           // -l
  std::optional<std::string> record_separator = "\n";  // `$/`
  std::optional<std::string> output_separator;         // `$\`
  std::string field_separator;                         // The source of a Regexp for `$;`, or empty.
  std::optional<std::string> backup_suffix;            // With one, even if empty, ARGF edits in place.
};

// Runs the program and its exit handlers in an engine of its own, reports what nothing rescued, and returns the exit
// status.
int execute(const Program& program);

}  // namespace carmine
