#include "frontend/diagnostic.h"

#include <algorithm>

#include "support/utf8.h"

namespace carmine {
namespace {

struct Template {
  Severity severity;
  std::string_view message;
};

constexpr Template templates[] = {
#define X(id, severity, message) {Severity::severity, message},
    CARMINE_DIAGNOSTICS(X)
#undef X
};

constexpr int context_lines = 2;
constexpr uint32_t longest_excerpt = 200;

std::string message_of(DiagnosticId id, std::initializer_list<std::string_view> arguments) {
  std::string message(templates[static_cast<size_t>(id)].message);
  size_t position = 0;
  for (std::string_view argument : arguments) {
    position = message.find("%s", position);
    if (position == std::string::npos || argument.data() == nullptr) break;
    argument = argument.substr(0, longest_excerpt);
    message.replace(position, 2, argument);
    position += argument.size();
  }
  return message;
}

size_t width_of(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](char byte) { return !utf8::is_continuation(byte); }));
}

class Excerpt {
 public:
  Excerpt(const Source& source, std::string& out, int64_t last_line)
      : source_(source), out_(out), gutter_(std::to_string(last_line).size()) {}

  void context(int line) { print(line, "  ", source_.line_range(line).begin); }

  void marked(int line, std::span<const Diagnostic> errors) {
    const SourceRange whole = source_.line_range(line);
    const uint32_t first = std::min(errors.front().range.begin, whole.end);
    const SourceRange shown = print(line, "> ", first - whole.begin > longest_excerpt / 2 ? first : whole.begin);
    for (const Diagnostic& error : errors) {
      const uint32_t begin = std::clamp(error.range.begin, shown.begin, shown.end);
      const size_t width = width_of(source_.text({begin, std::clamp(error.range.end, begin, shown.end)}));
      out_.append(gutter_ + 3, ' ').append("| ").append(width_of(source_.text({shown.begin, begin})), ' ');
      out_.append("^").append(width > 0 ? width - 1 : 0, '~').append(" ").append(error.message).append("\n");
    }
  }

 private:
  SourceRange print(int line, std::string_view marker, uint32_t from) {
    const SourceRange shown{from, std::min(source_.line_range(line).end, from + longest_excerpt)};
    const std::string number = std::to_string(line);
    out_.append(marker).append(gutter_ - std::min(gutter_, number.size()), ' ').append(number).append(" | ");
    out_.append(source_.text(shown)).append("\n");
    return shown;
  }

  const Source& source_;
  std::string& out_;
  size_t gutter_;
};

}  // namespace

void Diagnostics::add(DiagnosticId id, SourceRange range, std::string_view first, std::string_view second,
                      std::string_view third) {
  const Severity severity = templates[static_cast<size_t>(id)].severity;
  if (severity != Severity::Error)
    return warnings_.push_back({id, severity, range, message_of(id, {first, second, third})});
  if (errors_.size() == most_errors) return;
  auto after = std::ranges::upper_bound(errors_, range.begin, {}, [](const Diagnostic& d) { return d.range.begin; });
  errors_.insert(after, {id, severity, range, message_of(id, {first, second, third})});
}

std::string Diagnostics::report(const Source& source, std::string_view path) const {
  auto line_of = [&](const Diagnostic& error) { return int64_t{source.line_at(error.range.begin)}; };
  std::string out(path);
  out += ":" + std::to_string(line_of(errors_.front()));
  out += errors_.size() == 1 ? ": syntax error found\n" : ": syntax errors found\n";
  const int64_t last_line = source.last_line();
  Excerpt excerpt(source, out, std::min(line_of(errors_.back()) + context_lines, last_line));
  int64_t next_line = source.first_line();
  for (auto first = errors_.begin(); first != errors_.end();) {
    const int64_t line = line_of(*first);
    auto last = std::find_if(first, errors_.end(), [&](const Diagnostic& error) { return line_of(error) != line; });
    for (int64_t before = std::max(next_line, line - context_lines); before < line; ++before)
      excerpt.context(static_cast<int>(before));
    excerpt.marked(static_cast<int>(line), {first, last});
    const int64_t limit = std::min(line + context_lines, last == errors_.end() ? last_line : line_of(*last) - 1);
    for (next_line = line + 1; next_line <= limit; ++next_line) excerpt.context(static_cast<int>(next_line));
    first = last;
  }
  return out;
}

}  // namespace carmine
