// OpenSSL::Config and OpenSSL::Provider.
#include "stdlib/openssl/configuration.h"

#include <openssl/provider.h>

namespace carmine::openssl {
namespace {

// A provider stays loaded until the program unloads it.
struct Provider : NativeObject<Provider> {
  OSSL_PROVIDER* get(Context& cx) const {
    if (pointer == nullptr) raise_error(cx, "Provider::ProviderError", "Provider already unloaded.");
    return pointer;
  }

  OSSL_PROVIDER* pointer = nullptr;
};

CONF* new_configuration() { return NCONF_new(nullptr); }
void free_names(STACK_OF(OPENSSL_CSTRING) * names) { sk_OPENSSL_CSTRING_free(names); }

Configuration& load(Context& cx, Configuration& self, String& text) {
  long line = -1;  // NOLINT(google-runtime-int)
  if (NCONF_load_bio(self.modify(cx), stream_of(cx, text).get(), &line) <= 0)
    Configuration::fail(cx, line > 0 ? join_text(cx, "error in line ", line).view() : "");
  ERR_clear_error();
  self.freeze();
  return self;
}

Value get_value(Context& cx, Configuration& self, String& section, String& key) {
  const char* value =
      NCONF_get_string(self.get(cx), section.empty() ? nullptr : c_string(cx, section), c_string(cx, key));
  ERR_clear_error();
  return text_or_nil(cx, value);
}

Hash& section_named(Context& cx, Configuration& self, String& name) {
  const STACK_OF(CONF_VALUE)* entries = NCONF_get_section(self.get(cx), c_string(cx, name));
  ERR_clear_error();
  Hash& section = Hash::create(cx);
  for (int i = 0; i < sk_CONF_VALUE_num(entries); ++i)
    section.set(cx, text_or_nil(cx, sk_CONF_VALUE_value(entries, i)->name),
                text_or_nil(cx, sk_CONF_VALUE_value(entries, i)->value));
  return section;
}

Array& sections(Context& cx, Configuration& self) {
  const auto names = own<free_names>(NCONF_get_section_names(self.get(cx)));
  Array& list = Array::create(cx);
  for (int i = 0; i < sk_OPENSSL_CSTRING_num(names.get()); ++i)
    list.push(cx, text_or_nil(cx, sk_OPENSSL_CSTRING_value(names.get(), i)));
  return list;
}

Provider& load_provider(Context& cx, Module& self, String& name) {
  auto& provider = create_object<Provider>(cx, self);
  provider.pointer = OSSL_PROVIDER_load(nullptr, c_string(cx, name));
  if (provider.pointer == nullptr)
    raise_error(cx, "Provider::ProviderError", join_text(cx, "Failed to load ", name, " provider").view());
  return provider;
}

Array& provider_names(Context& cx, Value /*self*/) {
  std::vector<std::string> names;
  auto note = [](OSSL_PROVIDER* provider, void* list) {
    static_cast<decltype(names)*>(list)->emplace_back(OSSL_PROVIDER_get0_name(provider));
    return 1;
  };
  OSSL_PROVIDER_do_all(nullptr, note, &names);
  Array& list = Array::create(cx);
  for (const std::string& name : names) list.push(cx, text_or_nil(cx, name.c_str()));
  return list;
}

Value name(Context& cx, Provider& self) { return text_or_nil(cx, OSSL_PROVIDER_get0_name(self.get(cx))); }

bool unload(Context& cx, Provider& self) {
  if (OSSL_PROVIDER_unload(self.get(cx)) != 1) raise_error(cx, "Provider::ProviderError", "Failed to unload provider");
  self.pointer = nullptr;
  return true;
}

String& inspect_provider(Context& cx, Provider& self) {
  if (self.pointer == nullptr) return join_text(cx, "#<", real_class_of(cx, self), " unloaded provider>");
  return join_text(cx, "#<", real_class_of(cx, self), " name=", inspect(cx, name(cx, self)), ">");
}

constexpr MethodDefinition methods[] = {method<get_value>("get_value"), method<section_named>("[]"),
                                        method<sections>("sections")};
constexpr MethodDefinition primitives[] = {method<load>("openssl_load_configuration")};
constexpr MethodDefinition provider_methods[] = {method<name>("name"), method<unload>("unload"),
                                                 method<inspect_provider>("inspect")};
constexpr MethodDefinition provider_functions[] = {method<load_provider>("load"),
                                                   method<provider_names>("provider_names")};

}  // namespace

void define_configuration(Context& cx) {
  define_text_constant(cx, Configuration::define<new_configuration>(cx, methods), "DEFAULT_CONFIG_FILE"_sym,
                       own<free_memory>(CONF_get1_default_config_file()).get());
  define_primitives(cx, primitives);
  Module& provider = define_class_named(cx, "Provider", cx.builtin(Builtin::Object));
  provider.allocator = nullptr;
  define_methods(cx, provider, provider_methods);
  define_singleton_methods(cx, provider, provider_functions);
  define_error(cx, "Provider::ProviderError");
}

}  // namespace carmine::openssl
