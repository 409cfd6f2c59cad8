#include "cli/options.h"

#include <algorithm>
#include <ranges>
#include <string_view>

namespace carmine::cli {
namespace {

class OptionParser {
 public:
  explicit OptionParser(std::span<char* const> words) : words_(words) {}

  Options parse() {
    while (!words_.empty() && words_[0][0] == '-' && words_[0][1] != 0) {
      const std::string_view word = take();
      if (word == "--") break;
      word.starts_with("--") ? parse_long(word) : parse_letters(word.substr(1));
    }
    if (options_.action == Action::CheckFiles || options_.action == Action::Precompile) {
      if (words_.empty() || options_.program.source)
        throw UsageError("--check and --precompile need one path or more, and no -e");
      options_.paths.assign(words_.begin(), words_.end());
      return options_;
    }
    Program& program = options_.program;
    if (options_.announces_version && !program.source && words_.empty()) options_.action = Action::PrintVersion;
    program.path = program.source ? "-e" : words_.empty() ? "-" : take();
    program.arguments.assign(words_.begin(), words_.end());
    return options_;
  }

 private:
  std::string_view take() {
    const std::string_view word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  [[noreturn]] static void refuse(const std::string& option) {
    throw UsageError("invalid option " + option + "  (-h will show valid options)");
  }

  void parse_long(std::string_view word) {
    static constexpr std::pair<std::string_view, Action> actions[] = {
        {"--version", Action::PrintVersion},       {"--help", Action::PrintHelp},
        {"--check", Action::CheckFiles},           {"--precompile", Action::Precompile},
        {"--dump=tokens", Action::DumpTokens},     {"--dump=ast", Action::DumpTree},
        {"--dump=insns", Action::DumpInstructions}};
    for (const auto& [name, action] : actions) {
      if (word != name) continue;
      options_.action = action;
      return;
    }
    if (word == "--parser-summary") {
      options_.program.prints_parser_summary = true;
    } else if (!switch_feature(word, "--enable", true) && !switch_feature(word, "--disable", false)) {
      refuse(std::string(word));
    }
  }

  // Takes `--enable-gems` and `--enable=gems` alike.
  bool switch_feature(std::string_view word, std::string_view prefix, bool enables) {
    if (!word.starts_with(prefix) || word.find_first_of("-=", prefix.size()) != prefix.size()) return false;
    std::string feature(word.substr(prefix.size() + 1));
    std::ranges::replace(feature, '_', '-');
    Program& program = options_.program;
    if (feature == "gems") program.uses_gems = enables;
    if (feature == "frozen-string-literal") program.frozen_string_literals = enables;
    return feature == "gems" || feature == "frozen-string-literal";
  }

  void parse_letters(std::string_view letters) {
    while (!letters.empty()) {
      const char letter = letters[0];
      letters.remove_prefix(1);
      if (letter == 'e' || letter == 'I' || letter == 'r') {
        if (letters.empty() && words_.empty())
          throw UsageError(letter == 'e' ? "no code specified for -e" : std::string("missing argument for -") + letter);
        return add_value(letter, letters.empty() ? take() : letters);
      }
      const bool has_level = letter == 'W' && !letters.empty() && letters[0] >= '0' && letters[0] <= '2';
      set_flag(letter, has_level ? letters[0] - '0' : 2);
      if (has_level) letters.remove_prefix(1);
    }
  }

  void add_value(char letter, std::string_view value) {
    Program& program = options_.program;
    if (letter == 'e') {
      program.source = program.source.value_or("").append(value).append("\n");
    } else if (letter == 'r') {
      program.required_features.emplace_back(value);
    } else {
      for (auto folder : std::views::split(value, ':')) program.load_path.emplace_back(folder.begin(), folder.end());
    }
  }

  void set_flag(char letter, int warning_level) {
    switch (letter) {
      case 'c': options_.action = Action::CheckSyntax; break;
      case 'h': options_.action = Action::PrintHelp; break;
      case 'v': options_.announces_version = true; [[fallthrough]];
      case 'w':
      case 'W': options_.program.warning_level = warning_level; break;
      default: refuse({'-', letter});
    }
  }

  std::span<char* const> words_;
  Options options_;
};

}  // namespace

const char* const usage = R"(Usage: carmine [options] [--] [file] [arguments]

  -e CODE          Run CODE instead of a file. Several are joined as lines.
  -I FOLDERS       Put FOLDERS, separated by colons, first in $LOAD_PATH.
  -r LIBRARY       Require LIBRARY before the program.
  -c               Check the syntax and exit.
  -w, -W0|1|2      Set the warning level. -w is 2, and the default is 1.
  -v               Print the version, then act as -w.
  --dump=tokens    Print the program's tokens and exit.
  --dump=ast       Print its syntax tree and exit.
  --dump=insns     Print its instructions, slots and catch tables and exit.
  --check FILE...  Check the syntax of each file and exit.
  --precompile PATH...
                   Write NAME.rbc beside each NAME.rb, for `require` to load.
  --parser-summary Print, at exit, how much was parsed and compiled.
  --enable=frozen-string-literal
                   Freeze string literals where no magic comment decides.
  --disable-gems   Never load RubyGems.
  --version        Print the version and exit.
  -h, --help       Print this and exit.
)";

Options parse_options(std::span<char* const> words) { return OptionParser(words).parse(); }

}  // namespace carmine::cli
