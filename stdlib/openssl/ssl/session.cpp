#include <openssl/pem.h>

#include "stdlib/openssl/asn1.h"
#include "stdlib/openssl/ssl/ssl.h"

namespace carmine::openssl {
namespace {

void initialize(Context& cx, Session& self, Value source) {
  if (source.is<Connection>()) {
    self.reset(cx, SSL_get1_session(Connection::from(cx, source)), "no session available");
    return;
  }
  SSL_SESSION* session = from_der_or_pem<d2i_SSL_SESSION, PEM_read_bio_SSL_SESSION>(cx, source);
  ERR_clear_error();
  if (session == nullptr) raise(cx, Builtin::ArgumentError, "unknown type");
  self.reset(cx, session);
}

String& id(Context& cx, Session& self) {
  unsigned size = 0;
  const unsigned char* bytes = SSL_SESSION_get_id(self.get(cx), &size);
  return binary(cx, bytes, size);
}

bool is_same(Context& cx, Session& self, Session& other) {
  return SSL_SESSION_get_protocol_version(self.get(cx)) == SSL_SESSION_get_protocol_version(other.get(cx)) &&
         id(cx, self).view() == id(cx, other).view();
}

Value start_time(Context& cx, Session& self) {
  return call(cx, cx.builtin(Builtin::Time), "at"_sym, {make_integer(cx, SSL_SESSION_get_time(self.get(cx)))});
}

void set_start_time(Context& cx, Session& self, Value time) {
  const time_t seconds = seconds_of(cx, time);
  SSL_SESSION_set_time(self.get(cx), seconds);
}

int64_t timeout(Context& cx, Session& self) { return SSL_SESSION_get_timeout(self.get(cx)); }
void set_timeout(Context& cx, Session& self, int64_t seconds) { SSL_SESSION_set_timeout(self.get(cx), seconds); }

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy<Session, SSL_SESSION_dup>>("initialize_copy"),
    method<id>("id"),
    method<is_same>("=="),
    method<start_time>("time"),
    method<set_start_time>("time="),
    method<timeout>("timeout"),
    method<set_timeout>("timeout="),
    method<to_der<Session, i2d_SSL_SESSION>>("to_der"),
    method<write_with<Session, PEM_write_bio_SSL_SESSION>>("to_pem"),
    method<write_with<Session, SSL_SESSION_print>>("to_text"),
};

}  // namespace

void define_tls_sessions(Context& cx) { Session::define(cx, methods); }

}  // namespace carmine::openssl
