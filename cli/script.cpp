#include "cli/script.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "cli/words.h"
#include "compiler/precompiled/files.h"

namespace carmine::cli {
namespace {

std::string search_for(const std::string& name, const std::string& installation) {
  if (name.starts_with('/') || name.starts_with("./") || name.starts_with("../")) return name;
  const std::string commands = installation + "/lib/carmine/bin";
  for (const auto& folders : {folders_in("RUBYPATH"), folders_in("PATH"), {commands}}) {
    for (const std::string_view folder : folders) {
      const std::filesystem::path path = std::filesystem::path(folder) / name;
      if (std::error_code ignored; is_regular_file(path, ignored)) return path;
    }
  }
  return name;
}

// The options on a `#!` line, or nothing if it does not start a Ruby.
std::optional<std::string_view> ruby_options_in(std::string_view line) {
  const size_t name =
      line.starts_with("#!") ? std::min(line.find("ruby"), line.find("carmine")) : std::string_view::npos;
  if (name == std::string_view::npos) return std::nullopt;
  return line.substr(std::min(line.find(" -", name), line.size()));
}

// As with -x, a script for another interpreter may hold Ruby further down.
void follow_shebang(Options& options, Script& script) {
  std::string_view rest = script.text;
  if (!options.skips_to_shebang && !rest.starts_with("#!")) return;
  for (; !rest.empty(); ++script.first_line) {
    script.start = script.text.size() - rest.size();
    if (const auto words = ruby_options_in(take_until(rest, "\n"))) return add_shebang_options(options, *words);
  }
  throw CommandError("no Ruby script found in input", "LoadError");
}

}  // namespace

std::string read_file(const std::string& path) {
  std::optional<std::string> text = path == "-" ? read_whole_file(STDIN_FILENO) : read_whole_file(path);
  if (!text) throw CommandError(std::strerror(errno) + (" -- " + path), "LoadError");
  return std::move(*text);
}

void open_script(Options& options) {
  Program& program = options.program;
  if (program.source) return;
  if (options.searches_path && program.path != "-") program.path = search_for(program.path, program.installation);
  follow_shebang(options, program.script.emplace(Script{read_file(program.path)}));
}

}  // namespace carmine::cli
