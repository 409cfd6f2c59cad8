// OpenSSL::PKCS12: a key and its certificates under one password.
#include <openssl/pkcs12.h>

#include "stdlib/openssl/keys/keys.h"
#include "stdlib/openssl/x509/x509.h"

namespace carmine::openssl {
namespace {

using Bundle = Handle<PKCS12, PKCS12_free, "PKCS12", "PKCS12::PKCS12Error">;

const char* optional_text(Context& cx, String* text) { return text != nullptr ? c_string(cx, *text) : nullptr; }
int optional_number(Context& cx, std::optional<Value> number) {
  return number.value_or(nil).is_nil() ? 0 : to_int32(cx, *number);
}

int algorithm_named(Context& cx, String* name) {
  const int identifier = name != nullptr ? OBJ_txt2nid(c_string(cx, *name)) : 0;
  if (name != nullptr && identifier == NID_undef) raise(cx, Builtin::ArgumentError, "Unknown PBE algorithm ", *name);
  return identifier;
}

void describe(Context& cx, Bundle& bundle, Value key, Value certificate, Value authorities) {
  set_field(cx, bundle, "@key"_sym, key);
  set_field(cx, bundle, "@certificate"_sym, certificate);
  set_field(cx, bundle, "@ca_certs"_sym, authorities);
}

void initialize(Context& cx, Bundle& self, std::optional<Value> source, String* password) {
  if (!source) return;
  self.reset(cx, from_der<d2i_PKCS12>(encoded_form(cx, *source)), "d2i_PKCS12");
  EVP_PKEY* key = nullptr;
  X509* certificate = nullptr;
  STACK_OF(X509)* others = nullptr;
  Bundle::check(cx, PKCS12_parse(self.get(cx), optional_text(cx, password), &key, &certificate, &others),
                "PKCS12_parse");
  const Certificates authorities(others);
  const auto owned_certificate = own<X509_free>(certificate);
  const Value adopted_key = key != nullptr ? Value(adopt_key(cx, key)) : nil;
  describe(cx, self, adopted_key, copy_of<Certificate, X509_dup>(cx, certificate), to_array(cx, others));
}

Bundle& create(Context& cx, Module& self, Value password, Value name, Value key, Certificate& certificate,
               std::optional<Value> others, String* key_algorithm, String* certificate_algorithm,
               std::optional<Value> key_rounds, std::optional<Value> mac_rounds, std::optional<Value> key_usage) {
  auto text = [&](Value value) { return value.is_nil() ? nullptr : &to_str(cx, value).frozen_copy(cx); };
  String* secret = text(password);
  String* label = text(name);
  const int numbers[] = {optional_number(cx, key_rounds), optional_number(cx, mac_rounds),
                         optional_number(cx, key_usage)};
  const Certificates authorities = to_certificates(cx, others.value_or(nil));
  EVP_PKEY* private_key = private_key_of(cx, key);
  PKCS12* created = PKCS12_create(optional_text(cx, secret), optional_text(cx, label), private_key, certificate.get(cx),
                                  authorities.get(), algorithm_named(cx, key_algorithm),
                                  algorithm_named(cx, certificate_algorithm), numbers[0], numbers[1], numbers[2]);
  Bundle& bundle = Bundle::adopt(cx, created, &self);
  describe(cx, bundle, key, certificate, others.value_or(nil));
  return bundle;
}

void copy(Context& cx, Bundle& self, Bundle& original) {
  self.reset(cx, from_der<d2i_PKCS12>(to_der<Bundle, i2d_PKCS12>(cx, original)));
}

bool set_mac(Context& cx, Bundle& self, String& password, String* salt, std::optional<Value> rounds,
             std::optional<Value> digest) {
  const int count = optional_number(cx, rounds);
  const EVP_MD* algorithm = optional_digest(cx, digest.value_or(nil));
  Bundle::check(cx, PKCS12_set_mac(self.modify(cx), password.data(), size_of(cx, password),
                                   salt != nullptr ? const_cast<unsigned char*>(bytes_of(*salt)) : nullptr,
                                   salt != nullptr ? size_of(cx, *salt) : 0, count, algorithm));
  return true;
}

constexpr MethodDefinition methods[] = {private_method<initialize>("initialize"),
                                        private_method<copy>("initialize_copy"),
                                        method<to_der<Bundle, i2d_PKCS12>>("to_der"), method<set_mac>("set_mac")};
constexpr MethodDefinition functions[] = {method<create>("create")};
constexpr NamedNumber numbers[] = {{"KEY_EX"_sym, KEY_EX}, {"KEY_SIG"_sym, KEY_SIG}};

}  // namespace

void define_pkcs12(Context& cx) {
  Module& klass = Bundle::define(cx, methods);
  define_singleton_methods(cx, klass, functions);
  define_numbers(cx, klass, numbers);
}

}  // namespace carmine::openssl
