#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace carmine {

// Byte offsets into the source: `begin` is included and `end` is not.
struct SourceRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool operator==(const SourceRange&) const = default;
};

// A program's text, and where its lines start. It does not own the text.
class Source {
 public:
  explicit Source(std::string_view text, int first_line = 1);

  std::string_view text() const { return text_; }
  std::string_view text(SourceRange range) const { return {text_.data() + range.begin, range.end - range.begin}; }
  int first_line() const { return first_line_; }
  int last_line() const { return number_of(line_starts_.size() - 1); }
  int line_at(uint32_t offset) const;
  // In bytes, from 0.
  uint32_t column_at(uint32_t offset) const { return offset - line_starts_[index_at(offset)]; }
  // Without the line's ending.
  SourceRange line_range(int line) const;

 private:
  size_t index_at(uint32_t offset) const;
  // `eval` may start at any number, so they wrap around.
  int number_of(size_t index) const { return static_cast<int>(static_cast<size_t>(first_line_) + index); }

  std::string_view text_;
  int first_line_;
  std::vector<uint32_t> line_starts_;
};

}  // namespace carmine
