#pragma once

#include <openssl/ssl.h>

#include "stdlib/openssl/openssl.h"

namespace carmine::openssl {

using TlsSettings = Handle<SSL_CTX, SSL_CTX_free, "SSL::SSLContext", "SSL::SSLError">;
using Connection = Handle<SSL, SSL_free, "SSL::SSLSocket", "SSL::SSLError">;
using Session = Handle<SSL_SESSION, SSL_SESSION_free, "SSL::Session", "SSL::Session::SessionError">;

inline SSL_SESSION* share_session(SSL_SESSION* session) {
  return session != nullptr && SSL_SESSION_up_ref(session) == 1 ? session : nullptr;
}

// Its name, protocol, secret bits and bits in all.
Array& describe(Context& cx, const SSL_CIPHER* cipher);

// Hands its attributes to the library and freezes it. Gives nil if that was done before.
Value set_up(Context& cx, TlsSettings& self);
// Has the library call the Procs that the SSLContext holds.
void install_callbacks(Context& cx, TlsSettings& settings);

void define_tls_settings(Context& cx);
void define_tls_connections(Context& cx);
void define_tls_sessions(Context& cx);

}  // namespace carmine::openssl
