// Keys as DER, PEM and text.
#include <openssl/decoder.h>
#include <openssl/pem.h>

#include "stdlib/openssl/keys/keys.h"
#include "vm/objects/proc.h"

namespace carmine::openssl {
namespace {

// The subject is the password, a Proc that gives it, or nil to ask at the terminal.
int supply_password(char* buffer, int room, int is_for_writing, void* /*unused*/) {
  int size = -1;
  Callbacks::run([&](Context& cx, Value source) {
    if (source.is_nil()) {
      size = PEM_def_callback(buffer, room, is_for_writing, nullptr);
      return;
    }
    const Value given =
        source.is<String>() ? source : call(cx, source, "call"_sym, {Value::boolean(is_for_writing != 0)});
    if (given.is_nil() || size_of(cx, to_str(cx, given)) > room) return;
    size = static_cast<int>(to_str(cx, given).view().copy(buffer, room));
  });
  return size;
}

Value password_source(Context& cx, std::optional<Value> password, Block block) {
  return password.value_or(nil).is_nil() ? Value::or_nil(to_proc(cx, block)) : Value(to_str(cx, *password));
}

// A PEM file may hold other things before the key.
EVP_PKEY* decode_as(BIO* stream, const char* format, const char* algorithm, int selection) {
  EVP_PKEY* key = nullptr;
  const auto decoder = own<OSSL_DECODER_CTX_free>(
      OSSL_DECODER_CTX_new_for_pkey(&key, format, nullptr, algorithm, selection, nullptr, nullptr));
  if (decoder == nullptr || OSSL_DECODER_CTX_set_pem_password_cb(decoder.get(), supply_password, nullptr) != 1)
    return nullptr;
  for (size_t left = SIZE_MAX; BIO_ctrl_pending(stream) > 0 && BIO_ctrl_pending(stream) < left;) {
    left = BIO_ctrl_pending(stream);
    if (OSSL_DECODER_from_bio(decoder.get(), stream) == 1 || std::string_view(format) == "DER") break;
  }
  ERR_clear_error();
  return key;
}

// Null if it is no key of that algorithm, or if that is null, of any.
Key* decode(Context& cx, Value /*self*/, Value source, Value password, String* algorithm) {
  const String& text = encoded_form(cx, source).frozen_copy(cx);
  const bool is_text = text.view().contains("-----BEGIN") && !text.view().starts_with('\x30');
  for (const char* format : {is_text ? "PEM" : "DER", is_text ? "DER" : "PEM"}) {
    for (const int selection : {EVP_PKEY_KEYPAIR, EVP_PKEY_PUBLIC_KEY, EVP_PKEY_KEY_PARAMETERS}) {
      const Stream stream = stream_of(cx, text);
      auto key = own<EVP_PKEY_free, EVP_PKEY>(nullptr);
      Callbacks::allow(cx, password, [&] {
        key.reset(decode_as(stream.get(), format, algorithm != nullptr ? algorithm->data() : nullptr, selection));
      });
      if (key != nullptr) return &adopt_key(cx, key.release());
    }
  }
  return nullptr;
}

Key& read(Context& cx, Value self, Value source, std::optional<Value> password, Block block) {
  return *Key::check(cx, decode(cx, self, source, password_source(cx, password, block), nullptr),
                     "Could not parse PKey");
}

template <auto Write>
String& write_private(Context& cx, Key& self, std::optional<Value> cipher_name, std::optional<Value> password,
                      Block block) {
  const EVP_CIPHER* cipher = cipher_name.value_or(nil).is_nil() ? nullptr : cipher_algorithm(cx, *cipher_name);
  const Value source = password_source(cx, password, block);
  return written<Key>(cx, [&](BIO* stream) {
    EVP_PKEY* key = self.get(cx);
    int status = 0;
    Callbacks::allow(cx, source, [&] { status = Write(stream, key, cipher, nullptr, 0, supply_password, nullptr); });
    return status;
  });
}

String& to_text(Context& cx, Key& self) {
  for (auto* print : {EVP_PKEY_print_private, EVP_PKEY_print_public, EVP_PKEY_print_params}) {
    const Stream stream(Key::check(cx, BIO_new(BIO_s_mem())));
    if (print(stream.get(), self.get(cx), 0, nullptr) == 1) return contents_of(cx, stream);
    ERR_clear_error();
  }
  Key::fail(cx, "EVP_PKEY_print_params");
}

constexpr MethodDefinition methods[] = {
    method<write_private<i2d_PKCS8PrivateKey_bio>>("private_to_der"),
    method<write_private<PEM_write_bio_PKCS8PrivateKey>>("private_to_pem"),
    method<to_der<Key, i2d_PUBKEY>>("public_to_der"),
    method<write_with<Key, PEM_write_bio_PUBKEY>>("public_to_pem"),
    method<to_text>("to_text"),
};

constexpr MethodDefinition functions[] = {method<read>("read")};

constexpr MethodDefinition primitives[] = {
    method<decode>("pkey_decode"),
    method<to_der<Key, i2d_PrivateKey>>("pkey_traditional_der"),
    method<write_private<PEM_write_bio_PrivateKey_traditional>>("pkey_traditional_pem"),
    method<to_der<Key, i2d_KeyParams>>("pkey_parameters_der"),
    method<write_with<Key, PEM_write_bio_Parameters>>("pkey_parameters_pem"),
};

}  // namespace

void define_key_formats(Context& cx, Module& functions_of) {
  define_methods(cx, module_named(cx, Key::type_name), methods);
  define_module_functions(cx, functions_of, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine::openssl
