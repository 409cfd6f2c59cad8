// OpenSSL::PKCS7: signed and encrypted messages.
#include <openssl/pkcs7.h>

#include "stdlib/openssl/keys/keys.h"
#include "stdlib/openssl/x509/x509.h"

namespace carmine::openssl {
namespace {

using Message = Handle<PKCS7, PKCS7_free, "PKCS7", "PKCS7::PKCS7Error">;
using Signer = Handle<PKCS7_SIGNER_INFO, PKCS7_SIGNER_INFO_free, "PKCS7::SignerInfo", "PKCS7::PKCS7Error">;
using Recipient = Handle<PKCS7_RECIP_INFO, PKCS7_RECIP_INFO_free, "PKCS7::RecipientInfo", "PKCS7::PKCS7Error">;

constexpr std::pair<Symbol, int> types[] = {{"signed"_sym, NID_pkcs7_signed},
                                            {"data"_sym, NID_pkcs7_data},
                                            {"signedAndEnveloped"_sym, NID_pkcs7_signedAndEnveloped},
                                            {"enveloped"_sym, NID_pkcs7_enveloped},
                                            {"encrypted"_sym, NID_pkcs7_encrypted},
                                            {"digest"_sym, NID_pkcs7_digest}};

int flags_of(Context& cx, std::optional<Value> flags) {
  return flags.value_or(nil).is_nil() ? 0 : to_int32(cx, *flags);
}
Stream optional_stream(Context& cx, Value source) {
  return source.is_nil() ? nullptr : stream_of(cx, encoded_form(cx, source));
}

// The library reads a message's content without asking whether it has one.
PKCS7* with_content(Context& cx, PKCS7* message) {
  Message::check(cx, message->d.ptr, "No content in PKCS7 data");
  return message;
}

Message& adopt_message(Context& cx, PKCS7* pointer, Value data) {
  Message& message = Message::adopt(cx, pointer);
  set_field(cx, message, "@data"_sym, data);
  return message;
}

void initialize(Context& cx, Message& self, std::optional<Value> source) {
  if (!source) return;
  self.reset(cx, from_der_or_pem<d2i_PKCS7, PEM_read_bio_PKCS7>(cx, *source), "Could not parse the PKCS7");
  with_content(cx, self.get(cx));
}

Message& sign(Context& cx, Value /*self*/, Certificate& certificate, Value key, Value data, std::optional<Value> others,
              std::optional<Value> flags) {
  const Stream input = stream_of(cx, encoded_form(cx, data));
  const Certificates chain = to_certificates(cx, others.value_or(nil));
  const int options = flags_of(cx, flags);
  EVP_PKEY* signer = private_key_of(cx, key);
  return adopt_message(cx, PKCS7_sign(certificate.get(cx), signer, chain.get(), input.get(), options & ~PKCS7_STREAM),
                       data);
}

Message& encrypt(Context& cx, Value /*self*/, Value recipients, Value data, std::optional<Value> cipher,
                 std::optional<Value> flags) {
  if (cipher.value_or(nil).is_nil()) raise(cx, Builtin::ArgumentError, "cipher must be specified");
  const Stream input = stream_of(cx, encoded_form(cx, data));
  const Certificates certificates = to_certificates(cx, recipients);
  return adopt_message(cx,
                       PKCS7_encrypt(certificates.get(), input.get(), cipher_algorithm(cx, *cipher),
                                     flags_of(cx, flags) & ~PKCS7_STREAM),
                       data);
}

Message& read_smime(Context& cx, Value /*self*/, Value source) {
  BIO* content = nullptr;
  Message& message = Message::adopt(cx, SMIME_read_PKCS7(stream_of(cx, encoded_form(cx, source)).get(), &content));
  const Stream detached(content);
  with_content(cx, message.get(cx));
  set_field(cx, message, "@data"_sym, detached != nullptr ? Value(contents_of(cx, detached)) : nil);
  return message;
}

bool is_detached(Context& cx, Message& self) {
  PKCS7* message = self.get(cx);
  return PKCS7_type_is_signed(message) && PKCS7_get_detached(with_content(cx, message)) != 0;
}

Value given_or_own_data(Context& cx, Message& self, std::optional<Value> data) {
  return data.value_or(nil).is_nil() ? get_field(cx, self, "@data"_sym) : *data;
}

String& write_smime(Context& cx, Value /*self*/, Message& message, std::optional<Value> data,
                    std::optional<Value> flags) {
  const Stream input = optional_stream(cx, given_or_own_data(cx, message, data));
  const int options = flags_of(cx, flags) | (input != nullptr && is_detached(cx, message) ? PKCS7_DETACHED : 0);
  return written<Message>(cx, [&](BIO* output) {
    return SMIME_write_PKCS7(output, with_content(cx, message.get(cx)), input.get(), options);
  });
}

bool verify(Context& cx, Message& self, Value others, Store& store, std::optional<Value> data,
            std::optional<Value> flags) {
  const Stream input = optional_stream(cx, given_or_own_data(cx, self, data));
  const Certificates certificates = to_certificates(cx, others);
  const int options = flags_of(cx, flags);
  const Stream output(Message::check(cx, BIO_new(BIO_s_mem())));
  ERR_clear_error();
  const bool is_valid =
      PKCS7_verify(self.get(cx), certificates.get(), use_store(cx, store), input.get(), output.get(), options) == 1;
  const Value reason = text_or_nil(cx, ERR_peek_error() != 0 ? ERR_reason_error_string(ERR_peek_error()) : nullptr);
  ERR_clear_error();
  set_field(cx, self, "@error_string"_sym, reason);
  set_field(cx, self, "@data"_sym, contents_of(cx, output));
  return is_valid;
}

String& decrypt(Context& cx, Message& self, Value key, Certificate* certificate, std::optional<Value> flags) {
  const int options = flags_of(cx, flags);
  EVP_PKEY* private_key = private_key_of(cx, key);
  return written<Message>(cx, [&](BIO* output) {
    return PKCS7_decrypt(with_content(cx, self.get(cx)), private_key,
                         certificate != nullptr ? certificate->get(cx) : nullptr, output, options);
  });
}

Value type(Context& cx, Message& self) {
  for (const auto& [name, identifier] : types)
    if (OBJ_obj2nid(self.get(cx)->type) == identifier) return name;
  return nil;
}

// A message of another type has another layout, so it starts afresh.
void set_type(Context& cx, Message& self, Symbol name) {
  const auto* found = std::ranges::find_if(types, [&](auto known) { return known.first == name; });
  if (found == std::end(types)) Message::fail(cx, join_text(cx, "unknown type \"", name, "\"").view());
  Message::check(cx, PKCS7_set_type(self.reset(cx, PKCS7_new()).get(cx), found->second));
}

void set_detached(Context& cx, Message& self, Value flag) {
  if (flag != true_value && flag != false_value) Message::fail(cx, "must specify a boolean");
  Message::check(
      cx, PKCS7_set_detached(with_content(cx, self.modify(cx)), flag.is_truthy() ? 1 : 0) != 0 || flag == false_value);
}

void set_cipher(Context& cx, Message& self, Value cipher) {
  const EVP_CIPHER* algorithm = cipher_algorithm(cx, cipher);
  Message::check(cx, PKCS7_set_cipher(with_content(cx, self.modify(cx)), algorithm));
}

Value add_data(Context& cx, Message& self, Value data) {
  const String& bytes = encoded_form(cx, data);
  PKCS7* message = with_content(cx, self.modify(cx));
  if (PKCS7_type_is_signed(message))
    Message::check(cx, PKCS7_content_new(message, NID_pkcs7_data), "PKCS7_content_new");
  const auto sink = own<BIO_free_all>(Message::check(cx, PKCS7_dataInit(message, nullptr), "PKCS7_dataInit"));
  Message::check(cx, bytes.empty() || BIO_write(sink.get(), bytes.data(), size_of(cx, bytes)) == size_of(cx, bytes),
                 "BIO_write");
  Message::check(cx, BIO_flush(sink.get()) > 0 && PKCS7_dataFinal(message, sink.get()) == 1, "PKCS7_dataFinal");
  set_field(cx, self, "@data"_sym, nil);
  return data;
}

// Null for a type of message that has none.
STACK_OF(X509) * certificates_in(PKCS7* message) {
  if (PKCS7_type_is_signed(message)) return message->d.sign->cert;
  return PKCS7_type_is_signedAndEnveloped(message) ? message->d.signed_and_enveloped->cert : nullptr;
}

STACK_OF(X509_CRL) * lists_in(PKCS7* message) {
  if (PKCS7_type_is_signed(message)) return message->d.sign->crl;
  return PKCS7_type_is_signedAndEnveloped(message) ? message->d.signed_and_enveloped->crl : nullptr;
}

STACK_OF(PKCS7_RECIP_INFO) * recipients_in(PKCS7* message) {
  if (PKCS7_type_is_enveloped(message)) return message->d.enveloped->recipientinfo;
  return PKCS7_type_is_signedAndEnveloped(message) ? message->d.signed_and_enveloped->recipientinfo : nullptr;
}

Value certificates(Context& cx, Message& self) { return to_array(cx, certificates_in(with_content(cx, self.get(cx)))); }

Array* revocation_lists(Context& cx, Message& self) {
  const STACK_OF(X509_CRL)* lists = lists_in(with_content(cx, self.get(cx)));
  if (lists == nullptr) return nullptr;
  Array& all = Array::create(cx);
  for (int i = 0; i < sk_X509_CRL_num(lists); ++i)
    all.push(cx, copy_of<RevocationList, X509_CRL_dup>(cx, sk_X509_CRL_value(lists, i)));
  return &all;
}

void drop_certificates(Context& cx, Message& self) {
  while (X509* last = sk_X509_pop(certificates_in(with_content(cx, self.modify(cx))))) X509_free(last);
}

void drop_lists(Context& cx, Message& self) {
  while (X509_CRL* last = sk_X509_CRL_pop(lists_in(with_content(cx, self.modify(cx))))) X509_CRL_free(last);
}

template <auto Add, typename Document>
Message& add(Context& cx, Message& self, Document& document) {
  Message::check(cx, Add(with_content(cx, self.modify(cx)), document.get(cx)));
  return self;
}

// The encoded part has neither the signer's key nor the recipient's certificate.
PKCS7_SIGNER_INFO* copy_signer(PKCS7_SIGNER_INFO* signer) {
  auto* copy = static_cast<PKCS7_SIGNER_INFO*>(ASN1_item_dup(ASN1_ITEM_rptr(PKCS7_SIGNER_INFO), signer));
  if (copy != nullptr) copy->pkey = share(signer->pkey);
  return copy;
}

PKCS7_RECIP_INFO* copy_recipient(PKCS7_RECIP_INFO* recipient) {
  auto* copy = static_cast<PKCS7_RECIP_INFO*>(ASN1_item_dup(ASN1_ITEM_rptr(PKCS7_RECIP_INFO), recipient));
  if (copy != nullptr && recipient->cert != nullptr && X509_up_ref(recipient->cert) == 1) copy->cert = recipient->cert;
  return copy;
}

Message& add_signer(Context& cx, Message& self, Signer& signer) {
  auto copy = own<PKCS7_SIGNER_INFO_free>(Message::check(cx, copy_signer(signer.get(cx))));
  Message::check(cx, PKCS7_add_signer(with_content(cx, self.modify(cx)), copy.get()), "PKCS7_add_signer");
  PKCS7_add_signed_attribute(copy.release(), NID_pkcs9_contentType, V_ASN1_OBJECT, OBJ_nid2obj(NID_pkcs7_data));
  return self;
}

Message& add_recipient(Context& cx, Message& self, Recipient& recipient) {
  auto copy = own<PKCS7_RECIP_INFO_free>(Message::check(cx, copy_recipient(recipient.get(cx))));
  Message::check(cx, PKCS7_add_recipient_info(with_content(cx, self.modify(cx)), copy.get()),
                 "PKCS7_add_recipient_info");
  std::ignore = copy.release();
  return self;
}

Array& signers(Context& cx, Message& self) {
  const STACK_OF(PKCS7_SIGNER_INFO)* infos = PKCS7_get_signer_info(self.get(cx));
  Array& all = Array::create(cx);
  for (int i = 0; i < sk_PKCS7_SIGNER_INFO_num(infos); ++i)
    all.push(cx, copy_of<Signer, copy_signer>(cx, sk_PKCS7_SIGNER_INFO_value(infos, i)));
  return all;
}

Array& recipients(Context& cx, Message& self) {
  const STACK_OF(PKCS7_RECIP_INFO)* infos = recipients_in(with_content(cx, self.get(cx)));
  Array& all = Array::create(cx);
  for (int i = 0; i < sk_PKCS7_RECIP_INFO_num(infos); ++i)
    all.push(cx, copy_of<Recipient, copy_recipient>(cx, sk_PKCS7_RECIP_INFO_value(infos, i)));
  return all;
}

int print(BIO* stream, const PKCS7* message) { return PKCS7_print_ctx(stream, message, 0, nullptr); }

void initialize_signer(Context& cx, Signer& self, Certificate& certificate, Value key, Value digest) {
  EVP_PKEY* private_key = private_key_of(cx, key);
  const EVP_MD* algorithm = digest_algorithm(cx, digest);
  Signer::check(cx, PKCS7_SIGNER_INFO_set(self.reset(cx, PKCS7_SIGNER_INFO_new()).get(cx), certificate.get(cx),
                                          private_key, algorithm));
}

void initialize_recipient(Context& cx, Recipient& self, Certificate& certificate) {
  Recipient::check(cx, PKCS7_RECIP_INFO_set(self.reset(cx, PKCS7_RECIP_INFO_new()).get(cx), certificate.get(cx)));
}

template <typename Party>
Value issuer(Context& cx, Party& self) {
  return copy_of<Name, X509_NAME_dup>(cx, self.get(cx)->issuer_and_serial->issuer);
}

template <typename Party>
Value serial(Context& cx, Party& self) {
  return to_big_number(cx, self.get(cx)->issuer_and_serial->serial);
}

Value signed_time(Context& cx, Signer& self) {
  const ASN1_TYPE* time = PKCS7_get_signed_attribute(self.get(cx), NID_pkcs9_signingTime);
  const bool is_time = time != nullptr && (time->type == V_ASN1_UTCTIME || time->type == V_ASN1_GENERALIZEDTIME);
  Signer::check(cx, is_time, "no signing time");
  return to_time(cx, time->value.asn1_string);
}

String& encrypted_key(Context& cx, Recipient& self) { return contents_of(cx, self.get(cx)->enc_key); }

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy<Message, PKCS7_dup>>("initialize_copy"),
    method<verify>("verify"),
    method<decrypt>("decrypt"),
    method<type>("type"),
    method<set_type>("type="),
    method<is_detached>("detached", "detached?"),
    method<set_detached>("detached="),
    method<set_cipher>("cipher="),
    method<add_data>("add_data", "data="),
    method<certificates>("certificates"),
    method<add<PKCS7_add_certificate, Certificate>>("add_certificate"),
    method<revocation_lists>("crls"),
    method<add<PKCS7_add_crl, RevocationList>>("add_crl"),
    method<signers>("signers"),
    method<add_signer>("add_signer"),
    method<recipients>("recipients"),
    method<add_recipient>("add_recipient"),
    method<to_der<Message, i2d_PKCS7>>("to_der"),
    method<write_with<Message, PEM_write_bio_PKCS7>>("to_pem", "to_s"),
    method<write_with<Message, print>>("to_text"),
};

constexpr MethodDefinition functions[] = {method<sign>("sign"), method<encrypt>("encrypt"),
                                          method<read_smime>("read_smime"), method<write_smime>("write_smime")};
constexpr MethodDefinition primitives[] = {method<drop_certificates>("pkcs7_drop_certificates"),
                                           method<drop_lists>("pkcs7_drop_lists")};
constexpr MethodDefinition signer_methods[] = {private_method<initialize_signer>("initialize"),
                                               method<issuer<Signer>>("issuer"), method<serial<Signer>>("serial"),
                                               method<signed_time>("signed_time")};
constexpr MethodDefinition recipient_methods[] = {
    private_method<initialize_recipient>("initialize"), method<issuer<Recipient>>("issuer"),
    method<serial<Recipient>>("serial"), method<encrypted_key>("enc_key")};

constexpr NamedNumber numbers[] = {
    {"TEXT"_sym, PKCS7_TEXT},         {"NOCERTS"_sym, PKCS7_NOCERTS},
    {"NOSIGS"_sym, PKCS7_NOSIGS},     {"NOCHAIN"_sym, PKCS7_NOCHAIN},
    {"NOINTERN"_sym, PKCS7_NOINTERN}, {"NOVERIFY"_sym, PKCS7_NOVERIFY},
    {"DETACHED"_sym, PKCS7_DETACHED}, {"BINARY"_sym, PKCS7_BINARY},
    {"NOATTR"_sym, PKCS7_NOATTR},     {"NOSMIMECAP"_sym, PKCS7_NOSMIMECAP},
};

}  // namespace

void define_pkcs7(Context& cx) {
  Module& klass = Message::define<PKCS7_new>(cx, methods);
  define_singleton_methods(cx, klass, functions);
  define_numbers(cx, klass, numbers);
  define_primitives(cx, primitives);
  Signer::define(cx, signer_methods);
  Recipient::define(cx, recipient_methods);
}

}  // namespace carmine::openssl
