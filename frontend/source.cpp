#include "frontend/source.h"

#include <algorithm>

namespace carmine {

Source::Source(std::string_view text, int first_line) : text_(text), first_line_(first_line) {
  constexpr size_t short_line = 24;
  line_starts_.reserve(text.size() / short_line + 1);
  line_starts_.push_back(0);
  for (size_t end = text.find('\n'); end != std::string_view::npos && end + 1 < text.size();
       end = text.find('\n', end + 1))
    line_starts_.push_back(static_cast<uint32_t>(end + 1));
}

size_t Source::index_at(uint32_t offset) const {
  return std::upper_bound(line_starts_.begin() + 1, line_starts_.end(), offset) - line_starts_.begin() - 1;
}

int Source::line_at(uint32_t offset) const { return number_of(index_at(offset)); }

SourceRange Source::line_range(int line) const {
  const uint32_t index = static_cast<uint32_t>(line) - static_cast<uint32_t>(first_line_);
  const uint32_t begin = line_starts_[index];
  auto end = static_cast<uint32_t>(index + 1 < line_starts_.size() ? line_starts_[index + 1] : text_.size());
  for (const char ending : {'\n', '\r'})
    if (end > begin && text_[end - 1] == ending) --end;
  return {begin, end};
}

}  // namespace carmine
