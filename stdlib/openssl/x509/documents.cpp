// Certificates, requests for them, and lists of revoked ones. They have most of their parts in common.
#include "stdlib/openssl/keys/keys.h"
#include "stdlib/openssl/x509/x509.h"

namespace carmine::openssl {
namespace {

using Revoked = Handle<X509_REVOKED, X509_REVOKED_free, "X509::Revoked", "X509::RevokedError">;

template <typename Owner, auto Decode, auto ReadPem>
void initialize(Context& cx, Owner& self, std::optional<Value> source) {
  if (source) self.reset(cx, from_der_or_pem<Decode, ReadPem>(cx, *source), "PEM_read_bio");
}

template <typename Owner, auto Get>
int64_t version(Context& cx, Owner& self) {
  return Get(self.get(cx));
}

template <typename Owner, auto Set>
void set_version(Context& cx, Owner& self, int64_t number) {
  Owner::check(cx, number >= 0, "version must be >= 0!");
  Owner::check(cx, Set(self.modify(cx), number));
}

template <typename Owner, auto Get>
Value serial(Context& cx, Owner& self) {
  return to_big_number(cx, Get(self.get(cx)));
}

template <typename Owner, auto Get>
Value moment(Context& cx, Owner& self) {
  const ASN1_TIME* time = Get(self.get(cx));
  return time != nullptr && ASN1_STRING_length(time) > 0 ? to_time(cx, time) : nil;
}

// `Convert` makes something that the library copies.
template <typename Owner, auto Set, auto Convert>
void set_converted(Context& cx, Owner& self, Value value) {
  const auto converted = Convert(cx, value);
  Owner::check(cx, Set(self.modify(cx), converted.get()));
}

template <typename Owner, auto Get>
Value name(Context& cx, Owner& self) {
  return copy_of<Name, X509_NAME_dup>(cx, Get(self.get(cx)));
}

template <typename Owner, auto Set, typename Part>
Part& set_part(Context& cx, Owner& self, Part& part) {
  Owner::check(cx, Set(self.modify(cx), part.get(cx)));
  return part;
}

template <typename Owner, auto Get>
Key& public_key(Context& cx, Owner& self) {
  return adopt_key(cx, Owner::check(cx, Get(self.get(cx))));
}

template <typename Owner, auto Sign>
Owner& sign(Context& cx, Owner& self, Value key, Value digest) {
  EVP_PKEY* signer = private_key_of(cx, key);
  const EVP_MD* algorithm = optional_digest(cx, digest);
  Owner::check(cx, Sign(self.modify(cx), signer, algorithm), "X509_sign");
  return self;
}

template <typename Owner, auto Verify>
bool verify(Context& cx, Owner& self, Key& key) {
  const int verdict = Verify(self.get(cx), key.get(cx));
  Owner::check(cx, verdict >= 0);
  ERR_clear_error();
  return verdict == 1;
}

template <typename Owner, auto Get>
String& signature_algorithm(Context& cx, Owner& self) {
  const X509_ALGOR* algorithm = nullptr;
  Get(self.get(cx), nullptr, &algorithm);
  const ASN1_OBJECT* object = nullptr;
  X509_ALGOR_get0(&object, nullptr, nullptr, algorithm);
  return OBJ_length(object) > 0 ? name_of_object(cx, object, NameForm::Long) : String::create(cx, "NULL");
}

void get_signature(const X509* certificate, const ASN1_BIT_STRING** signature, const X509_ALGOR** algorithm) {
  X509_get0_signature(signature, algorithm, certificate);
}

// The extensions, attributes or revocations in a document.
template <typename Owner, typename Element, auto Duplicate, auto Count, auto Get, auto Add, auto Remove>
struct List {
  static Array& all(Context& cx, Owner& self) {
    Array& list = Array::create(cx);
    for (int i = 0; i < Count(self.get(cx)); ++i) list.push(cx, Element::adopt(cx, Duplicate(Get(self.get(cx), i))));
    return list;
  }

  static Element& add(Context& cx, Owner& self, Element& element) {
    if constexpr (requires { Add(self.get(cx), element.get(cx)); })
      Owner::check(cx, Add(self.modify(cx), element.get(cx)));
    else
      Owner::check(cx, Add(self.modify(cx), element.get(cx), -1));
    return element;
  }

  static Array& replace(Context& cx, Owner& self, Array& elements) {
    for (Value element : elements.elements()) Element::from(cx, element);
    for (int i = Count(self.modify(cx)); i-- > 0;) Element::adopt(cx, Remove(self.get(cx), i));
    for (Value element : elements.elements()) add(cx, self, element.as<Element>());
    return elements;
  }
};

template <typename Owner, auto... Functions>
using Extensions = List<Owner, Extension, X509_EXTENSION_dup, Functions...>;

int revoked_count(X509_CRL* list) { return sk_X509_REVOKED_num(X509_CRL_get_REVOKED(list)); }
X509_REVOKED* get_revoked(X509_CRL* list, int index) {
  return sk_X509_REVOKED_value(X509_CRL_get_REVOKED(list), index);
}
X509_REVOKED* remove_revoked(X509_CRL* list, int index) {
  return sk_X509_REVOKED_delete(X509_CRL_get_REVOKED(list), index);
}

int add_revoked(X509_CRL* list, const X509_REVOKED* revoked) {
  auto copy = own<X509_REVOKED_free>(X509_REVOKED_dup(revoked));
  if (copy == nullptr || X509_CRL_add0_revoked(list, copy.get()) != 1) return 0;
  return copy.release() != nullptr ? X509_CRL_sort(list) : 0;
}

using CertificateExtensions = Extensions<Certificate, X509_get_ext_count, X509_get_ext, X509_add_ext, X509_delete_ext>;
using ListExtensions =
    Extensions<RevocationList, X509_CRL_get_ext_count, X509_CRL_get_ext, X509_CRL_add_ext, X509_CRL_delete_ext>;
using RevokedExtensions = Extensions<Revoked, X509_REVOKED_get_ext_count, X509_REVOKED_get_ext, X509_REVOKED_add_ext,
                                     X509_REVOKED_delete_ext>;
using Attributes = List<Request, Attribute, X509_ATTRIBUTE_dup, X509_REQ_get_attr_count, X509_REQ_get_attr,
                        X509_REQ_add1_attr, X509_REQ_delete_attr>;
using Revocations =
    List<RevocationList, Revoked, X509_REVOKED_dup, revoked_count, get_revoked, add_revoked, remove_revoked>;

bool is_same_certificate(Context& cx, Certificate& self, Value other) {
  return other.is<Certificate>() && X509_cmp(self.get(cx), Certificate::from(cx, other)) == 0;
}

bool belongs_to(Context& cx, Certificate& self, Value key) {
  EVP_PKEY* candidate = private_key_of(cx, key);
  const bool matches = X509_check_private_key(self.get(cx), candidate) == 1;
  ERR_clear_error();
  return matches;
}

Array& load_certificates(Context& cx, Value /*self*/, Value source) {
  const String& text = encoded_form(cx, source);
  if (X509* only = from_der<d2i_X509>(text)) return Array::of(cx, {Certificate::adopt(cx, only)});
  Array& list = Array::create(cx);
  const Stream stream = stream_of(cx, text);
  while (X509* next = PEM_read_bio_X509(stream.get(), nullptr, nullptr, nullptr))
    list.push(cx, Certificate::adopt(cx, next));
  Certificate::check(cx, ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE);
  ERR_clear_error();
  Certificate::check(cx, !list.empty(), "No certificates found in file");
  return list;
}

constexpr MethodDefinition certificate_methods[] = {
    private_method<initialize<Certificate, d2i_X509, PEM_read_bio_X509>>("initialize"),
    private_method<initialize_copy<Certificate, X509_dup>>("initialize_copy"),
    method<to_der<Certificate, i2d_X509>>("to_der"),
    method<to_der<Certificate, i2d_re_X509_tbs>>("tbs_bytes"),
    method<write_with<Certificate, PEM_write_bio_X509>>("to_pem", "to_s"),
    method<write_with<Certificate, X509_print>>("to_text"),
    method<version<Certificate, X509_get_version>>("version"),
    method<set_version<Certificate, X509_set_version>>("version="),
    method<serial<Certificate, X509_get0_serialNumber>>("serial"),
    method<set_converted<Certificate, X509_set_serialNumber, to_asn1_integer>>("serial="),
    method<name<Certificate, X509_get_subject_name>>("subject"),
    method<set_part<Certificate, X509_set_subject_name, Name>>("subject="),
    method<name<Certificate, X509_get_issuer_name>>("issuer"),
    method<set_part<Certificate, X509_set_issuer_name, Name>>("issuer="),
    method<moment<Certificate, X509_get0_notBefore>>("not_before"),
    method<set_converted<Certificate, X509_set1_notBefore, to_asn1_time>>("not_before="),
    method<moment<Certificate, X509_get0_notAfter>>("not_after"),
    method<set_converted<Certificate, X509_set1_notAfter, to_asn1_time>>("not_after="),
    method<public_key<Certificate, X509_get_pubkey>>("public_key"),
    method<set_part<Certificate, X509_set_pubkey, Key>>("public_key="),
    method<CertificateExtensions::all>("extensions"),
    method<CertificateExtensions::replace>("extensions="),
    method<CertificateExtensions::add>("add_extension"),
    method<signature_algorithm<Certificate, get_signature>>("signature_algorithm"),
    method<sign<Certificate, X509_sign>>("sign"),
    method<verify<Certificate, X509_verify>>("verify"),
    method<belongs_to>("check_private_key"),
    method<is_same_certificate>("=="),
};

constexpr MethodDefinition certificate_functions[] = {method<load_certificates>("load")};

constexpr MethodDefinition request_methods[] = {
    private_method<initialize<Request, d2i_X509_REQ, PEM_read_bio_X509_REQ>>("initialize"),
    private_method<initialize_copy<Request, X509_REQ_dup>>("initialize_copy"),
    method<to_der<Request, i2d_X509_REQ>>("to_der"),
    method<write_with<Request, PEM_write_bio_X509_REQ>>("to_pem", "to_s"),
    method<write_with<Request, X509_REQ_print>>("to_text"),
    method<version<Request, X509_REQ_get_version>>("version"),
    method<set_version<Request, X509_REQ_set_version>>("version="),
    method<name<Request, X509_REQ_get_subject_name>>("subject"),
    method<set_part<Request, X509_REQ_set_subject_name, Name>>("subject="),
    method<public_key<Request, X509_REQ_get_pubkey>>("public_key"),
    method<set_part<Request, X509_REQ_set_pubkey, Key>>("public_key="),
    method<Attributes::all>("attributes"),
    method<Attributes::replace>("attributes="),
    method<Attributes::add>("add_attribute"),
    method<signature_algorithm<Request, X509_REQ_get0_signature>>("signature_algorithm"),
    method<sign<Request, X509_REQ_sign>>("sign"),
    method<verify<Request, X509_REQ_verify>>("verify"),
};

constexpr MethodDefinition list_methods[] = {
    private_method<initialize<RevocationList, d2i_X509_CRL, PEM_read_bio_X509_CRL>>("initialize"),
    private_method<initialize_copy<RevocationList, X509_CRL_dup>>("initialize_copy"),
    method<to_der<RevocationList, i2d_X509_CRL>>("to_der"),
    method<write_with<RevocationList, PEM_write_bio_X509_CRL>>("to_pem", "to_s"),
    method<write_with<RevocationList, X509_CRL_print>>("to_text"),
    method<version<RevocationList, X509_CRL_get_version>>("version"),
    method<set_version<RevocationList, X509_CRL_set_version>>("version="),
    method<name<RevocationList, X509_CRL_get_issuer>>("issuer"),
    method<set_part<RevocationList, X509_CRL_set_issuer_name, Name>>("issuer="),
    method<moment<RevocationList, X509_CRL_get0_lastUpdate>>("last_update"),
    method<set_converted<RevocationList, X509_CRL_set1_lastUpdate, to_asn1_time>>("last_update="),
    method<moment<RevocationList, X509_CRL_get0_nextUpdate>>("next_update"),
    method<set_converted<RevocationList, X509_CRL_set1_nextUpdate, to_asn1_time>>("next_update="),
    method<Revocations::all>("revoked"),
    method<Revocations::replace>("revoked="),
    method<Revocations::add>("add_revoked"),
    method<ListExtensions::all>("extensions"),
    method<ListExtensions::replace>("extensions="),
    method<ListExtensions::add>("add_extension"),
    method<signature_algorithm<RevocationList, X509_CRL_get0_signature>>("signature_algorithm"),
    method<sign<RevocationList, X509_CRL_sign>>("sign"),
    method<verify<RevocationList, X509_CRL_verify>>("verify"),
};

void initialize_revoked(Context& /*cx*/, Revoked& /*self*/, Arguments /*ignored*/) {}

constexpr MethodDefinition revoked_methods[] = {
    private_method<initialize_revoked>("initialize"),
    private_method<initialize_copy<Revoked, X509_REVOKED_dup>>("initialize_copy"),
    method<to_der<Revoked, i2d_X509_REVOKED>>("to_der"),
    method<serial<Revoked, X509_REVOKED_get0_serialNumber>>("serial"),
    method<set_converted<Revoked, X509_REVOKED_set_serialNumber, to_asn1_integer>>("serial="),
    method<moment<Revoked, X509_REVOKED_get0_revocationDate>>("time"),
    method<set_converted<Revoked, X509_REVOKED_set_revocationDate, to_asn1_time>>("time="),
    method<RevokedExtensions::all>("extensions"),
    method<RevokedExtensions::replace>("extensions="),
    method<RevokedExtensions::add>("add_extension"),
};

}  // namespace

void define_documents(Context& cx) {
  define_singleton_methods(cx, Certificate::define<X509_new>(cx, certificate_methods), certificate_functions);
  Request::define<X509_REQ_new>(cx, request_methods);
  RevocationList::define<X509_CRL_new>(cx, list_methods);
  Revoked::define<X509_REVOKED_new>(cx, revoked_methods);
}

}  // namespace carmine::openssl
