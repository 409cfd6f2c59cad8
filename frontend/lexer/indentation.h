#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace carmine {

constexpr size_t column_after(char blank, size_t column) {
  constexpr size_t tab_width = 8;
  return blank == '\t' ? (column / tab_width + 1) * tab_width : column + 1;
}

constexpr std::string_view leading_blanks(std::string_view line) {
  size_t count = 0;
  while (count < line.size() && (line[count] == ' ' || line[count] == '\t')) ++count;
  return line.substr(0, count);
}

constexpr size_t width_of_blanks(std::string_view blanks) {
  size_t column = 0;
  for (const char blank : blanks) column = column_after(blank, column);
  return column;
}

// What `<<~` removes: the least indentation among the lines that are not blank.
class HeredocIndentation {
 public:
  HeredocIndentation() = default;
  explicit HeredocIndentation(size_t width) : width_(width) {}

  void add_line(std::string_view line) {
    const std::string_view blanks = leading_blanks(line);
    const std::string_view rest = line.substr(blanks.size());
    if (rest != "\n" && rest != "\r\n") width_ = std::min(width_, width_of_blanks(blanks));
  }

  size_t width() const { return width_ == SIZE_MAX ? 0 : width_; }

  size_t bytes_in(std::string_view line) const {
    size_t count = 0;
    for (size_t column = 0; const char blank : leading_blanks(line)) {
      column = column_after(blank, column);
      if (column > width()) break;
      ++count;
    }
    return count;
  }

 private:
  size_t width_ = SIZE_MAX;
};

}  // namespace carmine
