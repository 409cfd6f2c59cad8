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

// Oniguruma puts the half-width katakana in no class.
int is_shift_jis_of_type(OnigCodePoint code, OnigCtype type) {
  if (code < 0xa1 || code > 0xdf) return ONIG_ENCODING_SJIS->is_code_ctype(code, type);
  return type == ONIGENC_CTYPE_WORD || type == ONIGENC_CTYPE_GRAPH || type == ONIGENC_CTYPE_PRINT;
}

// Oniguruma's settings, and its tables of encodings, belong to the process and have no lock.
struct Library {
  Library() {
    OnigEncoding encodings[] = {ONIG_ENCODING_ASCII, ONIG_ENCODING_UTF8};
    onig_initialize(encodings, std::size(encodings));
    onig_set_subexp_call_max_nest_level(INT_MAX);
    onig_set_retry_limit_in_match(ULONG_MAX);
    onig_set_parse_depth_limit(UINT_MAX);
    shift_jis.is_code_ctype = is_shift_jis_of_type;
    onig_copy_syntax(&syntax, ONIG_SYNTAX_RUBY);
    syntax.op2 = (syntax.op2 & ~ONIG_SYN_OP2_OPTION_RUBY) | ONIG_SYN_OP2_OPTION_ONIGURUMA |
                 ONIG_SYN_OP2_QMARK_BRACE_CALLOUT_CONTENTS;
  }

  OnigSyntaxType syntax{};
  OnigEncodingType shift_jis = *ONIG_ENCODING_SJIS;
  std::mutex mutex;
};

Library& library() {
  static Library instance;
  return instance;
}

OnigEncoding single_byte_encoding(Encoding encoding) {
  for (OnigEncoding candidate :
       {ONIG_ENCODING_ISO_8859_1, ONIG_ENCODING_ISO_8859_2, ONIG_ENCODING_ISO_8859_3, ONIG_ENCODING_ISO_8859_4,
        ONIG_ENCODING_ISO_8859_5, ONIG_ENCODING_ISO_8859_6, ONIG_ENCODING_ISO_8859_7, ONIG_ENCODING_ISO_8859_8,
        ONIG_ENCODING_ISO_8859_9, ONIG_ENCODING_ISO_8859_10, ONIG_ENCODING_ISO_8859_11, ONIG_ENCODING_ISO_8859_13,
        ONIG_ENCODING_ISO_8859_14, ONIG_ENCODING_ISO_8859_15, ONIG_ENCODING_ISO_8859_16, ONIG_ENCODING_KOI8_R,
        ONIG_ENCODING_CP1251})
    if (find_encoding(candidate->name) == encoding) return candidate;
  return ONIG_ENCODING_ASCII;
}

// One whose characters have the same lengths. Null if there is none.
OnigEncoding matching_encoding(Encoding encoding) {
  if (encoding == Encoding::Binary || encoding == Encoding::UsAscii) return ONIG_ENCODING_ASCII;
  switch (scheme_of(encoding)) {
    case Scheme::Utf8: return ONIG_ENCODING_UTF8;
    case Scheme::Utf16Be: return ONIG_ENCODING_UTF16_BE;
    case Scheme::Utf16Le: return ONIG_ENCODING_UTF16_LE;
    case Scheme::Utf32Be: return ONIG_ENCODING_UTF32_BE;
    case Scheme::Utf32Le: return ONIG_ENCODING_UTF32_LE;
    case Scheme::EucJp: return ONIG_ENCODING_EUC_JP;
    case Scheme::EucKr: return ONIG_ENCODING_EUC_KR;
    case Scheme::EucTw: return ONIG_ENCODING_EUC_TW;
    case Scheme::ShiftJis: return &library().shift_jis;
    case Scheme::Big5:
    case Scheme::Cp949:
    case Scheme::Gbk:
    case Scheme::Gb18030: return ONIG_ENCODING_GB18030;
    case Scheme::Cesu8:
    case Scheme::EmacsMule: return nullptr;
    default: return single_byte_encoding(encoding);
  }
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
  OnigurumaMatcher(Pattern& pattern, Encoding encoding) : pattern_(pattern), encoding_(encoding) {}

  bool compile(bool has_callouts, std::string& error) {
    const std::string text = widen(print_for_oniguruma(pattern_.whole_tree(), encoding_, has_callouts), encoding_);
    const std::lock_guard lock(library().mutex);
    OnigRegex program = nullptr;
    OnigErrorInfo details;
    const int status = onig_new(&program, bytes_of(text), bytes_of(text) + text.size(), ONIG_OPTION_NONE,
                                matching_encoding(encoding_), &library().syntax, &details);
    if (status != ONIG_NORMAL) error = describe(status, &details);
    (has_callouts ? watched_ : plain_).reset(program);
    return status == ONIG_NORMAL;
  }

  bool search(Context& cx, const SearchRequest& request) override {
    if (request.text.size() > INT_MAX) raise(cx, Builtin::RangeError, "string is too long for this regexp (2 GiB)");
    OnigRegion region{};
    const ScopeExit release([&] { onig_region_free(&region, 0); });
    int status = ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER;
    if (request.timeout == 0) status = run(*plain_, request, region, nullptr);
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
    const int status = run(*watched_, request, region, &watch);
    if (watch.was_stopped) throw Unwinding{};
    return status;
  }

  static int run(OnigRegexType& program, const SearchRequest& request, OnigRegion& region, Watch* watch) {
    const std::unique_ptr<OnigMatchParam, decltype(&onig_free_match_param)> parameters(onig_new_match_param(),
                                                                                       onig_free_match_param);
    if (parameters == nullptr) return ONIGERR_MEMORY;
    onig_set_retry_limit_in_search_of_match_param(parameters.get(), watch == nullptr ? backtrack_budget : 0);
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
  Encoding encoding_;
  Program plain_{nullptr, onig_free};
  Program watched_{nullptr, onig_free};
};

}  // namespace

std::unique_ptr<Matcher> compile_with_oniguruma(Pattern& pattern, Encoding encoding, std::string& error) {
  if (matching_encoding(encoding) == nullptr) {
    error = "matching " + std::string(name_of(encoding)) + " text outside ASCII is not supported";
    return nullptr;
  }
  auto matcher = std::make_unique<OnigurumaMatcher>(pattern, encoding);
  return matcher->compile(false, error) ? std::move(matcher) : nullptr;
}

}  // namespace carmine
