#include "frontend/source.h"

#include <algorithm>

namespace carmine {

Source::Source(std::string_view text, int first_line) : text_(text), first_line_(first_line), line_starts_{0} {
  for (size_t end = text.find('\n'); end != std::string_view::npos && end + 1 < text.size();
       end = text.find('\n', end + 1))
    line_starts_.push_back(static_cast<uint32_t>(end + 1));
}

int Source::line_at(uint32_t offset) const {
  return first_line_ + static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()) - 1;
}

SourceRange Source::line_range(int line) const {
  const uint32_t begin = line_starts_[line - first_line_];
  size_t end = std::min(text_.find('\n', begin), text_.size());
  if (end > begin && text_[end - 1] == '\r') --end;
  return {begin, static_cast<uint32_t>(end)};
}

}  // namespace carmine
