// X509::Extension, and X509::Attribute, which is a request's counterpart of it.
#include "stdlib/openssl/configuration.h"
#include "stdlib/openssl/x509/x509.h"

namespace carmine::openssl {
namespace {

template <typename Owner, auto Set>
String& set_oid(Context& cx, Owner& self, String& name) {
  const auto object = object_named(cx, name);
  Owner::check(cx, Set(self.modify(cx), Owner::check(cx, object.get(), "OBJ_txt2obj")));
  return name;
}

template <typename Owner, auto Get>
String& oid(Context& cx, Owner& self) {
  return name_of_object(cx, Get(self.get(cx)), NameForm::Short);
}

String& set_value(Context& cx, Extension& self, Value source) {
  String& der = encoded_form(cx, source);
  Extension::check(cx,
                   ASN1_OCTET_STRING_set(X509_EXTENSION_get_data(self.modify(cx)), bytes_of(der), size_of(cx, der)));
  return der;
}

bool is_critical(Context& cx, Extension& self) { return X509_EXTENSION_get_critical(self.get(cx)) != 0; }
void set_critical(Context& cx, Extension& self, bool flag) {
  X509_EXTENSION_set_critical(self.modify(cx), flag ? 1 : 0);
}
String& value_der(Context& cx, Extension& self) { return contents_of(cx, X509_EXTENSION_get_data(self.get(cx))); }

int print_value(BIO* stream, X509_EXTENSION* extension) {
  if (X509V3_EXT_print(stream, extension, 0, 0) == 1) return 1;
  ERR_clear_error();
  return ASN1_STRING_print(stream, X509_EXTENSION_get_data(extension));
}

void initialize_extension(Context& cx, Extension& self, Value first, std::optional<Value> value,
                          std::optional<bool> critical) {
  if (!value) {
    self.reset(cx, from_der<d2i_X509_EXTENSION>(encoded_form(cx, first)));
    return;
  }
  set_oid<Extension, X509_EXTENSION_set_object>(cx, self, to_str(cx, first));
  set_value(cx, self, *value);
  set_critical(cx, self, critical.value_or(false));
}

Extension& create_extension(Context& cx, Value factory, String& name, String& text, std::optional<bool> critical) {
  auto part = [&]<typename Owner>(Symbol variable) {
    const Value value = get_field(cx, factory, variable);
    return value.is_nil() ? nullptr : Owner::from(cx, value);
  };
  CONF* configuration = part.operator()<Configuration>("@config"_sym);
  X509V3_CTX setting{};
  X509V3_set_ctx(&setting, part.operator()<Certificate>("@issuer_certificate"_sym),
                 part.operator()<Certificate>("@subject_certificate"_sym),
                 part.operator()<Request>("@subject_request"_sym), part.operator()<RevocationList>("@crl"_sym), 0);
  if (configuration != nullptr) X509V3_set_nconf(&setting, configuration);
  const int identifier = OBJ_ln2nid(c_string(cx, name));
  String& value = join_text(cx, critical.value_or(false) ? "critical," : "", text);
  X509_EXTENSION* extension = X509V3_EXT_nconf(
      configuration, &setting, identifier != NID_undef ? OBJ_nid2sn(identifier) : name.data(), c_string(cx, value));
  if (extension == nullptr) Extension::fail(cx, join_text(cx, name, " = ", value).view());
  return Extension::adopt(cx, extension);
}

void read_attribute(Context& cx, Attribute& self, Value source) {
  self.reset(cx, from_der<d2i_X509_ATTRIBUTE>(encoded_form(cx, source)));
}

int value_count(Context& cx, Attribute& self) { return X509_ATTRIBUTE_count(self.get(cx)); }

constexpr MethodDefinition extension_methods[] = {
    private_method<initialize_extension>("initialize"),
    private_method<initialize_copy<Extension, X509_EXTENSION_dup>>("initialize_copy"),
    method<oid<Extension, X509_EXTENSION_get_object>>("oid"),
    method<set_oid<Extension, X509_EXTENSION_set_object>>("oid="),
    method<write_with<Extension, print_value>>("value"),
    method<value_der>("value_der"),
    method<set_value>("value="),
    method<is_critical>("critical?"),
    method<set_critical>("critical="),
    method<to_der<Extension, i2d_X509_EXTENSION>>("to_der"),
};

constexpr MethodDefinition factory_methods[] = {method<create_extension>("create_ext")};

constexpr MethodDefinition attribute_methods[] = {
    private_method<initialize_copy<Attribute, X509_ATTRIBUTE_dup>>("initialize_copy"),
    method<oid<Attribute, X509_ATTRIBUTE_get0_object>>("oid"),
    method<set_oid<Attribute, X509_ATTRIBUTE_set1_object>>("oid="),
    method<to_der<Attribute, i2d_X509_ATTRIBUTE>>("to_der"),
};

constexpr MethodDefinition primitives[] = {method<read_attribute>("x509_read_attribute"),
                                           method<value_count>("x509_attribute_size")};

}  // namespace

void define_extensions(Context& cx) {
  Extension::define<X509_EXTENSION_new>(cx, extension_methods);
  define_methods(cx, define_class_named(cx, "X509::ExtensionFactory", cx.builtin(Builtin::Object)), factory_methods);
  Attribute::define<X509_ATTRIBUTE_new>(cx, attribute_methods);
  define_primitives(cx, primitives);
}

}  // namespace carmine::openssl
