// EC::Group and EC::Point. Version 3 of the library has no other way to read, write or print a bare group.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/pem.h>

#include "stdlib/openssl/big_numbers.h"
#include "stdlib/openssl/keys/keys.h"

namespace carmine::openssl {
namespace {

using Group = Handle<EC_GROUP, EC_GROUP_free, "PKey::EC::Group", "PKey::EC::Group::Error">;
using Point = Handle<EC_POINT, EC_POINT_free, "PKey::EC::Point", "PKey::EC::Point::Error">;

constexpr std::pair<Symbol, point_conversion_form_t> forms[] = {{"uncompressed"_sym, POINT_CONVERSION_UNCOMPRESSED},
                                                                {"compressed"_sym, POINT_CONVERSION_COMPRESSED},
                                                                {"hybrid"_sym, POINT_CONVERSION_HYBRID}};

point_conversion_form_t form_named(Context& cx, Value name) {
  for (const auto& [known, form] : forms)
    if (known == name) return form;
  raise(cx, Builtin::ArgumentError, "unsupported point conversion form ", inspect(cx, name),
        " (expected :compressed, :uncompressed, or :hybrid)");
}

EC_GROUP* find_group(Context& cx, Value source) {
  if (source.is<Group>()) return EC_GROUP_dup(Group::from(cx, source));
  String& text = encoded_form(cx, source);
  if (EC_GROUP* decoded = from_der_or_pem<d2i_ECPKParameters, PEM_read_bio_ECPKParameters>(cx, text)) return decoded;
  ERR_clear_error();
  const int identifier = OBJ_sn2nid(c_string(cx, text));
  if (identifier == NID_undef) Group::fail(cx, join_text(cx, "unknown curve name (", text, ")").view());
  return EC_GROUP_new_by_curve_name(identifier);
}

void initialize_group(Context& cx, Group& self, Arguments arguments) {
  if (self.is_initialized()) raise(cx, Builtin::RuntimeError, "EC_GROUP is already initialized");
  if (arguments.size() != 1 && arguments.size() != 4)
    raise(cx, Builtin::ArgumentError, "wrong number of arguments (given ", arguments.size(), ", expected 1 or 4)");
  if (arguments.size() == 1) {
    self.reset(cx, find_group(cx, arguments[0]));
    return;
  }
  if (arguments[0] != "GFp"_sym && arguments[0] != "GF2m"_sym)
    raise(cx, Builtin::ArgumentError, "unknown symbol, must be :GFp or :GF2m");
  auto* create = arguments[0] == "GFp"_sym ? EC_GROUP_new_curve_GFp : EC_GROUP_new_curve_GF2m;
  self.reset(cx, create(Number(cx, arguments[1]), Number(cx, arguments[2]), Number(cx, arguments[3]), nullptr));
}

bool is_same_group(Context& cx, Group& self, Group& other) {
  return EC_GROUP_cmp(self.get(cx), other.get(cx), nullptr) == 0;
}

Point& adopt_point(Context& cx, Value group, EC_POINT* pointer) {
  Point& point = Point::adopt(cx, pointer);
  set_field(cx, point, "@group"_sym, group);
  return point;
}

Point* generator(Context& cx, Group& self) {
  const EC_POINT* point = EC_GROUP_get0_generator(self.get(cx));
  return point != nullptr ? &adopt_point(cx, self, EC_POINT_dup(point, self.get(cx))) : nullptr;
}

Group& set_generator(Context& cx, Group& self, Point& point, Value order, Value cofactor) {
  Group::check(cx, EC_GROUP_set_generator(self.modify(cx), point.get(cx), Number(cx, order), Number(cx, cofactor)),
               "EC_GROUP_set_generator");
  return self;
}

template <auto Get>
Value number(Context& cx, Group& self) {
  return copy_of<BigNumber, BN_dup>(cx, Get(self.get(cx)));
}

Value curve_name(Context& cx, Group& self) {
  const int identifier = EC_GROUP_get_curve_name(self.get(cx));
  return identifier != NID_undef ? text_or_nil(cx, OBJ_nid2sn(identifier)) : nil;
}

int degree(Context& cx, Group& self) { return EC_GROUP_get_degree(self.get(cx)); }
int asn1_flag(Context& cx, Group& self) { return EC_GROUP_get_asn1_flag(self.get(cx)); }
void set_asn1_flag(Context& cx, Group& self, int64_t flag) {
  EC_GROUP_set_asn1_flag(self.modify(cx), narrow(cx, flag));
}
void set_form(Context& cx, Group& self, Value name) {
  EC_GROUP_set_point_conversion_form(self.modify(cx), form_named(cx, name));
}

Symbol form(Context& cx, Group& self) {
  for (const auto& [name, known] : forms)
    if (known == EC_GROUP_get_point_conversion_form(self.get(cx))) return name;
  Group::fail(cx, "unsupported point conversion form");
}

String* seed(Context& cx, Group& self) {
  const size_t size = EC_GROUP_get_seed_len(self.get(cx));
  return size > 0 ? &binary(cx, EC_GROUP_get0_seed(self.get(cx)), size) : nullptr;
}

void set_seed(Context& cx, Group& self, String& bytes) {
  Group::check(cx, EC_GROUP_set_seed(self.modify(cx), bytes_of(bytes), bytes.size()));
}
int print_group(BIO* stream, const EC_GROUP* group) { return ECPKParameters_print(stream, group, 0); }

Array& builtin_curves(Context& cx, Value /*self*/) {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  Array& list = Array::create(cx);
  for (const EC_builtin_curve& curve : curves)
    list.push(cx, Array::of(cx, {text_or_nil(cx, OBJ_nid2sn(curve.nid)), text_or_nil(cx, curve.comment)}));
  return list;
}

Value group(Context& cx, Point& self) { return get_field(cx, self, "@group"_sym); }
const EC_GROUP* curve_of(Context& cx, Point& point) { return Group::from(cx, group(cx, point)); }

void copy_point(Context& cx, Point& self, Point& original) {
  self.reset(cx, EC_POINT_dup(original.get(cx), curve_of(cx, original)));
  set_field(cx, self, "@group"_sym, group(cx, original));
}

void initialize_point(Context& cx, Point& self, Value source, std::optional<Value> encoded) {
  if (source.is<Point>()) return copy_point(cx, self, source.as<Point>());
  const String* bytes =
      !encoded ? nullptr
               : &to_str(cx, encoded->is<BigNumber>() ? call(cx, *encoded, "to_s"_sym, {Value::fixnum(2)}) : *encoded);
  const EC_GROUP* curve = Group::from(cx, source);
  self.reset(cx, EC_POINT_new(curve));
  set_field(cx, self, "@group"_sym, source);
  // As a number, the point at infinity has no bytes.
  if (bytes != nullptr && (!bytes->empty() || !encoded->is<BigNumber>()))
    Point::check(cx, EC_POINT_oct2point(curve, self.get(cx), bytes_of(*bytes), bytes->size(), nullptr),
                 "EC_POINT_oct2point");
}

bool is_same_point(Context& cx, Point& self, Point& other) {
  return EC_POINT_cmp(curve_of(cx, self), self.get(cx), other.get(cx), nullptr) == 0;
}
bool is_infinity(Context& cx, Point& self) { return EC_POINT_is_at_infinity(curve_of(cx, self), self.get(cx)) == 1; }
bool is_on_curve(Context& cx, Point& self) {
  return EC_POINT_is_on_curve(curve_of(cx, self), self.get(cx), nullptr) == 1;
}
int set_to_infinity(const EC_GROUP* curve, EC_POINT* point, BN_CTX* /*scratch*/) {
  return EC_POINT_set_to_infinity(curve, point);
}

template <auto Change>
Point& change(Context& cx, Point& self) {
  Point::check(cx, Change(curve_of(cx, self), self.modify(cx), nullptr));
  return self;
}

String& to_octets(Context& cx, Point& self, Value form_name) {
  unsigned char* bytes = nullptr;
  const size_t size = EC_POINT_point2buf(curve_of(cx, self), self.get(cx), form_named(cx, form_name), &bytes, nullptr);
  return binary(cx, own<free_memory>(bytes).get(), Point::check(cx, size, "EC_POINT_point2oct"));
}

Point& add(Context& cx, Point& self, Point& other) {
  Point& sum = adopt_point(cx, group(cx, self), EC_POINT_new(curve_of(cx, self)));
  Point::check(cx, EC_POINT_add(curve_of(cx, self), sum.get(cx), self.get(cx), other.get(cx), nullptr), "EC_POINT_add");
  return sum;
}

Point& multiply(Context& cx, Point& self, Value factor, std::optional<Value> generator_factor) {
  Point& product = adopt_point(cx, group(cx, self), EC_POINT_new(curve_of(cx, self)));
  std::optional<Number> other;
  if (!generator_factor.value_or(nil).is_nil()) other.emplace(cx, *generator_factor);
  Point::check(cx, EC_POINT_mul(curve_of(cx, self), product.get(cx), other ? static_cast<BIGNUM*>(*other) : nullptr,
                                self.get(cx), Number(cx, factor), nullptr));
  return product;
}

constexpr MethodDefinition group_methods[] = {
    private_method<initialize_group>("initialize"),
    private_method<initialize_copy<Group, EC_GROUP_dup>>("initialize_copy"),
    method<is_same_group>("==", "eql?"),
    method<generator>("generator"),
    method<set_generator>("set_generator"),
    method<number<EC_GROUP_get0_order>>("order"),
    method<number<EC_GROUP_get0_cofactor>>("cofactor"),
    method<curve_name>("curve_name"),
    method<degree>("degree"),
    method<asn1_flag>("asn1_flag"),
    method<set_asn1_flag>("asn1_flag="),
    method<form>("point_conversion_form"),
    method<set_form>("point_conversion_form="),
    method<seed>("seed"),
    method<set_seed>("seed="),
    method<to_der<Group, i2d_ECPKParameters>>("to_der"),
    method<write_with<Group, PEM_write_bio_ECPKParameters>>("to_pem"),
    method<write_with<Group, print_group>>("to_text"),
};

constexpr MethodDefinition point_methods[] = {
    private_method<initialize_point>("initialize"),
    private_method<copy_point>("initialize_copy"),
    method<group>("group"),
    method<is_same_point>("==", "eql?"),
    method<is_infinity>("infinity?"),
    method<is_on_curve>("on_curve?"),
    method<change<EC_POINT_make_affine>>("make_affine!"),
    method<change<set_to_infinity>>("set_to_infinity!"),
    method<change<EC_POINT_invert>>("invert!"),
    method<to_octets>("to_octet_string"),
    method<add>("add"),
    method<multiply>("mul"),
};

constexpr MethodDefinition functions[] = {method<builtin_curves>("builtin_curves")};
constexpr NamedNumber numbers[] = {{"NAMED_CURVE"_sym, OPENSSL_EC_NAMED_CURVE},
                                   {"EXPLICIT_CURVE"_sym, OPENSSL_EC_EXPLICIT_CURVE}};

}  // namespace

void define_curves(Context& cx) {
  Module& key_class = module_named(cx, "PKey::EC");
  define_singleton_methods(cx, key_class, functions);
  define_numbers(cx, key_class, numbers);
  Group::define(cx, group_methods);
  Point::define(cx, point_methods);
}

}  // namespace carmine::openssl
