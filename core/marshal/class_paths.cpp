#include "core/marshal/class_paths.h"

#include "vm/classes/constants.h"

namespace carmine::marshal {

Module& module_at_path(Context& cx, String& path) {
  const std::string_view text = path.view();
  if (text.empty() || text[0] == '#') raise(cx, Builtin::ArgumentError, "can't retrieve anonymous class ", path);
  // A dump gives the name of a class that is itself a value as bare bytes.
  const Encoding encoding = path.encoding() == Encoding::Binary ? Encoding::Utf8 : path.encoding();
  Module* module = &cx.builtin(Builtin::Object);
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find("::", start), text.size());
    String& name = String::create(cx, text.substr(start, end - start), encoding);
    const Constant* constant =
        name.is_valid() ? find_constant(cx, *module, intern(cx, name), ConstantSearch::Own, true).constant : nullptr;
    start = end + 2;
    if (constant == nullptr) raise(cx, Builtin::ArgumentError, "undefined class/module ", text.substr(0, start));
    module = constant->value.try_as<Module>();
    if (module == nullptr) raise(cx, Builtin::TypeError, path, " does not refer to class/module");
  }
  return *module;
}

String& path_of(Context& cx, Module& module) {
  String& path = display_name(cx, module);
  if (path.view().starts_with('#'))
    raise(cx, Builtin::TypeError, "can't dump anonymous ", module.is_class() ? "class " : "module ", path);
  if (&module_at_path(cx, path) != &module) raise(cx, Builtin::TypeError, path, " can't be referred to");
  return path;
}

}  // namespace carmine::marshal
