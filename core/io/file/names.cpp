// Taking paths apart, and putting them together.
#include <pwd.h>
#include <unistd.h>

#include <climits>
#include <memory>

#include "core/io/file/file.h"
#include "core/string/encodings.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

constexpr size_t nowhere = std::string_view::npos;

std::string_view without_final_slashes(std::string_view path) { return path.substr(0, path.find_last_not_of('/') + 1); }

std::string_view last_component(std::string_view path) {
  const std::string_view trimmed = without_final_slashes(path);
  return trimmed.empty() ? path.substr(0, 1) : trimmed.substr(trimmed.rfind('/') + 1);
}

std::string_view parent_of(std::string_view path) {
  const size_t first = std::min(path.find_first_not_of('/'), path.size());
  if (first > 1) path.remove_prefix(first - 1);
  const size_t slash = without_final_slashes(path).rfind('/');
  const std::string_view parent = slash == nowhere ? "" : without_final_slashes(path.substr(0, slash));
  return !parent.empty() ? parent : first > 0 ? "/" : ".";
}

std::string_view extension_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == nowhere || dot < name.find_first_not_of('.') ? "" : name.substr(dot);
}

String& basename(Context& cx, Value /*self*/, Value target, std::optional<Value> suffix_argument) {
  String* suffix = suffix_argument ? &to_str(cx, *suffix_argument) : nullptr;
  if (suffix != nullptr) require_ascii_compatible(cx, *suffix);
  String& path = to_path(cx, target);
  std::string_view name = last_component(path.view());
  if (suffix != nullptr && compatible_encoding(path, *suffix)) {
    const std::string_view ending = suffix->view();
    if (ending.size() == 2 && ending[1] == '*') {
      const size_t start = name.rfind(ending[0]);
      if (start != nowhere && start > 0 && start >= name.find_first_not_of('.')) name = name.substr(0, start);
    } else if (name.size() > ending.size() && name.ends_with(ending)) {
      name.remove_suffix(ending.size());
    }
  }
  return String::create(cx, name, path.encoding());
}

String& dirname(Context& cx, Value /*self*/, Value target, std::optional<int64_t> levels) {
  if (levels.value_or(1) < 0) raise(cx, Builtin::ArgumentError, "negative level: ", levels.value_or(1));
  const String& path = to_path(cx, target);
  std::string_view parent = path.view();
  for (int64_t level = std::min<int64_t>(levels.value_or(1), static_cast<int64_t>(path.size()) + 1); level > 0; --level)
    parent = parent_of(parent);
  return String::create(cx, parent, path.encoding());
}

String& extname(Context& cx, Value /*self*/, Value target) {
  const String& path = to_path(cx, target);
  return String::create(cx, extension_of(last_component(path.view())), path.encoding());
}

Array& split(Context& cx, Value self, Value target) {
  const String& path = to_path(cx, target);
  return Array::of(cx, {dirname(cx, self, path, std::nullopt), basename(cx, self, path, std::nullopt)});
}

String& join(Context& cx, Value self, Arguments parts);

String& part_to_join(Context& cx, Value part) {
  if (String* text = part.try_as<String>()) {
    require_ascii_compatible(cx, *text);
    c_string(cx, *text);
    return *text;
  }
  if (!part.is<Array>()) return to_path(cx, part);
  check_stack(cx);
  const RecursionGuard guard(cx, "join"_sym, part);
  if (guard.is_recursive()) raise(cx, Builtin::ArgumentError, "recursive array");
  return join(cx, nil, part.as<Array>().duplicate(cx).elements());
}

String& join(Context& cx, Value /*self*/, Arguments parts) {
  if (parts.empty()) return String::create(cx, "", Encoding::Binary);
  const String& first = part_to_join(cx, parts[0]);
  String& path = String::with_capacity(cx, first.size() + 32, first.encoding());
  path.append_bytes(cx, first.view());
  for (const Value value : parts.after(1)) {
    String& part = part_to_join(cx, value);
    if (part.view().starts_with('/'))
      path.resize(cx, without_final_slashes(path.view()).size());
    else if (!path.view().ends_with('/'))
      path.append_bytes(cx, "/");
    path.append(cx, part);
  }
  return path;
}

// `whole` is absolute and clean, and has no slash at its end: the root is empty.
void descend(std::string& whole, std::string_view path) {
  for (size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    const std::string_view name = path.substr(start, end - start);
    if (name == "..")
      whole.resize(whole.find_first_not_of('/') == nowhere ? whole.size() : whole.rfind('/'));
    else if (!name.empty() && name != ".")
      whole.append("/").append(name);
  }
}

String& expand(Context& cx, String& path, Value base, bool expands_home) {
  std::string_view rest = path.view();
  std::string whole;
  Encoding encoding = path.encoding();
  if (expands_home && rest.starts_with('~')) {
    const std::string_view user = rest.substr(0, rest.find('/')).substr(1);
    const std::string home = home_directory(cx, user);
    if (!home.starts_with('/'))
      raise(cx, Builtin::ArgumentError, "non-absolute home", user.empty() ? "" : " of ", user);
    descend(whole, home);
    rest.remove_prefix(user.size() + 1);
  } else if (rest.starts_with('/')) {
    whole.assign(std::min(rest.find_first_not_of('/'), rest.size()) - 1, '/');
    if (whole.size() + 1 == rest.size()) return path;
  } else {
    String& directory = base.is_nil() ? String::create(cx, current_directory(cx), default_external(cx))
                                      : expand(cx, to_path(cx, base), nil, expands_home);
    encoding = directory.is_ascii() && !path.empty() ? encoding : common_encoding(cx, path, directory);
    whole = without_final_slashes(directory.view());
  }
  descend(whole, rest);
  if (encoding == Encoding::UsAscii) encoding = default_external(cx);
  return String::create(cx, whole.empty() ? "/" : whole, encoding);
}

template <bool ExpandsHome>
String& expand_path(Context& cx, Value /*self*/, Value target, std::optional<Value> base) {
  return expand(cx, to_path(cx, target), base.value_or(nil), ExpandsHome);
}

bool is_absolute(Context& cx, Value /*self*/, Value target) { return to_path(cx, target).view().starts_with('/'); }
String& path_of(Context& cx, Value /*self*/, Value target) { return to_path(cx, target); }

// Like `descend`, but it follows links. Unlike realpath(3), it lets ".." follow a file, and the last name be missing.
void descend_links(Context& cx, std::string& whole, std::string_view path, bool must_exist, int& links) {
  constexpr int most_links = 40;
  if (path.starts_with('/')) whole.clear();
  for (size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    descend(whole, path.substr(start, end - start));
    const bool is_needed = must_exist || end < path.size();
    char target[PATH_MAX];
    const ssize_t size = readlink(whole.empty() ? "/" : whole.c_str(), target, sizeof(target));
    if (size < 0 && (errno == EINVAL || (errno == ENOENT && !is_needed))) continue;
    if (size >= 0) errno = ELOOP;
    if (size < 0 || ++links > most_links) raise_errno(cx, "realpath_rec", String::create(cx, whole));
    descend(whole, "..");
    descend_links(cx, whole, {target, static_cast<size_t>(size)}, is_needed, links);
  }
}

template <bool MustExist>
String& real_path(Context& cx, Value self, Value target, std::optional<Value> base) {
  const String& given = to_path(cx, target);
  const bool is_based = !base.value_or(nil).is_nil() && !given.view().starts_with('/');
  const String& path = is_based ? join(cx, self, {to_path(cx, base.value_or(nil)), given}) : given;
  if (MustExist && access(path.data(), F_OK) < 0 && errno != ENOTDIR)
    raise_errno(cx, "rb_check_realpath_internal", path);
  std::string whole(path.view().starts_with('/') ? "" : without_final_slashes(current_directory(cx)));
  int links = 0;
  descend_links(cx, whole, path.view(), MustExist, links);
  String& found = String::create(cx, whole.empty() ? "/" : whole,
                                 path.encoding() == given.encoding() ? given.encoding() : default_external(cx));
  String& result = try_transcode(cx, found, given.encoding());
  if (MustExist) result.set_encoding(cx, given.encoding());
  if (!result.is_valid()) result.set_encoding(cx, default_external(cx));
  if (!result.is_valid()) result.set_encoding(cx, Encoding::Binary);
  return result;
}

constexpr MethodDefinition functions[] = {
    method<basename>("basename"),
    method<dirname>("dirname"),
    method<extname>("extname"),
    method<split>("split"),
    method<join>("join"),
    method<expand_path<true>>("expand_path"),
    method<expand_path<false>>("absolute_path"),
    method<is_absolute>("absolute_path?"),
    method<path_of>("path"),
    method<real_path<true>>("realpath"),
    method<real_path<false>>("realdirpath"),
};

}  // namespace

String& to_path(Context& cx, Value value) {
  if (!value.is<String>())
    if (const Value named = try_call(cx, value, "to_path"_sym); !named.is_undefined()) value = named;
  String& path = to_str(cx, value);
  if (!is_ascii_compatible(path.encoding()))
    raise(cx, Builtin::CompatibilityError, "incompatible character encoding: ", name_of(path.encoding()));
  if (path.view().find('\0') != nowhere) raise(cx, Builtin::ArgumentError, "path name contains null byte");
  return path.duplicate(cx);
}

const char* c_string(Context& cx, const String& text) {
  if (text.view().contains('\0')) raise(cx, Builtin::ArgumentError, "string contains null byte");
  return text.data();
}

std::string current_directory(Context& cx) {
  const std::unique_ptr<char, decltype(&free)> path(getcwd(nullptr, 0), free);
  if (path == nullptr) raise_system_error(cx, errno, "getcwd");
  return path.get();
}

std::string home_directory(Context& cx, std::string_view user) {
  if (const char* home = user.empty() ? getenv("HOME") : nullptr) return home;
  const passwd* entry = user.empty() ? getpwuid(getuid()) : getpwnam(std::string(user).c_str());
  if (entry != nullptr) return entry->pw_dir;
  if (user.empty()) raise(cx, Builtin::ArgumentError, "couldn't find HOME for uid '", getuid(), "'");
  raise(cx, Builtin::ArgumentError, "user ", user, " doesn't exist");
}

void define_file_names(Context& cx) {
  Module& file = cx.builtin(Builtin::File);
  define_singleton_methods(cx, file, functions);
  set_constant(cx, file, "SEPARATOR"_sym, deduplicate(cx, String::ascii(cx, "/")));
  set_constant(cx, file, "Separator"_sym, deduplicate(cx, String::ascii(cx, "/")));
  set_constant(cx, file, "PATH_SEPARATOR"_sym, deduplicate(cx, String::ascii(cx, ":")));
  set_constant(cx, file, "ALT_SEPARATOR"_sym, nil);
}

}  // namespace carmine
