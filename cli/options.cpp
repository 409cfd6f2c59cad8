#include "cli/options.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "cli/output.h"
#include "cli/words.h"
#include "support/ascii.h"

namespace carmine::cli {
namespace {

enum class Origin : uint8_t { CommandLine, Environment, Shebang };

constexpr std::string_view feature_names[] = {"gems",    "error-highlight",       "did-you-mean", "syntax-suggest",
                                              "rubyopt", "frozen-string-literal", "jit",          "yjit",
                                              "zjit"};

// A control character would break the one line that names an option.
std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char c : text) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    shown += c < ' ' || c == 0x7F ? std::string{'\\', 'x', digits[c / 16], digits[c % 16]}
                                  : std::string(1, static_cast<char>(c));
  }
  return shown;
}

class OptionParser {
 public:
  OptionParser(Options& options, Origin origin, std::span<const std::string_view> words)
      : options_(options), program_(options.program), origin_(origin), words_(words) {}

  // Returns the words after the options. In RUBYOPT every word is one, with or without its dash.
  std::span<const std::string_view> parse() {
    const bool has_only_options = origin_ == Origin::Environment;
    while (!words_.empty() && (has_only_options || (words_[0].starts_with('-') && words_[0] != "-"))) {
      rest_ = take_word();
      if (rest_ == "--" && !has_only_options) break;
      if (rest_ == "--") continue;
      take('-');
      take('-') ? parse_long(without_return(rest_)) : parse_letters();
    }
    return words_;
  }

 private:
  // The system hands on the end of a `#!` line that was saved with CRLF.
  static std::string_view without_return(std::string_view word) {
    return word.substr(0, word.size() - (word.ends_with('\r') ? 1 : 0));
  }

  std::string_view take_word() {
    const std::string_view word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  bool take(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_rest() { return std::exchange(rest_, {}); }

  std::optional<int> take_octal(size_t most_digits) {
    int number = 0;
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + std::min(most_digits, rest_.size()), number, 8);
    if (error != std::errc() || number < 0) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  // What is left of this word, or else the next one.
  std::string_view take_value() {
    if (!rest_.empty()) return take_rest();
    if (words_.empty())
      throw CommandError(name_ == "-e" ? "no code specified for -e" : "missing argument for " + name_);
    return take_word();
  }

  [[noreturn]] void refuse() const {
    throw CommandError("invalid option " + printable(name_) + "  (-h will show valid options)");
  }

  // RUBYOPT reaches every Ruby that is started, so it cannot say what one of them is to do.
  void refuse_in_environment() const {
    if (origin_ == Origin::Environment) throw CommandError("invalid switch in RUBYOPT: " + printable(name_));
  }

  void parse_letters() {
    while (!without_return(rest_).empty()) {
      const char letter = rest_[0];
      take(letter);
      name_ = {'-', letter};
      if ((letter & 0x80) != 0) name_ += take_rest();  // So as not to name a part of a character.
      if (!parse_setting(letter)) parse_instruction(letter);
    }
  }

  bool parse_setting(char letter) {
    switch (letter) {
      case 'd': debug(); break;
      case 'E': set_encodings(take_value()); break;
      case 'I':
        for (const std::string_view folder : split(take_value(), ":")) program_.load_path.emplace_back(folder);
        break;
      case 'K': parse_encoding_letter(); break;
      case 'r': program_.required_features.emplace_back(take_value()); break;
      case 'U': set_encoding(program_.internal_encoding, "internal", "UTF-8"); break;
      case 'v': options_.announces_version = true; [[fallthrough]];
      case 'w': set_warning_level(2); break;
      case 'W': take(':') ? switch_warnings(take_rest()) : set_warning_level(take_octal(1).value_or(2)); break;
      default: return false;
    }
    return true;
  }

  void parse_instruction(char letter) {
    refuse_in_environment();
    switch (letter) {
      case '0': parse_record_separator(); break;
      case 'a': program_.splits_lines = true; break;
      case 'c': options_.action = Action::CheckSyntax; break;
      case 'C':
      case 'X': change_folder(take_value()); break;
      case 'e': add_source(take_value()); break;
      case 'F': program_.field_separator = take_rest(); break;
      case 'h': options_.action = Action::PrintHelp; break;
      case 'i': program_.backup_suffix = take_rest(); break;
      case 'l':
        program_.chomps_lines = true;
        program_.output_separator = program_.record_separator;
        break;
      case 'p': program_.prints_lines = true; [[fallthrough]];
      case 'n': program_.loops_over_lines = true; break;
      case 's': program_.takes_switches = true; break;
      case 'S': options_.searches_path = true; break;
      case 'x':
        options_.skips_to_shebang = true;
        if (!rest_.empty()) change_folder(take_rest());
        break;
      default: refuse();
    }
  }

  void parse_long(std::string_view word) {
    name_ = "--" + std::string(word);
    const auto takes_value = [&](std::string_view name, std::string_view joiners = "=") {
      if (!word.starts_with(name) || (word != name && word.find_first_of(joiners, name.size()) != name.size()))
        return false;
      name_ = "--" + std::string(name);
      rest_ = word.substr(std::min(name.size() + 1, word.size()));
      return true;
    };
    if (takes_value("enable", "-=")) return switch_features(take_value(), true);
    if (takes_value("disable", "-=")) return switch_features(take_value(), false);
    if (takes_value("encoding")) return set_encodings(take_value());
    if (takes_value("external-encoding")) return set_encoding(program_.external_encoding, "external", take_value());
    if (takes_value("internal-encoding")) return set_encoding(program_.internal_encoding, "internal", take_value());
    if (takes_value("backtrace-limit")) return limit_backtraces(take_value());
    if (takes_value("debug", "-=")) return rest_.empty() ? debug() : debug_features(take_rest());
    if (takes_value("jit", "-") || takes_value("yjit", "-") || takes_value("zjit", "-")) return;
    if (word == "parser=prism" || word == "parser=parse.y") return;
    if (word == "parser-summary") {
      program_.prints_parser_summary = true;
    } else if (word == "verbose") {
      set_warning_level(2);
      options_.needs_named_program |= origin_ == Origin::CommandLine;
    } else {
      parse_action();
    }
  }

  void parse_action() {
    static constexpr std::pair<std::string_view, Action> actions[] = {{"--version", Action::PrintVersion},
                                                                      {"--copyright", Action::PrintCopyright},
                                                                      {"--help", Action::PrintHelp},
                                                                      {"--check", Action::CheckFiles},
                                                                      {"--precompile", Action::Precompile},
                                                                      {"--dump=tokens", Action::DumpTokens},
                                                                      {"--dump=ast", Action::DumpTree},
                                                                      {"--dump=insns", Action::DumpInstructions},
                                                                      {"--dump=version", Action::PrintVersion},
                                                                      {"--dump=copyright", Action::PrintCopyright},
                                                                      {"--dump=help", Action::PrintHelp},
                                                                      {"--dump=usage", Action::PrintHelp},
                                                                      {"--dump=syntax", Action::CheckSyntax}};
    const auto* found = std::ranges::find_if(actions, [&](const auto& action) { return action.first == name_; });
    if (found == std::end(actions)) refuse();
    refuse_in_environment();
    options_.action = found->second;
  }

  void add_source(std::string_view line) {
    if (origin_ == Origin::CommandLine) program_.source = program_.source.value_or("").append(line).append("\n");
  }

  // The folders of earlier -I options are still meant from where the command started.
  void change_folder(std::string_view folder) {
    for (std::string& earlier : program_.load_path)
      if (!earlier.starts_with('~')) earlier = std::filesystem::absolute(earlier);
    std::error_code error;
    std::filesystem::current_path(folder, error);
    if (error) throw CommandError("Can't chdir to " + std::string(folder), "fatal");
  }

  // -0 is the null byte, -00 a blank line, and a number too great for a byte no separator at all.
  void parse_record_separator() {
    const std::optional<int> byte = take_octal(3);
    if (byte > UINT8_MAX) return program_.record_separator.reset();
    program_.record_separator = std::string(byte == 0 ? 0 : 1, static_cast<char>(byte.value_or(0)));
  }

  void parse_encoding_letter() {
    static constexpr std::pair<char, std::string_view> encodings[] = {
        {'a', "ASCII-8BIT"}, {'n', "ASCII-8BIT"}, {'e', "EUC-JP"}, {'s', "Windows-31J"}, {'u', "UTF-8"}};
    if (rest_.empty()) return;
    for (const auto& [letter, name] : encodings) {
      if (letter != ascii::to_lower(rest_[0])) continue;
      program_.source_encoding = name;
      if (program_.external_encoding.empty()) program_.external_encoding = name;
    }
    rest_.remove_prefix(1);
  }

  static void set_encoding(std::string& setting, const std::string& role, std::string_view name) {
    if (name.empty()) return;
    if (!setting.empty() && !ascii::equal_ignoring_case(setting, name))
      throw CommandError("default_" + role + " already set to " + setting);
    setting = name;
  }

  void set_encodings(std::string_view names) {
    set_encoding(program_.external_encoding, "external", take_until(names, ":"));
    set_encoding(program_.internal_encoding, "internal", take_until(names, ":"));
    if (!names.empty()) throw CommandError("extra argument for " + name_ + ": " + std::string(names));
  }

  void set_warning_level(int level) {
    options_.warning_level = level;
    program_.warning_categories["deprecated"] = level > 1;
  }

  void switch_warnings(std::string_view category) {
    const bool is_off = category.starts_with("no-");
    program_.warning_categories[std::string(category.substr(is_off ? 3 : 0))] = !is_off;
  }

  void debug() {
    program_.debugs = true;
    options_.warning_level = 2;
  }

  void limit_backtraces(std::string_view text) {
    int limit = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), limit);
    if (error != std::errc() || end != text.data() + text.size() || limit < -1)
      throw CommandError("wrong limit for backtrace length");
    program_.backtrace_limit = limit;
  }

  // A name may be cut short, and spelt in either case, with dashes or underscores.
  std::vector<std::string_view> named_in(std::string_view list, std::span<const std::string_view> names) const {
    std::vector<std::string_view> named;
    for (const std::string_view given : split(list, ", ")) {
      std::string wanted(given);
      for (char& c : wanted) c = c == '_' ? '-' : static_cast<char>(ascii::to_lower(c));
      const auto is_meant = [&](std::string_view name) { return wanted == "all" || name.starts_with(wanted); };
      if (std::ranges::none_of(names, is_meant))
        warn("unknown argument for " + name_ + ": '" + std::string(given) + "'");
      std::ranges::copy_if(names, std::back_inserter(named), is_meant);
    }
    return named;
  }

  void switch_features(std::string_view list, bool enables) {
    for (const std::string_view name : named_in(list, feature_names)) options_.features[name] = enables;
  }

  void debug_features(std::string_view list) {
    static constexpr std::string_view names[] = {"frozen-string-literal"};
    program_.notes_literal_origins |= !named_in(list, names).empty();
  }

  Options& options_;
  Program& program_;
  Origin origin_;
  std::span<const std::string_view> words_;
  std::string_view rest_;  // Of the current word.
  std::string name_;       // Of the current option, for messages.
};

bool is_enabled(const Options& options, std::string_view feature) {
  return !options.features.contains(feature) || options.features.at(feature);
}

// Where the two disagree, the command line wins.
void add_environment_options(Options& options, std::string_view text) {
  Options defaults;
  OptionParser(defaults, Origin::Environment, split(text, blanks)).parse();
  options.announces_version |= defaults.announces_version;
  if (!options.warning_level) options.warning_level = defaults.warning_level;
  options.features.merge(defaults.features);

  Program& program = options.program;
  Program& added = defaults.program;
  program.debugs |= added.debugs;
  program.notes_literal_origins |= added.notes_literal_origins;
  program.prints_parser_summary |= added.prints_parser_summary;
  if (!program.backtrace_limit) program.backtrace_limit = added.backtrace_limit;
  program.warning_categories.merge(added.warning_categories);
  for (auto list : {&Program::load_path, &Program::required_features})
    std::ranges::move(added.*list, std::back_inserter(program.*list));
  for (auto name : {&Program::external_encoding, &Program::internal_encoding, &Program::source_encoding})
    if ((program.*name).empty()) program.*name = added.*name;
}

void take_operands(Options& options, std::span<const std::string_view> words) {
  Program& program = options.program;
  if (options.action == Action::CheckFiles || options.action == Action::Precompile) {
    if (words.empty() || program.source)
      throw CommandError("--check and --precompile need one path or more, and no -e");
    return options.paths.assign(words.begin(), words.end());
  }
  const bool names_file = !program.source && !words.empty();
  if (options.announces_version && !program.source && !names_file) options.action = Action::PrintVersion;
  if (options.needs_named_program && !program.source && !names_file) program.source = "";
  program.path = names_file ? words[0] : program.source ? "-e" : "-";
  program.arguments.assign(words.begin() + (names_file ? 1 : 0), words.end());
}

}  // namespace

Program Options::settled_program() const {
  Program settled = program;
  settled.warning_level = warning_level.value_or(1);
  settled.warning_categories.try_emplace("deprecated", false);
  settled.uses_gems = is_enabled(*this, "gems");
  settled.suggests_names = is_enabled(*this, "did-you-mean");
  settled.highlights_errors = is_enabled(*this, "error-highlight");
  if (features.contains("frozen-string-literal")) settled.frozen_string_literals = features.at("frozen-string-literal");
  return settled;
}

Options parse_options(std::span<char* const> words) {
  Options options;
  const std::vector<std::string_view> views(words.begin(), words.end());
  take_operands(options, OptionParser(options, Origin::CommandLine, views).parse());
  if (const char* text = std::getenv("RUBYOPT"); text != nullptr && is_enabled(options, "rubyopt"))
    add_environment_options(options, text);
  for (const std::string_view folder : folders_in("RUBYLIB")) options.program.library_path.emplace_back(folder);
  return options;
}

void add_shebang_options(Options& options, std::string_view line) {
  OptionParser(options, Origin::Shebang, split(line, blanks)).parse();
}

}  // namespace carmine::cli
