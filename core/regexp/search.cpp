#include "core/regexp/search.h"

#include "core/regexp/pattern.h"
#include "core/string/characters.h"
#include "vm/calls/frame.h"
#include "vm/errors.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

// The encoding to match in.
Encoding check_subject(Context& cx, const Regexp& regexp, String& subject) {
  const Encoding encoding = subject.encoding();
  if (subject.is_ascii() && is_ascii_compatible(regexp.encoding)) [[likely]]
    return Encoding::UsAscii;
  if (!subject.is_valid()) raise_invalid_bytes(cx, encoding);
  if (encoding == regexp.encoding) return encoding;
  if (regexp.has(Regexp::FixedEncoding) || !is_ascii_compatible(encoding))
    raise(cx, Builtin::CompatibilityError, "incompatible encoding regexp match (", display_name(regexp.encoding),
          " regexp with ", display_name(encoding), " string)");
  if (regexp.has(Regexp::NoEncoding) && encoding != Encoding::Binary)
    warn(cx, "historical binary regexp match /.../n against ", name_of(encoding), " string");
  return subject.encoding();
}

struct DefaultTimeout {
  double seconds;
};

}  // namespace

Search::Search(Context& cx, Value pattern, String& subject) : cx_(cx), pattern_(pattern), subject_(&subject) {
  auto* regexp = pattern.try_as<Regexp>();
  if (regexp == nullptr) {
    common_encoding(cx, subject, pattern.as<String>());
    return;
  }
  regexp->check_initialized(cx);
  matcher_ = &regexp->pattern->matcher_for(cx, check_subject(cx, *regexp, subject));
  timeout_ = regexp->timeout != 0 ? regexp->timeout : default_regexp_timeout(cx);
  group_count_ = regexp->pattern->group_count();
  if (group_count_ > most_inline_groups)
    groups_ = static_cast<GroupSpan*>(heap::allocate_bytes(group_count_ * sizeof(GroupSpan)));
}

bool Search::found_string_at(size_t offset) {
  if (offset == not_found) return false;
  groups_[0] = {static_cast<int64_t>(offset), static_cast<int64_t>(offset + pattern_.as<String>().size())};
  return has_matched_ = true;
}

bool Search::run(size_t from, size_t search_start, bool is_anchored) {
  if (from > subject_->size()) return false;
  if (matcher_ == nullptr) {
    auto& needle = pattern_.as<String>();
    if (!is_anchored) return found_string_at(find_substring(*subject_, needle, from));
    return subject_->view().substr(from).starts_with(needle.view()) && found_string_at(from);
  }
  const std::string_view text = subject_->view();
  const bool found = matcher_->search(cx_, {text, from, search_start, is_anchored, timeout_, groups_});
  // Other threads get their turns during a long search.
  if (subject_->size() != text.size()) raise(cx_, Builtin::RuntimeError, "string modified");
  has_matched_ = has_matched_ || found;
  return found;
}

bool Search::find_backward(size_t from) {
  if (matcher_ == nullptr) return found_string_at(find_last_substring(*subject_, pattern_.as<String>(), from));
  for (size_t offset = from;; offset = previous_boundary(subject_->encoding(), subject_->view(), offset)) {
    if (run(offset, from, true)) return true;
    if (offset == 0) return false;
  }
}

bool Search::find_next() {
  if (!has_matched_) return find(0);
  const auto end = static_cast<size_t>(whole().end);
  if (whole().length() > 0) return find(end);
  return end < subject_->size() && find(end + character_length_at(*subject_, end));
}

MatchData* Search::match_data() const {
  return has_matched_ ? &MatchData::create(cx_, pattern_, *subject_, groups()) : nullptr;
}

MatchData* Search::publish() const {
  MatchData* match = match_data();
  set_last_match(cx_, match);
  return match;
}

Value to_pattern(Context& cx, Value value) {
  if (value.is<Regexp>() || value.is<String>()) return value;
  String* text = try_to_str(cx, value);
  if (text == nullptr) raise_wrong_type(cx, value, "Regexp");
  return *text;
}

double& default_regexp_timeout(Context& cx) { return cx.state<DefaultTimeout>().seconds; }

size_t group_named(Context& cx, Value pattern, std::span<const GroupSpan> groups, std::string_view name) {
  const regexp::GroupName* entry = pattern.is<Regexp>() ? pattern.as<Regexp>().pattern->find_name(name) : nullptr;
  if (entry == nullptr) raise(cx, Builtin::IndexError, "undefined group name reference: ", name);
  for (auto group = entry->groups.rbegin(); group != entry->groups.rend(); ++group)
    if (groups[*group].matched()) return *group;
  return entry->groups.back();
}

MatchData* search_forward(Context& cx, Regexp& regexp, String& subject, size_t offset) {
  Search search(cx, regexp, subject);
  search.find(offset);
  return search.publish();
}

MatchData* search_backward(Context& cx, Regexp& regexp, String& subject, size_t offset) {
  Search search(cx, regexp, subject);
  search.find_backward(offset);
  return search.publish();
}

MatchData* match_at(Context& cx, Regexp& regexp, String& subject, size_t offset) {
  Search search(cx, regexp, subject);
  search.find_at(offset);
  return search.publish();
}

bool has_match(Context& cx, Regexp& regexp, String& subject, size_t offset) {
  return Search(cx, regexp, subject).find(offset);
}

void set_last_match(Context& cx, MatchData* match) { special_variables(cx).last_match = Value::or_nil(match); }
MatchData* last_match(Context& cx) { return special_variables(cx).last_match.try_as<MatchData>(); }

}  // namespace carmine
