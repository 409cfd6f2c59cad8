#pragma once

#include <chrono>

#include "core/regexp/regexp.h"

namespace carmine {

struct SearchRequest {
  std::string_view text;  // Valid in the matcher's encoding.
  size_t from;
  size_t search_start;  // Where `\G` matches.
  bool is_anchored;     // The match must start at `from`.
  double timeout;       // In seconds, or 0.
  GroupSpan* groups;    // Written only if there is a match.
};

// A pattern, compiled for text of one encoding. It lives outside the collected heap.
class Matcher {
 public:
  Matcher() = default;
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  virtual ~Matcher() = default;

  // A long search may be interrupted, and other threads may use the matcher meanwhile.
  virtual bool search(Context& cx, const SearchRequest& request) = 0;
};

// A matcher calls `check` now and then during a long search.
class Watchdog {
 public:
  Watchdog(Context& cx, double timeout) : cx_(cx), timeout_(timeout) {}

  // Attends to interrupts, and raises Regexp::TimeoutError when the time since the first call is up.
  void check();

 private:
  Context& cx_;
  double timeout_;
  std::optional<std::chrono::steady_clock::time_point> start_;
};

}  // namespace carmine
