// What a key is and holds. What is particular to RSA, DSA, DH and EC is in algorithms.rb.
#include "stdlib/openssl/keys/keys.h"

#include <openssl/core_names.h>

#include "core/kernel/kernel.h"
#include "stdlib/openssl/big_numbers.h"

namespace carmine::openssl {
namespace {

constexpr std::pair<const char*, std::string_view> algorithms[] = {
    {"RSA", "PKey::RSA"}, {"DSA", "PKey::DSA"}, {"DH", "PKey::DH"}, {"EC", "PKey::EC"}};

void initialize(Context& cx, Key& self) {
  if (&real_class_of(cx, self) == &module_named(cx, Key::type_name))
    raise(cx, Builtin::TypeError, "OpenSSL::PKey::PKey can't be instantiated directly; see docs");
}

// Another thread may be using the one that it has.
Key& become(Context& cx, Key& self, Key& other) {
  if (self.is_initialized()) raise(cx, Builtin::TypeError, "pkey already initialized");
  return other.is_initialized() ? self.reset(cx, share(other.get(cx))) : self;
}

Value oid(Context& cx, Key& self) {
  const int identifier = EVP_PKEY_get_id(self.get(cx));
  if (identifier == EVP_PKEY_KEYMGMT) Key::fail(cx, "EVP_PKEY_id");
  return text_or_nil(cx, OBJ_nid2sn(identifier));
}

String& inspect_key(Context& cx, Key& self) {
  String& text = open_description(cx, self);
  if (const int identifier = EVP_PKEY_get_id(self.get(cx)); identifier != EVP_PKEY_KEYMGMT)
    text.append(cx, join_text(cx, " oid=", OBJ_nid2sn(identifier)));
  const char* type = EVP_PKEY_get0_type_name(self.get(cx));
  return type != nullptr ? join_text(cx, text, " type_name=", type, ">") : join_text(cx, text, ">");
}

bool has_same_public_part(Context& cx, Key& self, Key& other) {
  const int verdict = EVP_PKEY_eq(self.get(cx), other.get(cx));
  if (verdict == -1) raise(cx, Builtin::TypeError, "cannot match different PKey types");
  Key::check(cx, verdict >= 0, "EVP_PKEY_eq");
  return verdict == 1;
}

Value number_named(Context& cx, Key& self, String& name) {
  BIGNUM* number = nullptr;
  if (EVP_PKEY_get_bn_param(self.get(cx), name.data(), &number) == 1) return BigNumber::adopt(cx, number);
  ERR_clear_error();
  return nil;
}

String* public_point(Context& cx, Key& self) {
  size_t size = 0;
  if (EVP_PKEY_get_octet_string_param(self.get(cx), OSSL_PKEY_PARAM_PUB_KEY, nullptr, 0, &size) != 1) return nullptr;
  String& bytes = binary_of_size(cx, static_cast<int64_t>(size));
  Key::check(cx, EVP_PKEY_get_octet_string_param(self.get(cx), OSSL_PKEY_PARAM_PUB_KEY, writable_bytes(cx, bytes), size,
                                                 &size));
  return &bytes;
}

template <auto Check>
bool is_sound(Context& cx, Key& self, bool must_be) {
  const auto operation = own<EVP_PKEY_CTX_free>(Key::check(cx, EVP_PKEY_CTX_new(self.get(cx), nullptr)));
  if (Check(operation.get()) == 1) return true;
  if (must_be) Key::fail(cx, "EVP_PKEY_check");
  ERR_clear_error();
  return false;
}

template <auto Get>
String& raw_part(Context& cx, Key& self) {
  size_t size = 0;
  Key::check(cx, Get(self.get(cx), nullptr, &size), "EVP_PKEY_get_raw_key");
  String& bytes = binary_of_size(cx, static_cast<int64_t>(size));
  Key::check(cx, Get(self.get(cx), writable_bytes(cx, bytes), &size), "EVP_PKEY_get_raw_key");
  return bytes;
}

template <auto Create>
Key& from_raw_part(Context& cx, Value /*self*/, Symbol type, String& bytes) {
  return adopt_key(cx, Create(nullptr, c_string(cx, to_string(cx, type)), nullptr, bytes_of(bytes), bytes.size()));
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<become>("initialize_copy"),
    method<oid>("oid"),
    method<inspect_key>("inspect"),
    method<has_same_public_part>("compare?"),
    method<raw_part<EVP_PKEY_get_raw_private_key>>("raw_private_key"),
    method<raw_part<EVP_PKEY_get_raw_public_key>>("raw_public_key"),
};

constexpr MethodDefinition functions[] = {method<from_raw_part<EVP_PKEY_new_raw_private_key_ex>>("new_raw_private_key"),
                                          method<from_raw_part<EVP_PKEY_new_raw_public_key_ex>>("new_raw_public_key")};

constexpr MethodDefinition primitives[] = {
    method<become>("pkey_become"),
    method<number_named>("pkey_number"),
    method<public_point>("pkey_public_point"),
    method<is_sound<EVP_PKEY_check>>("pkey_is_sound"),
    method<is_sound<EVP_PKEY_public_check>>("pkey_has_sound_public_part"),
    method<is_sound<EVP_PKEY_param_check>>("pkey_has_sound_parameters"),
};

}  // namespace

Key& adopt_key(Context& cx, EVP_PKEY* key) {
  auto owned = own<EVP_PKEY_free>(Key::check(cx, key));
  Module* klass = nullptr;
  for (const auto& [name, path] : algorithms)
    if (EVP_PKEY_is_a(key, name) == 1) klass = &module_named(cx, path);
  return Key::adopt(cx, owned.release(), klass);
}

EVP_PKEY* private_key_of(Context& cx, Value key) {
  if (key.is<Key>() && try_call(cx, key, "private?"_sym) == false_value)
    raise(cx, Builtin::ArgumentError, "private key is needed");
  return Key::from(cx, key);
}

void define_keys(Context& cx) {
  Module& module = define_module_named(cx, "PKey");
  Module& base = Key::define(cx, methods);
  for (const auto& [name, path] : algorithms) define_class_named(cx, path, base);
  define_module_functions(cx, module, functions);
  define_primitives(cx, primitives);
  define_key_formats(cx, module);
  define_key_operations(cx, module);
  define_curves(cx);
}

}  // namespace carmine::openssl
