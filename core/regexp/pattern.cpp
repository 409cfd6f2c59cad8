#include "core/regexp/pattern.h"

#include <algorithm>
#include <utility>

#include "core/regexp/matchers/backtracker.h"
#include "core/regexp/matchers/oniguruma.h"
#include "vm/errors.h"

namespace carmine {
namespace {

#if __has_feature(address_sanitizer)
constexpr size_t stack_per_level = 8192;
#else
constexpr size_t stack_per_level = 2048;
#endif

// Parsing and compiling recurse, and neither can check the stack as it goes.
int affordable_depth(Context& cx) {
  constexpr size_t most_depth = 4000;
  check_stack(cx);
  const size_t room = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - cx.machine_stack_limit;
  return static_cast<int>(std::min(room / stack_per_level + 8, most_depth));
}

// A literal with `#{}` in it is made anew each time, mostly from the same text.
struct RecentPatterns {
  struct Entry {
    String* source;
    Pattern* pattern;
    Encoding encoding;
    unsigned options;
  };

  Entry entries[128];
  Pattern* latest;
};

}  // namespace

Pattern& Pattern::parse(Context& cx, String& source, Encoding encoding, unsigned options) {
  auto& recent = cx.state<RecentPatterns>();
  RecentPatterns::Entry& entry = recent.entries[(source.hash(cx) + options) % std::size(recent.entries)];
  if (entry.source != nullptr && entry.source->view() == source.view() && entry.encoding == encoding &&
      entry.options == options)
    return *entry.pattern;

  Pattern& pattern = *new (heap::allocate_bytes(sizeof(Pattern))) Pattern;
  constexpr size_t bytes_per_character = 64;  // Of its matchers, roughly.
  heap::count_outside_bytes(bytes_per_character * (source.size() + 16));
  finalize_with_engine(cx, &pattern, [](void* block, void*) { static_cast<Pattern*>(block)->~Pattern(); });
  if (Pattern* previous = std::exchange(recent.latest, &pattern)) previous->drop_root();
  pattern.source_ = source.view();
  pattern.encoding_ = encoding;
  pattern.options_ = {.ignores_case = (options & Regexp::IgnoreCase) != 0,
                      .is_extended = (options & Regexp::Extended) != 0,
                      .is_multiline = (options & Regexp::Multiline) != 0,
                      .most_depth = affordable_depth(cx)};
  regexp::Tree& tree = pattern.tree_ = regexp::parse(pattern.source_, encoding, pattern.options_);
  // Only Oniguruma can tell whether a recursion ends.
  if (tree.error.empty() && tree.has_calls)
    compile_with_oniguruma(pattern, Alphabet::of(cx, tree.fixed_encoding.value_or(Encoding::UsAscii)), tree.error);
  if (tree.error.empty()) entry = {&source.frozen_copy(cx), &pattern, encoding, options};
  return pattern;
}

const regexp::Tree& Pattern::whole_tree() {
  if (!std::exchange(has_root_, true)) tree_.root = regexp::parse(source_, encoding_, options_).root;
  return tree_;
}

// A deep one stays, since there may not be enough stack for parsing it when it is wanted again.
void Pattern::drop_root() {
  constexpr int most_depth = 16;
  if (tree_.depth > most_depth) return;
  tree_.root = {};
  has_root_ = false;
}

const regexp::GroupName* Pattern::find_name(std::string_view name) const {
  const auto entry = std::ranges::find(tree_.names, name, &regexp::GroupName::name);
  return entry != tree_.names.end() ? &*entry : nullptr;
}

Matcher& Pattern::compile(Context& cx, Encoding encoding) {
  if (tree_.depth > affordable_depth(cx)) raise_stack_overflow(cx);
  std::string error;
  const Alphabet& alphabet = Alphabet::of(cx, tree_.fixed_encoding.value_or(encoding));
  std::unique_ptr<Matcher> matcher = compile_backtracker(*this, alphabet);
  if (matcher == nullptr) matcher = compile_with_oniguruma(*this, alphabet, error);
  if (matcher == nullptr) raise(cx, Builtin::RegexpError, error);
  matchers_.push_back({encoding, std::move(matcher)});
  drop_root();
  return *matchers_.back().matcher;
}

}  // namespace carmine
