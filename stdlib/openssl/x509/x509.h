#pragma once

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "stdlib/openssl/asn1.h"

namespace carmine::openssl {

using Name = Handle<X509_NAME, X509_NAME_free, "X509::Name", "X509::NameError">;
using Extension = Handle<X509_EXTENSION, X509_EXTENSION_free, "X509::Extension", "X509::ExtensionError">;
using Attribute = Handle<X509_ATTRIBUTE, X509_ATTRIBUTE_free, "X509::Attribute", "X509::AttributeError">;
using Certificate = Handle<X509, X509_free, "X509::Certificate", "X509::CertificateError">;
using Request = Handle<X509_REQ, X509_REQ_free, "X509::Request", "X509::RequestError">;
using RevocationList = Handle<X509_CRL, X509_CRL_free, "X509::CRL", "X509::CRLError">;
using Store = Handle<X509_STORE, X509_STORE_free, "X509::Store", "X509::StoreError">;

inline void free_certificates(STACK_OF(X509) * certificates) { sk_X509_pop_free(certificates, X509_free); }
using Certificates = std::unique_ptr<STACK_OF(X509), Freeing<free_certificates>>;

// Null and nil stand for each other.
Certificates to_certificates(Context& cx, Value list);
Value to_array(Context& cx, const STACK_OF(X509) * certificates);

// For verifying: it then holds all that it was told to trust.
X509_STORE* use_store(Context& cx, Store& store);

// A callback for the library. Its subject's primitive `decision` gets the verdict so far and a StoreContext.
int decide_on_certificate(Symbol decision, int is_valid, X509_STORE_CTX* verification);

void define_names(Context& cx);
void define_extensions(Context& cx);
void define_documents(Context& cx);
void define_stores(Context& cx);
void define_pkcs7(Context& cx);
void define_pkcs12(Context& cx);

}  // namespace carmine::openssl
