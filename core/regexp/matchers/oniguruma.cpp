#include "core/regexp/matchers/oniguruma.h"

#include <oniguruma.h>

#include <algorithm>
#include <climits>
#include <mutex>

#include "core/regexp/pattern.h"
#include "support/scope_exit.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

// Oniguruma's settings, and its tables of encodings, belong to the process and have no lock.
struct Library {
  Library() {
    OnigEncoding encodings[] = {ONIG_ENCODING_ASCII, ONIG_ENCODING_UTF8};
    onig_initialize(encodings, std::size(encodings));
    onig_set_subexp_call_max_nest_level(INT_MAX);
    onig_set_retry_limit_in_match(ULONG_MAX);
    onig_set_parse_depth_limit(UINT_MAX);
    onig_copy_syntax(&syntax, ONIG_SYNTAX_RUBY);
    syntax.op2 = (syntax.op2 & ~ONIG_SYN_OP2_OPTION_RUBY) | ONIG_SYN_OP2_OPTION_ONIGURUMA |
                 ONIG_SYN_OP2_QMARK_BRACE_CALLOUT_CONTENTS;
  }

  OnigSyntaxType syntax{};
  std::mutex mutex;
};

Library& library() {
  static Library instance;
  return instance;
}

std::string widen(std::string_view ascii, Encoding encoding) {
  if (unit_length(encoding) == 1) return std::string(ascii);
  std::string text;
  char bytes[longest_character];
  for (char letter : ascii) text.append(bytes, encode_character(encoding, letter, bytes));
  return text;
}

OnigUChar* bytes_of(std::string_view text) { return reinterpret_cast<OnigUChar*>(const_cast<char*>(text.data())); }

std::string describe(int status, OnigErrorInfo* details = nullptr) {
  OnigUChar message[ONIG_MAX_ERROR_MESSAGE_LEN];
  const int length = onig_error_code_to_str(message, status, details);
  return {reinterpret_cast<char*>(message), static_cast<size_t>(length)};
}

using Program = std::unique_ptr<OnigRegexType, decltype(&onig_free)>;

// Oniguruma has no hook for interrupts. So a search first runs plainly, on a budget of backtracks; if it spends that,
// or has a time limit, it runs on a slower copy of the pattern whose loops call out.
class OnigurumaMatcher : public Matcher {
 public:
  OnigurumaMatcher(Pattern& pattern, const Alphabet& alphabet) : pattern_(pattern), alphabet_(alphabet) {}

  bool compile(bool has_callouts, std::string& error) {
    const std::string printed = print_for_oniguruma(pattern_.whole_tree(), alphabet_, has_callouts);
    const std::string text = widen(printed, alphabet_.encoding());
    looks_behind_ = printed.contains("(?<=") || printed.contains("(?<!");
    const std::lock_guard lock(library().mutex);
    OnigRegex program = nullptr;
    OnigErrorInfo details;
    const int status = onig_new(&program, bytes_of(text), bytes_of(text) + text.size(), ONIG_OPTION_NONE,
                                alphabet_.for_oniguruma(), &library().syntax, &details);
    if (status != ONIG_NORMAL) error = describe(status, &details);
    (has_callouts ? watched_ : plain_).reset(program);
    return status == ONIG_NORMAL;
  }

  bool search(Context& cx, const SearchRequest& request) override {
    if (request.text.size() > INT_MAX) raise(cx, Builtin::RangeError, "string is too long for this regexp (2 GiB)");
    OnigRegion region{};
    const ScopeExit release([&] { onig_region_free(&region, 0); });
    int status = ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER;
    if (request.timeout == 0) status = run(*plain_, request, region, backtrack_budget, nullptr);
    if (status == ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER) status = run_watched(cx, request, region);
    if (status == ONIG_MISMATCH) return false;
    if (status == ONIGERR_MEMORY) throw std::bad_alloc();
    if (status < 0) raise(cx, Builtin::RegexpError, describe(status));
    // After backtracking into a counted loop, it can give a group an end before its start.
    for (int i = 0; i < region.num_regs; ++i)
      request.groups[i] = {std::min(region.beg[i], region.end[i]), region.end[i]};
    return true;
  }

 private:
  static constexpr unsigned long backtrack_budget = 2'000'000;
  static constexpr unsigned long no_budget = 0;
  static constexpr unsigned callouts_between_checks = 1024;

  struct Watch {
    Context& cx;
    Watchdog watchdog;
    unsigned callouts = 0;
    bool was_stopped = false;
  };

  // Nothing may be thrown through Oniguruma, so what was raised waits in the fiber until it has returned.
  static int on_callout(OnigCalloutArgs* /*arguments*/, void* data) {
    auto& watch = *static_cast<Watch*>(data);
    if (++watch.callouts % callouts_between_checks != 0) return ONIG_CALLOUT_SUCCESS;
    watch.was_stopped = !finishes(watch.cx, [&] { watch.watchdog.check(); });
    return watch.was_stopped ? ONIG_ABORT : ONIG_CALLOUT_SUCCESS;
  }

  int run_watched(Context& cx, const SearchRequest& request, OnigRegion& region) {
    if (std::string error; watched_ == nullptr && !compile(true, error)) raise(cx, Builtin::RegexpError, error);
    Watch watch{cx, {cx, request.timeout}};
    // A look-behind can hold no callout, so a search that has one starts again, with twice the budget, after each
    // check.
    for (unsigned long budget = looks_behind_ ? backtrack_budget : no_budget;; budget *= 2) {
      const int status = run(*watched_, request, region, budget, &watch);
      if (watch.was_stopped) throw Unwinding{};
      if (status != ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER) return status;
      watch.watchdog.check();
    }
  }

  static int run(OnigRegexType& program, const SearchRequest& request, OnigRegion& region, unsigned long budget,
                 Watch* watch) {
    const std::unique_ptr<OnigMatchParam, decltype(&onig_free_match_param)> parameters(onig_new_match_param(),
                                                                                       onig_free_match_param);
    if (parameters == nullptr) return ONIGERR_MEMORY;
    onig_set_retry_limit_in_search_of_match_param(parameters.get(), budget);
    onig_set_progress_callout_of_match_param(parameters.get(), on_callout);
    onig_set_callout_user_data_of_match_param(parameters.get(), watch);
    const OnigUChar* start = bytes_of(request.text);
    const OnigUChar* end = start + request.text.size();
    const OnigOptionType options =
        request.from == request.search_start ? ONIG_OPTION_NONE : ONIG_OPTION_NOT_BEGIN_POSITION;
    if (request.is_anchored)
      return onig_match_with_param(&program, start, end, start + request.from, &region, options, parameters.get());
    return onig_search_with_param(&program, start, end, start + request.from, end, &region, options, parameters.get());
  }

  Pattern& pattern_;
  const Alphabet& alphabet_;
  bool looks_behind_ = false;
  Program plain_{nullptr, onig_free};
  Program watched_{nullptr, onig_free};
};

}  // namespace

std::unique_ptr<Matcher> compile_with_oniguruma(Pattern& pattern, const Alphabet& alphabet, std::string& error) {
  if (alphabet.for_oniguruma() == nullptr) {
    error = "this pattern is not supported for " + std::string(name_of(alphabet.encoding())) + " text";
    return nullptr;
  }
  auto matcher = std::make_unique<OnigurumaMatcher>(pattern, alphabet);
  return matcher->compile(false, error) ? std::move(matcher) : nullptr;
}

}  // namespace carmine
