// Shell patterns: matching a path against one, and finding the files that match one.
#include <dirent.h>

#include <algorithm>
#include <memory>

#include "core/io/file/file.h"
#include "core/string/encodings.h"
#include "support/ascii.h"

namespace carmine {
namespace {

constexpr size_t nowhere = std::string_view::npos;

// Calls `visit` with each pattern that the alternatives in `{…,…}` make, until it returns true.
template <typename Visit>
bool any_alternative(Context& cx, std::string_view pattern, int flags, const Visit& visit) {
  check_stack(cx);
  std::vector<size_t> cuts;
  size_t depth = 0;
  for (size_t i = 0; i < pattern.size() && (cuts.empty() || depth > 0); ++i) {
    const char c = pattern[i];
    if (c == '\\' && (flags & NoEscape) == 0) ++i;
    if ((c == '{' && depth++ == 0) || (c == ',' && depth == 1) || (c == '}' && depth > 0 && --depth == 0))
      cuts.push_back(i);
  }
  if (cuts.empty()) return visit(pattern);
  for (size_t i = 1; depth == 0 && i < cuts.size(); ++i) {
    std::string expanded(pattern.substr(0, cuts.front()));
    expanded.append(pattern.substr(cuts[i - 1] + 1, cuts[i] - cuts[i - 1] - 1)).append(pattern.substr(cuts.back() + 1));
    check_interrupts(cx);
    if (any_alternative(cx, expanded, flags, visit)) return true;
  }
  return false;
}

std::vector<std::string_view> split_at_slashes(std::string_view path) {
  std::vector<std::string_view> parts;
  for (size_t start = 0, end = 0; end != nowhere; start = end + 1) {
    end = path.find('/', start);
    parts.push_back(path.substr(start, end - start));
  }
  return parts;
}

class Matcher {
 public:
  Matcher(int flags, Encoding encoding) : flags_(flags), encoding_(encoding) {}

  bool has(GlobFlag flag) const { return (flags_ & flag) != 0; }

  // Only the last star ever needs to take more, so the time is at most the product of the two sizes.
  bool matches_name(std::string_view pattern, std::string_view name) const {
    if (name.starts_with('.') && !has(DotMatch) && !unescaped(pattern).starts_with('.')) return false;
    std::optional<std::string_view> after_star;
    std::string_view star_end;
    while (true) {
      if (pattern.starts_with('*')) {
        pattern.remove_prefix(1);
        after_star = pattern;
        star_end = name;
      } else if (name.empty()) {
        return pattern.empty();
      } else if (pattern.empty() || !matches_one(pattern, take(name))) {
        if (!after_star) return false;
        take(star_end);
        pattern = *after_star;
        name = star_end;
      }
    }
  }

  bool matches_path(std::string_view pattern, std::string_view path) const {
    if (!has(PathName)) return matches_name(pattern, path);
    const std::vector<std::string_view> parts = split_at_slashes(pattern);
    const std::vector<std::string_view> names = split_at_slashes(path);
    size_t after_stars = 0;
    size_t stars_end = 0;
    for (size_t part = 0, name = 0; part < parts.size() || name < names.size();) {
      if (part + 1 < parts.size() && parts[part] == "**") {
        after_stars = ++part;
        stars_end = name;
      } else if (part < parts.size() && name < names.size() && matches_name(parts[part], names[name])) {
        ++part;
        ++name;
      } else {
        if (after_stars == 0 || stars_end + 1 >= names.size() || !matches_name("*", names[stars_end])) return false;
        part = after_stars;
        name = ++stars_end;
      }
    }
    return true;
  }

  // The one name that the pattern matches, unless it has a wildcard.
  std::optional<std::string> literal(std::string_view pattern) const {
    std::string name;
    while (!pattern.empty()) {
      if (pattern[0] == '*' || pattern[0] == '?' || pattern[0] == '[') return std::nullopt;
      name += take(pattern = unescaped(pattern));
    }
    return name;
  }

 private:
  std::string_view unescaped(std::string_view pattern) const {
    return pattern.size() > 1 && pattern[0] == '\\' && !has(NoEscape) ? pattern.substr(1) : pattern;
  }

  std::string_view take(std::string_view& text) const {
    const std::string_view character = text.substr(0, text[0] > 0 ? 1 : character_step(encoding_, text));
    text.remove_prefix(character.size());
    return character;
  }

  bool is_between(std::string_view character, std::string_view least, std::string_view most) const {
    if (character == least || character == most || (character > least && character < most)) return true;
    if (!has(CaseFold) || character.size() + least.size() + most.size() > 3) return false;
    const char upper = ascii::to_upper(character[0]);
    return upper >= ascii::to_upper(least[0]) && upper <= ascii::to_upper(most[0]);
  }

  bool matches_set(std::string_view& pattern, std::string_view character) const {
    const bool is_negated = pattern.starts_with('!') || pattern.starts_with('^');
    if (is_negated) pattern.remove_prefix(1);
    bool found = false;
    while (!pattern.empty() && pattern[0] != ']') {
      const std::string_view least = take(pattern = unescaped(pattern));
      const bool is_range = pattern.size() > 1 && pattern[0] == '-' && pattern[1] != ']';
      found |= is_between(character, least, is_range ? take(pattern = unescaped(pattern.substr(1))) : least);
    }
    return !pattern.empty() && take(pattern) == "]" && found != is_negated;
  }

  bool matches_one(std::string_view& pattern, std::string_view character) const {
    if (pattern[0] == '?' || pattern[0] == '[') return take(pattern) == "?" || matches_set(pattern, character);
    const std::string_view wanted = take(pattern = unescaped(pattern));
    return is_between(character, wanted, wanted);
  }

  int flags_;
  Encoding encoding_;
};

// Walks the tree once, and carries into each directory the positions in the pattern that may match there.
class Search {
 public:
  Search(Context& cx, Array& found, std::string_view base, int flags, Encoding encoding, bool sorts)
      : cx_(cx),
        found_(found),
        base_(base),
        matcher_(flags & ~CaseFold, encoding),
        encoding_(encoding),
        sorts_(sorts) {}

  void run(std::string_view pattern) {
    if (pattern.empty()) return;
    const std::vector<std::string_view> texts = split_at_slashes(pattern);
    for (const std::string_view& text : texts) {
      const bool recurses = text == "**" && &text != &texts.back();
      const bool follows_recursion = !parts_.empty() && parts_.back().recurses;
      if (follows_recursion && (recurses || (text.empty() && &text != &texts.back()))) continue;
      parts_.push_back({text, matcher_.literal(text), recurses});
    }
    if (pattern.starts_with('/')) base_.clear();
    if (!base_.empty() && parts_.size() == 2 && parts_[0].recurses && parts_[1].text.empty()) add("/");
    visit("", {0}, true);
  }

 private:
  struct Part {
    std::string_view text;
    std::optional<std::string> literal;
    bool recurses;
  };
  struct Entry {
    std::string name;
    unsigned char type;
  };
  using Positions = std::vector<size_t>;

  void add(std::string_view path) { found_.push(cx_, String::create(cx_, path, encoding_)); }
  std::string locate(const std::string& path) const { return base_.empty() && path.empty() ? "." : base_ + path; }

  unsigned char type_of(const std::string& path) const {
    struct stat status{};
    return lstat(locate(path).c_str(), &status) == 0 ? IFTODT(status.st_mode) : mode_t{DT_UNKNOWN};
  }

  std::vector<Entry> list(const std::string& directory) const {
    std::vector<Entry> entries;
    DIR* stream = nullptr;
    if (open_descriptor(cx_, [&] { return (stream = opendir(locate(directory).c_str())) != nullptr ? 0 : -1; }) < 0) {
      if (errno == EMFILE || errno == ENFILE) raise_system_error(cx_, errno, directory);
      return entries;
    }
    const std::unique_ptr<DIR, int (*)(DIR*)> closer(stream, closedir);
    while (const dirent* entry = readdir(stream))
      entries.push_back(
          {entry->d_name, entry->d_type != DT_UNKNOWN ? entry->d_type : type_of(directory + entry->d_name)});
    if (sorts_) std::ranges::sort(entries, {}, &Entry::name);
    return entries;
  }

  void follow_literal(const std::string& directory, size_t position, const std::string& name, bool includes_self) {
    const std::string path = directory + name;
    if (position + 1 < parts_.size()) return visit(path + "/", {position + 1}, includes_self);
    if (!path.empty() && type_of(path) != DT_UNKNOWN) add(path);
  }

  // The positions that match the entry. Those of `**` come only for a real directory, so links make no cycle.
  Positions advance(const Positions& positions, const Entry& entry, bool includes_self) const {
    Positions next;
    for (const size_t position : positions) {
      const Part& part = parts_[position];
      if (entry.name == ".." || (entry.name == "." && (!includes_self || part.recurses))) continue;
      if (entry.name == "." && parts_[positions.front()].recurses && !matcher_.has(DotMatch)) continue;
      if (part.recurses ? entry.type == DT_DIR && matcher_.matches_name("*", entry.name)
                        : matcher_.matches_name(part.text, entry.name))
        next.push_back(part.recurses ? position : position + 1);
    }
    return next;
  }

  // `directory` is empty, or ends with a slash. `includes_self` says whether a wildcard may still match ".".
  void visit(const std::string& directory, Positions positions, bool includes_self) {
    check_stack(cx_);
    check_interrupts(cx_);
    for (size_t i = 0, count = positions.size(); i < count; ++i)
      if (parts_[positions[i]].recurses) positions.push_back(positions[i] + 1);
    std::ranges::sort(positions);
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    // No listing is asked for these: the only name that can match, and names that no wildcard does.
    const bool is_alone = positions.size() == 1;
    std::erase_if(positions, [&](size_t position) {
      const std::optional<std::string>& name = parts_[position].literal;
      if (!name || !(is_alone || name->empty() || name == "." || name == "..")) return false;
      follow_literal(directory, position, *name, includes_self);
      return true;
    });
    if (positions.empty()) return;
    for (const Entry& entry : list(directory)) {
      Positions next = advance(positions, entry, includes_self);
      if (std::erase(next, parts_.size()) > 0) add(directory + entry.name);
      if (!next.empty() && (entry.type == DT_DIR || entry.type == DT_LNK))
        visit(directory + entry.name + "/", next, false);
    }
  }

  Context& cx_;
  Array& found_;
  std::string base_;
  Matcher matcher_;
  Encoding encoding_;
  bool sorts_;
  std::vector<Part> parts_;
};

Array& glob(Context& cx, Value /*self*/, Value patterns, int64_t flags, Value base, Value sorts) {
  if (sorts != true_value && sorts != false_value)
    raise(cx, Builtin::ArgumentError, "expected true or false as sort: ", inspect(cx, sorts));
  std::string root(base.is_nil() ? "" : to_path(cx, base).view());
  if (!root.empty()) root += '/';
  Array* given = try_to_ary(cx, patterns);
  const Array& all = given != nullptr ? given->duplicate(cx) : Array::of(cx, {patterns});
  Array& found = Array::create(cx);
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].is<String>() && is_ascii_compatible(all[i].as<String>().encoding()) &&
        all[i].as<String>().view().find('\0') != nowhere)
      raise(cx, Builtin::ArgumentError, "nul-separated glob pattern is deprecated");
    const String& pattern = to_path(cx, all[i]);
    const Encoding encoding = pattern.encoding() == Encoding::UsAscii ? default_external(cx) : pattern.encoding();
    any_alternative(cx, pattern.view(), static_cast<int>(flags), [&](std::string_view alternative) {
      Search(cx, found, root, static_cast<int>(flags), encoding, sorts.is_truthy()).run(alternative);
      return false;
    });
  }
  return found;
}

bool matches(Context& cx, Value /*self*/, String& given, Value target, std::optional<Value> flags_argument) {
  const int flags = flags_argument ? to_int32(cx, *flags_argument) : 0;
  String& pattern = given.frozen_copy(cx);
  c_string(cx, pattern);
  String& path = to_path(cx, target);
  const std::optional<Encoding> encoding = compatible_encoding(pattern, path);
  if (!encoding) return false;
  auto visit = [&](std::string_view alternative) {
    return Matcher(flags, *encoding).matches_path(alternative, path.view());
  };
  return (flags & ExtendedGlob) != 0 ? any_alternative(cx, pattern.view(), flags, visit) : visit(pattern.view());
}

constexpr MethodDefinition functions[] = {method<matches>("fnmatch", "fnmatch?")};
constexpr MethodDefinition primitives[] = {method<glob>("dir_glob")};

}  // namespace

void define_globbing(Context& cx) {
  define_singleton_methods(cx, Builtin::File, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
