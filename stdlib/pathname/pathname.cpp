// What Pathname works out from the text alone, without asking the file system.
#include "stdlib/pathname/pathname.h"

#include <algorithm>
#include <string>
#include <vector>

#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

using Names = std::vector<std::string_view>;

bool is_absolute(std::string_view path) { return path.starts_with('/'); }

// The names point into `path`.
Names split(std::string_view path) {
  Names names;
  for (size_t start = 0; (start = path.find_first_not_of('/', start)) != std::string_view::npos;)
    start += names.emplace_back(path.substr(start, path.find('/', start) - start)).size();
  return names;
}

std::string_view up_to_end_of(std::string_view path, std::string_view name) { return {path.begin(), name.end()}; }

std::string assemble(bool absolute, const Names& names) {
  if (names.empty()) return absolute ? "/" : ".";
  std::string path;
  for (const std::string_view name : names) (absolute || !path.empty() ? path += '/' : path) += name;
  return path;
}

// Without `.`, and without a `..` that the root absorbs. If `collapses`, a `..` also takes the name before it away.
Names clean_names(std::string_view path, bool collapses) {
  Names kept;
  for (const std::string_view name : split(path)) {
    if (name == "." || (name == ".." && kept.empty() && is_absolute(path))) continue;
    if (collapses && name == ".." && !kept.empty() && kept.back() != "..")
      kept.pop_back();
    else
      kept.push_back(name);
  }
  return kept;
}

// The library's pathname.rb, and subclasses, know it as an instance variable.
String& text_of(Context& cx, Value pathname) { return to_str(cx, get_field(cx, pathname, "@path"_sym)); }
String& own_text(Context& cx, Value self) { return text_of(cx, self); }
String& to_s(Context& cx, Value self) { return text_of(cx, self).duplicate(cx); }

void initialize(Context& cx, Value self, Value path) {
  const Value converted = path.is<String>() ? undefined : try_call(cx, path, "to_path"_sym);
  String* text = try_to_str(cx, converted.is_undefined() ? path : converted);
  if (text == nullptr) raise(cx, Builtin::TypeError, "Pathname.new requires a String, #to_path or #to_str");
  if (!is_ascii_compatible(text->encoding()))
    raise(cx, Builtin::CompatibilityError, "incompatible character encoding: ", name_of(text->encoding()));
  if (text->view().contains('\0')) raise(cx, Builtin::ArgumentError, "path name contains null byte");
  set_field(cx, self, "@path"_sym, text->duplicate(cx));
}

String* text_if_pathname(Context& cx, Value other) {
  const Value constant = get_constant(cx, cx.builtin(Builtin::Object), "Pathname"_sym);
  const auto& pathname = constant.as<Module>();
  return is_kind_of(cx, other, pathname) ? &text_of(cx, other) : nullptr;
}

bool equals(Context& cx, Value self, Value other) {
  String* text = text_if_pathname(cx, other);
  return text != nullptr && text->equals(text_of(cx, self));
}

// A separator sorts before any other byte, so that a folder's contents follow it directly.
std::optional<int> compare_paths(Context& cx, Value self, Value other) {
  const String* text = text_if_pathname(cx, other);
  if (text == nullptr) return std::nullopt;
  const std::string_view left = text_of(cx, self).view();
  const std::string_view right = text->view();
  auto rank = [](char byte) { return byte == '/' ? 0 : static_cast<unsigned char>(byte); };
  const auto order = std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end(),
                                                            [&](char a, char b) { return rank(a) <=> rank(b); });
  return std::is_lt(order) ? -1 : static_cast<int>(std::is_gt(order));
}

bool starts_at_root(Context& cx, Value self) { return is_absolute(text_of(cx, self).view()); }
bool is_relative(Context& cx, Value self) { return !starts_at_root(cx, self); }
bool is_root(Context& cx, Value self) { return starts_at_root(cx, self) && split(text_of(cx, self).view()).empty(); }

String& clean(Context& cx, Value self, bool minds_links) {
  const String& text = text_of(cx, self);
  const std::string_view path = text.view();
  Names names = clean_names(path, !minds_links);
  // A link to a folder differs from the folder, so what asks for the folder stays.
  if (minds_links && !names.empty() && names.back() != "..") {
    if (split(path).back() == ".")
      names.emplace_back(".");
    else if (path.ends_with('/'))
      names.emplace_back("");
  }
  return String::create(cx, assemble(is_absolute(path), names), text.encoding());
}

// Only at the seam do `.` and `..` cancel anything. The rest of both stays as it was written.
String& append(Context& cx, Value /*self*/, String& base, String& addition) {
  if (is_absolute(addition.view())) return addition;
  Names left = split(base.view());
  const Names right = split(addition.view());
  auto next = right.begin();
  while (true) {
    next = std::find_if(next, right.end(), [](std::string_view name) { return name != "."; });
    while (!left.empty() && left.back() == ".") left.pop_back();
    if (next == right.end() || *next != ".." || left.empty() || left.back() == "..") break;
    left.pop_back();
    ++next;
  }
  while (left.empty() && is_absolute(base.view()) && next != right.end() && *next == "..") ++next;
  std::string path(left.empty() ? base.view().substr(0, base.view().find_first_not_of('/'))
                                : up_to_end_of(base.view(), left.back()));
  if (next != right.end())
    (left.empty() ? path : path += '/') += std::string_view(next->begin(), addition.view().end());
  else if (path.empty())
    path = ".";
  return String::create(cx, path, common_encoding(cx, base, addition));
}

String& route_from(Context& cx, Value self, Value base) {
  String& to = text_of(cx, self);
  String& from = text_of(cx, base);
  const Names destination = clean_names(to.view(), true);
  const Names origin = clean_names(from.view(), true);
  auto shown_origin = [&]() -> String& { return inspect(cx, clean(cx, base, false)); };
  if (is_absolute(to.view()) != is_absolute(from.view()))
    raise(cx, Builtin::ArgumentError, "different prefix: \"", is_absolute(to.view()) ? "/" : "", "\" and ",
          shown_origin());
  const auto [descent, ascent] = std::ranges::mismatch(destination, origin);
  if (ascent != origin.end() && *ascent == "..")
    raise(cx, Builtin::ArgumentError, "base_directory has ..: ", shown_origin());
  Names route(origin.end() - ascent, "..");
  route.insert(route.end(), descent, destination.end());
  return String::create(cx, assemble(false, route), to.encoding());
}

Array& names_of(Context& cx, Value self) {
  const String& text = text_of(cx, self);
  Array& names = Array::create(cx);
  for (const std::string_view name : split(text.view())) names.push(cx, String::create(cx, name, text.encoding()));
  return names;
}

// The folders that lead to it, from the outermost in.
Array& ancestors_of(Context& cx, Value self) {
  const String& text = text_of(cx, self);
  const Names names = split(text.view());
  Array& paths = Array::create(cx);
  if (is_absolute(text.view()) && !names.empty()) paths.push(cx, String::create(cx, "/", text.encoding()));
  for (size_t i = 0; i + 1 < names.size(); ++i)
    paths.push(cx, String::create(cx, up_to_end_of(text.view(), names[i]), text.encoding()));
  return paths;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<to_s>("to_s", "to_path"),
    method<equals>("==", "===", "eql?"),
    method<compare_paths>("<=>"),
    method<starts_at_root>("absolute?"),
    method<is_relative>("relative?"),
    method<is_root>("root?"),
};

constexpr MethodDefinition primitives[] = {
    method<own_text>("pathname_text"),  method<clean>("pathname_clean"),
    method<append>("pathname_append"),  method<route_from>("pathname_route"),
    method<names_of>("pathname_names"), method<ancestors_of>("pathname_ancestors"),
};

}  // namespace

void define_pathname(Context& cx) {
  define_methods(cx, define_class(cx, cx.builtin(Builtin::Object), "Pathname"_sym, cx.builtin(Builtin::Object)),
                 methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine
