#include "stdlib/openssl/x509/x509.h"

namespace carmine::openssl {
namespace {

void read_der(Context& cx, Name& self, Value source) {
  self.reset(cx, from_der<d2i_X509_NAME>(encoded_form(cx, source)));
}

Name& add_entry(Context& cx, Name& self, String& field, String& text, int64_t type, int64_t position, int64_t set) {
  Name::check(cx,
              X509_NAME_add_entry_by_txt(self.modify(cx), c_string(cx, field), narrow(cx, type), bytes_of(text),
                                         size_of(cx, text), narrow(cx, position), narrow(cx, set)),
              "X509_NAME_add_entry_by_txt");
  return self;
}

String& print(Context& cx, Name& self, uint64_t format) {
  return written<Name>(cx, [&](BIO* stream) { return X509_NAME_print_ex(stream, self.get(cx), 0, format) >= 0; });
}

Value to_s(Context& cx, Name& self, std::optional<Value> format) {
  if (!format.value_or(nil).is_nil()) return print(cx, self, to_int64(cx, *format));
  return text_or_nil(cx, own<free_memory>(Name::check(cx, X509_NAME_oneline(self.get(cx), nullptr, 0))).get());
}

String& to_utf8(Context& cx, Name& self) {
  return String::create(cx, print(cx, self, XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB).view());
}

String& inspect_name(Context& cx, Name& self) {
  return join_text(cx, "#<", real_class_of(cx, self), " ", to_utf8(cx, self), ">");
}

Array& entries(Context& cx, Name& self) {
  Array& list = Array::create(cx);
  for (int i = 0; i < X509_NAME_entry_count(self.get(cx)); ++i) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(self.get(cx), i);
    const ASN1_STRING* text = X509_NAME_ENTRY_get_data(entry);
    list.push(cx, Array::of(cx, {name_of_object(cx, X509_NAME_ENTRY_get_object(entry), NameForm::Short),
                                 contents_of(cx, text), Value::fixnum(ASN1_STRING_type(text))}));
  }
  return list;
}

std::optional<int> compare_names(Context& cx, Name& self, Value other) {
  if (!other.is<Name>()) return std::nullopt;
  const int sign = X509_NAME_cmp(self.get(cx), Name::from(cx, other));
  Name::check(cx, sign >= -1);
  return sign;
}

bool is_same(Context& cx, Name& self, Value other) { return compare_names(cx, self, other) == 0; }
uint64_t hash(Context& cx, Name& self) { return X509_NAME_hash_ex(self.get(cx), nullptr, nullptr, nullptr); }
uint64_t hash_by_md5(Context& cx, Name& self) { return X509_NAME_hash_old(self.get(cx)); }

constexpr MethodDefinition methods[] = {
    private_method<initialize_copy<Name, X509_NAME_dup>>("initialize_copy"),
    method<to_s>("to_s"),
    method<to_utf8>("to_utf8"),
    method<inspect_name>("inspect"),
    method<entries>("to_a"),
    method<compare_names>("cmp", "<=>"),
    method<is_same>("eql?"),
    method<hash>("hash"),
    method<hash_by_md5>("hash_old"),
    method<to_der<Name, i2d_X509_NAME>>("to_der"),
};

constexpr MethodDefinition primitives[] = {method<read_der>("x509_read_name"),
                                           method<add_entry>("x509_add_name_entry")};

constexpr NamedNumber numbers[] = {{"DEFAULT_OBJECT_TYPE"_sym, V_ASN1_UTF8STRING},
                                   {"COMPAT"_sym, XN_FLAG_COMPAT},
                                   {"RFC2253"_sym, XN_FLAG_RFC2253},
                                   {"ONELINE"_sym, XN_FLAG_ONELINE},
                                   {"MULTILINE"_sym, XN_FLAG_MULTILINE}};

}  // namespace

void define_names(Context& cx) {
  define_numbers(cx, Name::define<X509_NAME_new>(cx, methods), numbers);
  define_primitives(cx, primitives);
}

}  // namespace carmine::openssl
