// `require`, `require_relative` and `load`.
#include "core/loading/loading.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <filesystem>

#include "compiler/precompiled/files.h"
#include "core/core.h"
#include "core/loading/gems.h"
#include "core/loading/sources.h"
#include "core/thread/details.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/concurrency/isolation.h"
#include "vm/globals.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

namespace filesystem = std::filesystem;

// A feature that some thread is loading.
struct Loading {
  String* feature;
  Thread* thread;
  WaitList waiters;
};

// An entry of the load path, as it was when it was last resolved.
struct ResolvedFolder {
  String* given = nullptr;
  String* real = nullptr;
};

struct Loader {
  Array* load_path;
  Vector<ResolvedFolder> resolved_folders;
  Array* features;
  Array* indexed_features;              // What `features` held when `index` was made.
  IdentityMap<Vector<String*>*> index;  // The features, by `index_key`.
  Hash* real_paths;                     // From a loaded file's real path to its feature.
  Vector<Loading*> loadings;
  std::span<const Extension> extensions;
  Vector<const Extension*> defined_extensions;
  String* prefix;
};

String& to_path(Context& cx, Value value) {
  const Value converted = value.is<String>() ? undefined : try_call(cx, value, "to_path"_sym);
  String& path = to_str(cx, converted.is_undefined() ? value : converted);
  if (path.view().contains('\0')) raise(cx, Builtin::ArgumentError, "path name contains null byte");
  return path;
}

[[noreturn]] void raise_load_error(Context& cx, std::string_view reason, String& path) {
  Object& error = make_error(cx, Builtin::LoadError, reason, " -- ", path);
  force_field(cx, error, "path"_sym, path);
  raise(cx, error);
}

bool is_anchored(std::string_view path) {
  return path.starts_with('/') || path.starts_with('~') || path.starts_with("./") || path.starts_with("../");
}

// No part of it is `.` or `..`, and no slash is doubled.
bool is_plain(std::string_view path) {
  if (path.contains("//")) return false;
  for (size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    if (dot > 0 && path[dot - 1] != '/') continue;
    const std::string_view part = path.substr(dot, path.find('/', dot) - dot);
    if (part == "." || part == "..") return false;
  }
  return true;
}

// It walks the path once, where `realpath` does so again for each part.
bool exists_without_links(const String& path) {
  open_how how{.flags = O_PATH | O_CLOEXEC, .mode = 0, .resolve = RESOLVE_NO_SYMLINKS};
  const auto descriptor = static_cast<int>(syscall(SYS_openat2, AT_FDCWD, path.data(), &how, sizeof how));
  if (descriptor >= 0) close(descriptor);
  return descriptor >= 0;
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Without symbolic links, if it exists. A relative one depends on the working directory, so it is resolved each time.
String& real_folder(Context& cx, size_t index, String& given) {
  Vector<ResolvedFolder>& known = cx.state<Loader>().resolved_folders;
  if (index < known.size() && known[index].given != nullptr && known[index].given->equals(given))
    return *known[index].real;
  String& expanded = expand_path(cx, given);
  String* real = real_path_of(cx, expanded);
  if (real == nullptr) real = &expanded;
  if (index >= known.size()) known.resize(index + 1);
  known[index] = {given.view().starts_with('/') ? &given.frozen_copy(cx) : nullptr, real};
  return *real;
}

// The absolute paths where a file of some name may be. They are made only as far as they are needed.
class Candidates {
 public:
  Candidates(Context& cx, String& name) : cx_(cx), name_(&name) {
    if (is_anchored(name.view())) {
      name_ = &expand_path(cx, name);
      return;
    }
    const Array& folders = *cx.state<Loader>().load_path;
    folders_.reserve(folders.size());
    for (size_t i = 0; i < folders.size(); ++i) folders_.push_back(&real_folder(cx, i, to_path(cx, folders[i])));
  }

  String* first_readable() const {
    if (is_absolute()) return is_loadable(cx_, *name_) ? name_ : nullptr;
    for (String* folder : folders_)
      if (String& path = path_in(*folder); is_loadable(cx_, path)) return &path;
    return nullptr;
  }

  bool contains(const String* feature) const {
    const std::string_view path = feature->view();
    const std::string_view name = name_->view();
    if (is_absolute()) return path == name;
    if (!is_plain(name))
      return std::ranges::any_of(folders_, [&](String* folder) { return path_in(*folder).view() == path; });
    if (path.size() <= name.size() || !path.ends_with(name) || path[path.size() - name.size() - 1] != '/') return false;
    const std::string_view wanted = path.substr(0, std::max<size_t>(path.size() - name.size() - 1, 1));
    return std::ranges::any_of(folders_, [&](String* folder) { return folder->view() == wanted; });
  }

  const String& name() const { return *name_; }

 private:
  bool is_absolute() const { return name_->view().starts_with('/'); }
  String& path_in(String& folder) const {
    String& path = join_text(cx_, folder, "/", *name_);
    return is_plain(name_->view()) && folder.view() != "/" ? path : expand_path(cx_, path);
  }

  Context& cx_;
  String* name_;
  Vector<String*> folders_;
};

Value index_key(Context& cx, const String& path) {
  return Value::fixnum(static_cast<uint32_t>(hash_bytes(file_name_of(path.view()), cx.hash_seed)));
}

// The loaded features that may have the same file name. A program can change `$LOADED_FEATURES` at any time, so the
// index is checked against it.
std::span<String* const> features_named_like(Context& cx, const String& path) {
  auto& loader = cx.state<Loader>();
  const std::span<const Value> features = loader.features->elements();
  const std::span<const Value> indexed = loader.indexed_features->elements();
  if (indexed.size() > features.size() || std::memcmp(indexed.data(), features.data(), indexed.size_bytes()) != 0) {
    loader.index.clear();
    loader.indexed_features->resize(cx, 0);
  }
  for (Value added : features.subspan(loader.indexed_features->size())) {
    loader.indexed_features->push(cx, added);
    if (!added.is<String>()) continue;
    Vector<String*>*& namesakes = loader.index[index_key(cx, added.as<String>())];
    if (namesakes == nullptr) namesakes = &heap::make<Vector<String*>>();
    namesakes->push_back(&added.as<String>().frozen_copy(cx));
  }
  const Vector<String*>* namesakes = loader.index.get(index_key(cx, path));
  return namesakes != nullptr ? std::span(*namesakes) : std::span<String* const>();
}

bool is_loaded(Context& cx, const String& feature) {
  return std::ranges::count(features_named_like(cx, feature), feature.view(), &String::view) > 0;
}

bool is_loaded(Context& cx, const Candidates& paths) {
  return std::ranges::any_of(features_named_like(cx, paths.name()),
                             [&](String* feature) { return paths.contains(feature); });
}

Loading* find_loading(Context& cx, const String& feature) {
  for (Loading* loading : cx.state<Loader>().loadings)
    if (loading->feature->view() == feature.view()) return loading;
  return nullptr;
}

Unit& load_unit(Context& cx, String& path) {
  if (const String* provided = provided_source(cx, path))
    return compile_source(cx, {.text = provided->view(), .encoding = Encoding::Utf8, .path = path, .is_file = true})
        .unit;
  const std::string text = read_source(cx, path);
  const SourceText source{.text = text, .encoding = Encoding::Utf8, .path = path, .is_file = true};
  const std::optional<std::string> precompiled = read_precompiled_file(std::string(path.view()));
  Unit* loaded = precompiled ? load_precompiled_source(cx, source, *precompiled) : nullptr;
  return loaded != nullptr ? *loaded : compile_source(cx, source).unit;
}

void run_file(Context& cx, String& path, String* real_path, Module* wrapper) {
  Unit& unit = load_unit(cx, path);
  unit.real_path = real_path;
  run_program(cx, unit, wrapper);
}

// Returns false if the feature is loaded already, or this thread is loading it.
template <typename Load>
bool load_once(Context& cx, String& feature, Load load) {
  auto& loader = cx.state<Loader>();
  while (Loading* other = find_loading(cx, feature)) {
    if (other->thread == cx.thread) {
      warn_if_verbose(cx, "loading in progress, circular require considered harmful - ", feature);
      return false;
    }
    other->waiters.wait_once(cx, std::nullopt);
  }
  if (is_loaded(cx, feature)) return false;
  auto& loading = heap::make<Loading>(&feature.frozen_copy(cx), cx.thread, WaitList());
  loader.loadings.push_back(&loading);
  const ScopeExit done([&] {
    std::erase(loader.loadings, &loading);
    loading.waiters.wake_all();
  });
  load();
  loader.features->push(cx, *loading.feature);
  return true;
}

bool require_file(Context& cx, String& path) {
  Hash& real_paths = *cx.state<Loader>().real_paths;
  String* real = real_path_of(cx, path);
  if (auto* same_file = real != nullptr ? real_paths.find(cx, *real).try_as<String>() : nullptr;
      same_file != nullptr && is_loaded(cx, *same_file))
    return false;
  return load_once(cx, path, [&] {
    prepare_if_rubygems(cx, path);
    run_file(cx, path, real, nullptr);
    if (real != nullptr) real_paths.set(cx, *real, path);
  });
}

std::string_view stem_of(const String& feature) {
  const std::string_view name = feature.view();
  return name.ends_with(".rb") || name.ends_with(".so") ? name.substr(0, name.size() - 3) : name;
}

const Extension* find_extension(Context& cx, std::string_view stem) {
  const std::span<const Extension> extensions = cx.state<Loader>().extensions;
  const auto found = std::ranges::find(extensions, stem, &Extension::feature);
  return found != extensions.end() ? &*found : nullptr;
}

// A program may take the feature out of `$LOADED_FEATURES`, but the extension is defined once.
bool require_extension(Context& cx, const Extension& extension, String& feature) {
  return load_once(cx, feature, [&] {
    Vector<const Extension*>& defined = cx.state<Loader>().defined_extensions;
    if (std::ranges::count(defined, &extension) > 0) return;
    load_extension(cx, extension);
    defined.push_back(&extension);
  });
}

bool is_in_library(Context& cx, const String& path) {
  return cx.state<Loader>().prefix != nullptr && path.view().starts_with(library_file(cx, "").view());
}

bool require(Context& cx, Value /*self*/, Value name) {
  const MainRactorScope scope(cx);
  String& feature = to_path(cx, name);
  const std::string_view stem = stem_of(feature);
  if (!feature.view().ends_with(".so")) {
    String& file = join_text(cx, stem, ".rb");
    const Candidates paths(cx, file);
    if (is_loaded(cx, paths) || is_loaded(cx, file)) return false;
    if (String* path = paths.first_readable()) {
      if (!is_in_library(cx, *path) || !defer_to_gems(cx, feature)) return require_file(cx, *path);
      return call(cx, cx.main_object, "require"_sym, {feature}).is_truthy();
    }
  }
  String& native = join_text(cx, stem, ".so");
  if (is_loaded(cx, native)) return false;
  const Extension* extension = find_extension(cx, stem);
  if (extension != nullptr && (!extension->is_of_gem || feature.view().ends_with(".so")))
    return require_extension(cx, *extension, native);
  if (const String* path = Candidates(cx, native).first_readable())
    raise(cx, Builtin::LoadError, "Carmine cannot load C extensions - ", *path);
  if (is_loaded(cx, feature)) return false;
  if (is_anchored(stem) || !activate_gem_with(cx, feature)) raise_load_error(cx, "cannot load such file", feature);
  return require(cx, nil, feature);
}

FeatureState state_of(Context& cx, const Loading& loading) {
  return loading.thread == cx.thread ? FeatureState::LoadingOnThisThread : FeatureState::Pending;
}

FeatureState feature_state(Context& cx, String& feature) {
  if (!feature.view().ends_with(".so")) {
    const Candidates paths(cx, join_text(cx, stem_of(feature), ".rb"));
    for (const Loading* loading : cx.state<Loader>().loadings)
      if (paths.contains(loading->feature)) return state_of(cx, *loading);
    if (is_loaded(cx, paths)) return FeatureState::Loaded;
  }
  if (feature.view().ends_with(".rb")) return FeatureState::Pending;
  const String& native = join_text(cx, stem_of(feature), ".so");
  if (const Loading* loading = find_loading(cx, native)) return state_of(cx, *loading);
  return is_loaded(cx, native) ? FeatureState::Loaded : FeatureState::Pending;
}

Array* resolve_feature_path(Context& cx, Value /*self*/, Value name) {
  String& feature = to_path(cx, name);
  String* path = Candidates(cx, join_text(cx, stem_of(feature), ".rb")).first_readable();
  if (path != nullptr && !feature.view().ends_with(".so")) return &Array::of(cx, {"rb"_sym, *path});
  return find_extension(cx, stem_of(feature)) != nullptr
             ? &Array::of(cx, {"so"_sym, join_text(cx, stem_of(feature), ".so")})
             : nullptr;
}

// Null in code that came from no file.
String* calling_folder(Context& cx) {
  const Env* env = user_env(cx);
  const Unit* unit = env != nullptr ? env->code().unit : nullptr;
  if (unit == nullptr || unit->path->view().starts_with("(eval at ")) return nullptr;
  const filesystem::path folder =
      filesystem::path((unit->real_path != nullptr ? unit->real_path : unit->path)->view()).parent_path();
  return &String::create(cx, folder.empty() ? "." : folder.native());
}

String* current_folder(Context& cx, Value /*self*/) { return calling_folder(cx); }

bool require_relative(Context& cx, Value self, Value name) {
  String* folder = calling_folder(cx);
  if (folder == nullptr) raise(cx, Builtin::LoadError, "cannot infer basepath");
  String& path = to_path(cx, name);
  return require(cx, self, expand_path(cx, path.view().starts_with('/') ? path : join_text(cx, *folder, "/", path)));
}

bool load(Context& cx, Value /*self*/, Value name, std::optional<Value> wrap) {
  String& file = to_path(cx, name);
  String* path = Candidates(cx, file).first_readable();
  if (path == nullptr && is_loadable(cx, file)) path = &file;
  if (path == nullptr) raise_load_error(cx, "cannot load such file", file);
  Module* wrapper = wrap.value_or(nil).try_as<Module>();
  if ((wrapper == nullptr || wrapper->is_class()) && wrap.value_or(nil).is_truthy())
    wrapper = &create_module(cx, cx.builtin(Builtin::Module));
  run_file(cx, *path, real_path_of(cx, *path), wrapper);
  return true;
}

String* prefix(Context& cx, Value /*self*/) { return cx.state<Loader>().prefix; }

constexpr MethodDefinition functions[] = {method<require>("require"), method<require_relative>("require_relative"),
                                          method<load>("load"), method<current_folder>("__dir__")};
constexpr MethodDefinition load_path_methods[] = {method<resolve_feature_path>("resolve_feature_path")};
constexpr MethodDefinition primitives[] = {method<prefix>("installation_prefix")};

}  // namespace

void set_extensions(Context& cx, std::span<const Extension> extensions) { cx.state<Loader>().extensions = extensions; }

void load_extension(Context& cx, const Extension& extension) {
  // Its methods are built-in ones, and defining them calls no hook.
  cx.booted = false;
  const ScopeExit restore([&] { cx.booted = true; });
  if (extension.define != nullptr) extension.define(cx);
  if (!extension.folder.empty()) run_prelude(cx, extension.folder);
}

void set_installation(Context& cx, std::string_view prefix) {
  auto& loader = cx.state<Loader>();
  loader.prefix = &String::create(cx, prefix).frozen_copy(cx);
  for (const char* library : {"/lib/ruby/site_ruby/4.0.0", "/lib/ruby/4.0.0"}) {
    String& folder = join_text(cx, prefix, library);
    set_field(cx, folder, "@gem_prelude_index"_sym, folder);  // RubyGems puts gems before the first that has this.
    folder.freeze();
    loader.load_path->push(cx, folder);
  }
}

String& library_file(Context& cx, std::string_view name) {
  return join_text(cx, *cx.state<Loader>().prefix, "/lib/ruby/4.0.0/", name);
}

void provide_feature(Context& cx, std::string_view file) {
  cx.state<Loader>().features->push(cx, String::create(cx, file));
}

bool require_if_found(Context& cx, std::string_view file) {
  const MainRactorScope scope(cx);
  String* path = Candidates(cx, String::create(cx, file)).first_readable();
  return path != nullptr && require_file(cx, *path);
}

String& expand_path(Context& cx, String& path) {
  if (path.view().starts_with('~')) return to_str(cx, call(cx, cx.builtin(Builtin::File), "expand_path"_sym, {path}));
  if (path.view().starts_with('/') && is_plain(path.view())) return path.duplicate(cx);
  std::error_code error;
  const filesystem::path absolute = filesystem::absolute(path.empty() ? "." : path.view(), error).lexically_normal();
  if (error) raise_system_error(cx, error.value(), path.view());
  return String::create(cx, (absolute.has_filename() ? absolute : absolute.parent_path()).native(), path.encoding());
}

std::string read_source(Context& cx, String& path) {
  std::optional<std::string> text =
      path.view() == "-" ? read_whole_file(STDIN_FILENO) : read_whole_file(std::string(path.view()));
  if (!text) raise_load_error(cx, std::strerror(errno), path);
  return std::move(*text);
}

String* real_path_of(Context& cx, const String& path) {
  const std::string_view given = path.view();
  if (given.starts_with('/') && !given.ends_with('/') && is_plain(given) && exists_without_links(path))
    return &String::create(cx, given).frozen_copy(cx);
  char resolved[PATH_MAX];
  return realpath(path.data(), resolved) != nullptr ? &String::create(cx, resolved).frozen_copy(cx) : nullptr;
}

bool is_readable_file(const String& path) {
  struct stat status{};
  return stat(path.data(), &status) == 0 && !S_ISDIR(status.st_mode) && access(path.data(), R_OK) == 0;
}

void define_loading(Context& cx) {
  auto& loader = cx.state<Loader>();
  for (Array** list : {&loader.load_path, &loader.features, &loader.indexed_features}) *list = &Array::create(cx);
  loader.real_paths = &Hash::create(cx);
  for (const char* in_core : {"enumerator.so", "thread.rb", "fiber.so", "rational.so", "complex.so", "pathname.so",
                              "ruby2_keywords.rb", "set.rb"})
    provide_feature(cx, in_core);
  define_global(cx, "$LOAD_PATH"_sym, *loader.load_path, read_only);
  define_global(cx, "$LOADED_FEATURES"_sym, *loader.features, read_only);
  alias_global(cx, "$:"_sym, "$LOAD_PATH"_sym);
  alias_global(cx, "$-I"_sym, "$LOAD_PATH"_sym);
  alias_global(cx, intern(cx, "$\""), "$LOADED_FEATURES"_sym);
  define_module_functions(cx, Builtin::Kernel, functions);
  define_singleton_methods(cx, *loader.load_path, load_path_methods);
  define_primitives(cx, primitives);
  set_feature_probe(cx, feature_state);
}

}  // namespace carmine
