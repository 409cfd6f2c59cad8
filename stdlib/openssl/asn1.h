#pragma once

#include <openssl/asn1.h>

#include "stdlib/openssl/openssl.h"

// Between ASN.1's values and Ruby's.
namespace carmine::openssl {

struct Asn1 {
  template <typename Result>
  static Result check(Context& cx, Result result, std::string_view action = {}) {
    if (!succeeded(result)) fail(cx, action);
    return result;
  }
  [[noreturn]] static void fail(Context& cx, std::string_view action) { raise_error(cx, "ASN1::ASN1Error", action); }
};

// An OpenSSL::BN.
Value to_big_number(Context& cx, const ASN1_INTEGER* integer);
std::unique_ptr<ASN1_INTEGER, Freeing<ASN1_INTEGER_free>> to_asn1_integer(Context& cx, Value number);

// Nil for null.
Value to_time(Context& cx, const ASN1_TIME* time);
// Of a Time or a number.
time_t seconds_of(Context& cx, Value time);
std::unique_ptr<ASN1_TIME, Freeing<ASN1_TIME_free>> to_asn1_time(Context& cx, Value time);

// Its name, or else its dotted numbers.
enum class NameForm : uint8_t { Short, Long, Numbers };
String& name_of_object(Context& cx, const ASN1_OBJECT* object, NameForm form);
inline auto object_named(Context& cx, String& name) {
  return own<ASN1_OBJECT_free>(OBJ_txt2obj(c_string(cx, name), 0));
}

inline String& contents_of(Context& cx, const ASN1_STRING* text) {
  return binary(cx, ASN1_STRING_get0_data(text), ASN1_STRING_length(text));
}

}  // namespace carmine::openssl
