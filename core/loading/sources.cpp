#include "core/loading/sources.h"

#include <algorithm>

#include "core/loading/loading.h"
#include "vm/binding.h"
#include "vm/globals.h"

namespace carmine {
namespace {

constexpr std::string_view host_folder = "/(host)";

struct Sources {
  Hash* provided;
  Array* allowed_folders;  // Null if all are.
};

Array& load_path(Context& cx) { return get_global(cx, "$LOAD_PATH"_sym).as<Array>(); }

// An expanded path has no `..` in it.
bool is_allowed(Context& cx, String& path) {
  const Array* folders = cx.state<Sources>().allowed_folders;
  if (folders == nullptr) return true;
  auto holds_it = [&](Value folder) { return path.view().starts_with(folder.as<String>().view()); };
  return std::ranges::any_of(folders->elements(), holds_it) && expand_path(cx, path).view() == path.view();
}

}  // namespace

void provide_source(Context& cx, std::string_view path, std::string_view text) {
  Hash*& provided = cx.state<Sources>().provided;
  if (provided == nullptr) {
    provided = &Hash::create(cx);
    const Value folder = String::create(cx, host_folder);
    load_path(cx).splice(cx, 0, 0, {&folder, 1});
  }
  provided->set(cx, expand_path(cx, join_text(cx, host_folder, "/", path)), String::create(cx, text));
}

const String* provided_source(Context& cx, String& absolute_path) {
  Hash* provided = cx.state<Sources>().provided;
  return provided != nullptr ? provided->find(cx, absolute_path).try_as<String>() : nullptr;
}

void confine_to_load_path(Context& cx) {
  Array& folders = Array::create(cx);
  for (const Value folder : load_path(cx).elements())
    if (const String* real = real_path_of(cx, folder.as<String>())) folders.push(cx, join_text(cx, *real, "/"));
  cx.state<Sources>().allowed_folders = &folders;
}

bool is_loadable(Context& cx, String& path) {
  return provided_source(cx, path) != nullptr || (is_allowed(cx, path) && is_readable_file(path));
}

}  // namespace carmine
