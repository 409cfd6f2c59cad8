// The source line that an error's detailed message quotes, with the failing part underlined.
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/exception/exception.h"
#include "core/exception/spots.h"
#include "core/loading/loading.h"
#include "core/loading/sources.h"
#include "frontend/parse.h"
#include "support/ascii.h"
#include "vm/binding.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

struct Excerpts {
  bool are_off;
};

struct Excerpt {
  std::string line;
  std::string underline;
};

// On a terminal, a line that wrapped would part from its underline. This keeps the piece around the underline's start.
void fit_to_terminal(Excerpt& excerpt) {
  constexpr std::string_view ellipsis = "...";
  constexpr size_t narrowest = 20;
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col < narrowest) return;
  const size_t width = window.ws_col;
  if (excerpt.line.size() <= width) return;
  const size_t column = excerpt.underline.find('^');
  const size_t skipped = std::min(column - std::min(column, width / 2), excerpt.line.size() - width);
  const bool goes_on = skipped + width < excerpt.line.size();
  excerpt = {excerpt.line.substr(skipped, width), excerpt.underline.substr(skipped, width)};
  if (skipped > 0) excerpt.line.replace(0, ellipsis.size(), ellipsis);
  if (goes_on) excerpt.line.replace(width - ellipsis.size(), ellipsis.size(), ellipsis);
}

// Only within one line of ASCII text is it known how far to indent the underline.
std::optional<Excerpt> underline(const Source& source, SourceRange spot) {
  const SourceRange line = source.line_range(source.line_at(spot.begin));
  if (spot.end > line.end || spot.end <= spot.begin || !ascii::is_ascii(source.text(line))) return std::nullopt;
  Excerpt excerpt{std::string(source.text(line)), std::string(source.text({line.begin, spot.begin}))};
  std::ranges::replace_if(excerpt.underline, [](char each) { return each != '\t'; }, ' ');
  excerpt.underline.append(spot.end - spot.begin, '^');
  fit_to_terminal(excerpt);
  return excerpt;
}

// Compiled code keeps no source, so the file is read and parsed again.
std::optional<Excerpt> excerpt_at(Context& cx, const Location& location, Culprit culprit) {
  const Code& code = *location.code;
  String* path = code.unit->real_path;
  std::error_code error;
  if (path == nullptr || !is_loadable(cx, *path) || !std::filesystem::is_regular_file(path->view(), error))
    return std::nullopt;
  std::string text;
  if (rescue(cx, [&] { text = read_source(cx, *path); }) != nullptr) return std::nullopt;
  const SyntaxTree tree(text, {.stack_limit = cx.machine_stack_limit, .encoding = code.unit->encoding});
  if (!tree.valid()) return std::nullopt;
  const std::optional<SourceRange> spot =
      location.pc != nullptr ? spot_instruction(tree, *code.iseq, code.instruction_at(location.pc), culprit)
                             : spot_definition(tree, *code.iseq);
  return spot ? underline(tree.source, *spot) : std::nullopt;
}

bool is_about_signature(std::string_view message) {
  constexpr std::string_view openings[] = {"wrong number of arguments", "missing keyword", "unknown keyword",
                                           "no keywords accepted"};
  return std::ranges::any_of(openings, [&](std::string_view opening) { return message.starts_with(opening); });
}

std::string describe_party(Context& cx, const std::string& role, const Location& location) {
  std::string text =
      "\n    " + role + ": " + std::string(location.code->unit->path->view()) + ":" + std::to_string(location.line());
  if (const std::optional<Excerpt> excerpt = excerpt_at(cx, location, Culprit::Name))
    text += "\n    | " + excerpt->line + "\n      " + excerpt->underline;
  return text;
}

}  // namespace

void use_source_excerpts(Context& cx, bool wanted) {
  cx.state<Excerpts>().are_off = !wanted;
  if (wanted) provide_feature(cx, "error_highlight.rb");
}

std::string source_excerpt(Context& cx, Value exception, std::string_view message) {
  const bool is_of_name = is_kind_of(cx, exception, Builtin::NameError);
  const bool is_of_argument = is_kind_of(cx, exception, Builtin::ArgumentError);
  if (cx.state<Excerpts>().are_off || !(is_of_name || is_of_argument || is_kind_of(cx, exception, Builtin::TypeError)))
    return {};
  const Location* innermost = location_of(cx, exception, 0);
  if (innermost == nullptr) return {};
  if (is_of_argument && is_about_signature(message)) {
    const Location* caller = location_of(cx, exception, 1);
    if (caller == nullptr) return {};
    return "\n" + describe_party(cx, "caller", *caller) +
           (innermost->is_built_in ? "" : describe_party(cx, "callee", *innermost));
  }
  const std::optional<Excerpt> excerpt = excerpt_at(cx, *innermost, is_of_name ? Culprit::Name : Culprit::Arguments);
  return excerpt ? "\n\n" + excerpt->line + "\n" + excerpt->underline : "";
}

}  // namespace carmine
