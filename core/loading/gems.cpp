#include "core/loading/gems.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <ranges>

#include "core/loading/loading.h"
#include "support/ascii.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

struct Gems {
  bool is_on_offer;        // Until RubyGems starts to load.
  Array* installed_names;  // Made on first use, with slashes for their dashes.
};

// A program that has emptied its load path cannot have it.
bool load_rubygems(Context& cx) { return cx.state<Gems>().is_on_offer && require_if_found(cx, "rubygems.rb"); }

Value gem(Context& cx, Value self, Arguments arguments) {
  if (!load_rubygems(cx)) raise(cx, Builtin::LoadError, "cannot load such file -- rubygems");
  return call(cx, self, "gem"_sym, arguments);
}

std::string environment(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

// Every folder that `Gem.path` may have.
std::string gem_homes(Context& cx) {
  const std::string home = environment("HOME");
  return environment("GEM_HOME") + ":" + environment("GEM_PATH") + ":" + home +
         "/.gem/carmine/4.0.0:" + environment("XDG_DATA_HOME", home + "/.local/share") +
         "/gem/carmine/4.0.0:" + std::string(library_file(cx, "../gems/4.0.0").view());
}

// "net-http-0.9.1.gemspec" gives "net/http".
std::string feature_of_gemspec(std::string name) {
  name.erase(std::ranges::adjacent_find(name, [](char a, char b) { return a == '-' && ascii::is_digit(b); }),
             name.end());
  std::ranges::replace(name, '-', '/');
  return name;
}

Array& installed_names(Context& cx) {
  Array& names = Array::create(cx);
  const std::string homes = gem_homes(cx);
  for (const auto home : std::views::split(homes, ':')) {
    if (home.empty()) continue;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(std::string(home.begin(), home.end()) + "/specifications", error),
         end;
         entry != end; entry.increment(error))
      names.push(cx, String::create(cx, feature_of_gemspec(entry->path().filename())));
  }
  return names;
}

constexpr Builtin correctable_errors[] = {Builtin::NameError, Builtin::KeyError, Builtin::LoadError,
                                          Builtin::NoMatchingPatternKeyError};

// did_you_mean prepends its methods to these stand-ins, which the call that loads it has already passed.
bool load_suggestions(Context& cx) { return require_if_found(cx, "did_you_mean.rb"); }

Value detailed_message(Context& cx, Value self, Arguments arguments) {
  if (!load_suggestions(cx))
    return call(cx, existing_method(cx, cx.builtin(Builtin::Exception), "detailed_message"_sym), self, arguments);
  const auto* klass =
      std::ranges::find_if(correctable_errors, [&](Builtin each) { return is_kind_of(cx, self, each); });
  return call(cx, existing_method(cx, cx.builtin(*klass), "detailed_message"_sym), self, arguments);
}

Value corrections(Context& cx, Value self) {
  return load_suggestions(cx) ? call(cx, self, "corrections"_sym) : Value(Array::create(cx));
}

Value original_message(Context& cx, Value self) { return call(cx, self, "to_s"_sym); }

constexpr MethodDefinition kernel_stand_ins[] = {method<gem>("gem")};
constexpr MethodDefinition error_stand_ins[] = {method<detailed_message>("detailed_message"),
                                                method<corrections>("corrections"),
                                                method<original_message>("original_message")};

}  // namespace

void offer_gems(Context& cx, bool suggests_names) {
  if (!is_readable_file(library_file(cx, "rubygems.rb"))) return;
  cx.state<Gems>().is_on_offer = true;
  Module& object = cx.builtin(Builtin::Object);
  set_autoload(cx, object, "Gem"_sym, String::ascii(cx, "rubygems"));
  define_methods(cx, Builtin::Kernel, kernel_stand_ins);
  set_visibility(cx, cx.builtin(Builtin::Kernel), "gem"_sym, Visibility::Private);
  if (suggests_names) {
    set_autoload(cx, object, "DidYouMean"_sym, String::ascii(cx, "did_you_mean"));
    for (const Builtin error : correctable_errors) define_methods(cx, error, error_stand_ins);
  }
  if (std::getenv("BUNDLER_SETUP") != nullptr) load_rubygems(cx);
}

void prepare_if_rubygems(Context& cx, const String& path) {
  auto& gems = cx.state<Gems>();
  if (!gems.is_on_offer || !path.view().ends_with("/rubygems.rb")) return;
  // Other files have that name too, and a newer RubyGems may be in another folder.
  if (!is_readable_file(join_text(cx, path.view().substr(0, path.size() - 3), "/core_ext/kernel_gem.rb"))) return;
  gems.is_on_offer = false;
  Module& kernel = cx.builtin(Builtin::Kernel);
  if (kernel.methods.get("gem"_sym) != nullptr) remove_method(cx, kernel, "gem"_sym);
  // RubyGems would alias a `require` that a library has prepended, whose `super` would then lead back to RubyGems.
  Method* own = kernel.methods.get("require"_sym);
  if (own == nullptr || find_method(cx, kernel, "require"_sym) == own) return;
  own->is_aliased = true;
  add_method(cx, kernel, "gem_original_require"_sym, *own);
}

bool activate_gem_with(Context& cx, String& feature) {
  return load_rubygems(cx) &&
         call(cx, get_constant(cx, cx.builtin(Builtin::Object), "Gem"_sym), "try_activate"_sym, {feature}).is_truthy();
}

bool defer_to_gems(Context& cx, const String& feature) {
  auto& gems = cx.state<Gems>();
  if (!gems.is_on_offer) return false;
  if (gems.installed_names == nullptr) gems.installed_names = &installed_names(cx);
  const std::string_view wanted = feature.view();
  const auto may_have_it = [&](Value gem_name) {
    const std::string_view name = gem_name.as<String>().view();
    return ascii::equal_ignoring_case(wanted.substr(0, name.size()), name) &&
           (wanted.size() == name.size() || !ascii::is_alphanumeric(wanted[name.size()]));
  };
  return std::ranges::any_of(gems.installed_names->elements(), may_have_it) && load_rubygems(cx);
}

}  // namespace carmine
