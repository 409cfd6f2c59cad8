// Reading and writing DER. The classes that stand for its values are in asn1.rb.
#include "stdlib/openssl/asn1.h"

#include "stdlib/openssl/big_numbers.h"

namespace carmine::openssl {
namespace {

constexpr Symbol tag_classes[] = {"UNIVERSAL"_sym, "APPLICATION"_sym, "CONTEXT_SPECIFIC"_sym, "PRIVATE"_sym};
constexpr int tag_class_shift = 6;

// The class for each universal tag, or nil.
Array*& universal_classes(Context& cx) {
  struct Registry {
    Array* classes;
  };
  return cx.state<Registry>().classes;
}

void register_classes(Context& cx, Value /*self*/, Array& classes) { universal_classes(cx) = &classes; }

Value default_tag(Context& cx, Value self) {
  const std::span<const Value> classes = universal_classes(cx)->elements();
  const auto found = std::ranges::find_if(
      classes, [&](Value klass) { return klass.is<Module>() && is_kind_of(cx, self, klass.as<Module>()); });
  return found != classes.end() ? Value::fixnum(found - classes.begin()) : nil;
}

struct Header {
  int tag = 0;
  int tag_class = 0;
  bool is_constructed = false;
  bool is_indefinite = false;
  size_t size = 0;
  size_t content_size = 0;
};

class Reader {
 public:
  Reader(Context& cx, Value source, Block visitor)
      : cx_(cx), der_(encoded_form(cx, source).frozen_copy(cx)), visitor_(visitor) {}

  bool is_at_end() const { return offset_ == der_.size(); }
  Value read() { return read(der_.size(), 0); }

  Value read_only_value() {
    const Value value = read();
    if (!is_at_end())
      Asn1::fail(cx_, join_text(cx_, "Type mismatch. Total bytes read: ", offset_, " Bytes available: ", der_.size(),
                                " Offset: ", offset_)
                          .view());
    return value;
  }

 private:
  Header read_header(size_t end) {
    const unsigned char* const start = bytes_of(der_) + offset_;
    const unsigned char* content = start;
    Header header;
    int64_t size = 0;
    const int kind =
        ASN1_get_object(&content, &size, &header.tag, &header.tag_class, static_cast<int64_t>(end - offset_));
    Asn1::check(cx_, (kind & 0x80) == 0);
    header.is_constructed = (kind & V_ASN1_CONSTRUCTED) != 0;
    header.is_indefinite = (kind & 1) != 0;
    header.size = content - start;
    header.content_size = size;
    return header;
  }

  Value read(size_t end, int depth) {
    check_stack(cx_);
    const Header header = read_header(end);
    const size_t start = std::exchange(offset_, offset_ + header.size);
    const Symbol tag_class = tag_classes[header.tag_class >> tag_class_shift];
    if (visitor_.given())
      yield(cx_, visitor_,
            {Array::of(cx_, {Value::fixnum(depth), make_wide_integer(cx_, start), make_wide_integer(cx_, header.size),
                             make_wide_integer(cx_, header.content_size), Value::boolean(header.is_constructed),
                             tag_class, Value::fixnum(header.tag)})});
    const bool is_universal = header.tag_class == V_ASN1_UNIVERSAL;
    Module* klass = is_universal ? universal_classes(cx_)->at(header.tag).try_as<Module>() : nullptr;
    if (is_universal && header.is_constructed && header.tag != V_ASN1_SEQUENCE && header.tag != V_ASN1_SET)
      klass = &module_named(cx_, "ASN1::Constructive");
    const Value data = allocate_instance(cx_, klass != nullptr ? *klass : module_named(cx_, "ASN1::ASN1Data"));
    set_field(cx_, data, "@tag"_sym, Value::fixnum(header.tag));
    set_field(cx_, data, "@value"_sym,
              header.is_constructed ? read_elements(header, end, depth + 1) : read_primitive(header, start));
    if (klass != nullptr) set_field(cx_, data, "@tagging"_sym, nil);
    set_field(cx_, data, "@tag_class"_sym, tag_class);
    set_field(cx_, data, "@indefinite_length"_sym, Value::boolean(header.is_indefinite));
    if (is_universal && !header.is_constructed && header.tag == V_ASN1_BIT_STRING)
      set_field(cx_, data, "@unused_bits"_sym, Value::fixnum(bytes_of(der_)[start + header.size]));
    return data;
  }

  Value read_elements(const Header& header, size_t outer_end, int depth) {
    Array& elements = Array::create(cx_);
    const size_t end = header.is_indefinite ? outer_end : offset_ + header.content_size;
    while (offset_ < end) {
      const bool is_terminator =
          header.is_indefinite && der_.view().substr(offset_).starts_with(std::string_view("\0\0", 2));
      const Value element = read(end, depth);
      if (is_terminator) return elements;
      elements.push(cx_, element);
    }
    Asn1::check(cx_, !header.is_indefinite, "EOC missing in indefinite length value");
    return elements;
  }

  template <auto Decode, auto Free>
  auto decode(size_t start) {
    const unsigned char* bytes = bytes_of(der_) + start;
    return own<Free>(Asn1::check(cx_, Decode(nullptr, &bytes, static_cast<int64_t>(offset_ - start))));
  }

  Value read_primitive(const Header& header, size_t start) {
    const std::string_view content =
        der_.view().substr(std::exchange(offset_, offset_ + header.content_size), header.content_size);
    switch (header.tag_class == V_ASN1_UNIVERSAL ? header.tag : V_ASN1_OCTET_STRING) {
      case V_ASN1_EOC: Asn1::check(cx_, content.empty(), "EOC not properly encoded"); return binary(cx_, nullptr, 0);
      case V_ASN1_NULL: decode<d2i_ASN1_NULL, ASN1_NULL_free>(start); return nil;
      case V_ASN1_BOOLEAN:
        Asn1::check(cx_, content.size() == 1, "invalid length for boolean");
        return Value::boolean(content[0] != 0);
      case V_ASN1_INTEGER: return to_big_number(cx_, decode<d2i_ASN1_INTEGER, ASN1_INTEGER_free>(start).get());
      case V_ASN1_ENUMERATED:
        return BigNumber::adopt(
            cx_, ASN1_ENUMERATED_to_BN(decode<d2i_ASN1_ENUMERATED, ASN1_ENUMERATED_free>(start).get(), nullptr));
      case V_ASN1_BIT_STRING: return contents_of(cx_, decode<d2i_ASN1_BIT_STRING, ASN1_BIT_STRING_free>(start).get());
      case V_ASN1_OBJECT:
        return name_of_object(cx_, decode<d2i_ASN1_OBJECT, ASN1_OBJECT_free>(start).get(), NameForm::Short);
      case V_ASN1_UTCTIME:
      case V_ASN1_GENERALIZEDTIME: return to_time(cx_, decode<d2i_ASN1_TIME, ASN1_TIME_free>(start).get());
      default: return binary(cx_, content.data(), content.size());
    }
  }

  Context& cx_;
  const String& der_;
  Block visitor_;
  size_t offset_ = 0;
};

Value decode(Context& cx, Value /*self*/, Value source) { return Reader(cx, source, {}).read_only_value(); }

void traverse(Context& cx, Value /*self*/, Value source, Block visitor) {
  Reader(cx, source, visitor).read_only_value();
}

Array& decode_all(Context& cx, Value /*self*/, Value source) {
  Array& values = Array::create(cx);
  for (Reader reader(cx, source, {}); !reader.is_at_end();) values.push(cx, reader.read());
  return values;
}

String& wrap(Context& cx, Value /*self*/, int64_t tag, Value tag_class, bool is_constructed, bool is_indefinite,
             String& content) {
  const auto* known_class = std::ranges::find(tag_classes, Symbol(tag_class));
  if (known_class == std::end(tag_classes))
    Asn1::fail(cx, join_text(cx, "invalid tag class: ", inspect(cx, tag_class)).view());
  Asn1::check(cx, tag >= 0, "tag number not specified");
  unsigned char header[16];
  unsigned char* end = header;
  ASN1_put_object(&end,
                  is_indefinite    ? 2
                  : is_constructed ? 1
                                   : 0,
                  size_of(cx, content), narrow(cx, tag),
                  static_cast<int>(known_class - tag_classes) << tag_class_shift);
  String& der = binary(cx, header, end - header);
  der.append_bytes(cx, content.view());
  if (is_indefinite) der.append_bytes(cx, {"\0\0", 2});
  return der;
}

String& without_header(Context& cx, const String& der) {
  const unsigned char* content = bytes_of(der);
  int64_t size = 0;
  int ignored = 0;
  ASN1_get_object(&content, &size, &ignored, &ignored, static_cast<int64_t>(der.size()));
  return binary(cx, content, size);
}

auto valid_object(Context& cx, String& name) {
  auto object = object_named(cx, name);
  if (object == nullptr) Asn1::fail(cx, join_text(cx, "invalid OBJECT ID ", name).view());
  return object;
}

String& integer_content(Context& cx, Value /*self*/, Value number) {
  return without_header(cx, der_of<Asn1, i2d_ASN1_INTEGER>(cx, to_asn1_integer(cx, number).get()));
}

String& object_content(Context& cx, Value /*self*/, String& name) {
  return without_header(cx, der_of<Asn1, i2d_ASN1_OBJECT>(cx, valid_object(cx, name).get()));
}

template <auto Set>
String& time_content(Context& cx, Value /*self*/, Value time) {
  return contents_of(cx, own<ASN1_TIME_free>(Asn1::check(cx, Set(nullptr, seconds_of(cx, time)))).get());
}

String& object_numbers(Context& cx, Value /*self*/, String& name) {
  return name_of_object(cx, valid_object(cx, name).get(), NameForm::Numbers);
}

template <auto Name>
Value known_name(Context& cx, Value /*self*/, String& name) {
  const int identifier = OBJ_txt2nid(c_string(cx, name));
  ERR_clear_error();
  return identifier != NID_undef ? text_or_nil(cx, Name(identifier)) : nil;
}

bool register_object(Context& cx, Value /*self*/, String& numbers, String& short_name, String& long_name) {
  Asn1::check(cx, OBJ_create(c_string(cx, numbers), c_string(cx, short_name), c_string(cx, long_name)));
  return true;
}

constexpr MethodDefinition functions[] = {method<decode>("decode"), method<decode_all>("decode_all"),
                                          method<traverse>("traverse")};

constexpr MethodDefinition primitives[] = {
    method<register_classes>("asn1_register_classes"),
    method<default_tag>("asn1_default_tag"),
    method<wrap>("asn1_wrap"),
    method<integer_content>("asn1_integer"),
    method<object_content>("asn1_object"),
    method<time_content<ASN1_UTCTIME_set>>("asn1_utc_time"),
    method<time_content<ASN1_GENERALIZEDTIME_set>>("asn1_generalized_time"),
    method<object_numbers>("asn1_object_numbers"),
    method<known_name<OBJ_nid2sn>>("asn1_short_name"),
    method<known_name<OBJ_nid2ln>>("asn1_long_name"),
    method<register_object>("asn1_register_object"),
};

}  // namespace

Value to_big_number(Context& cx, const ASN1_INTEGER* integer) {
  return BigNumber::adopt(cx, ASN1_INTEGER_to_BN(integer, nullptr));
}

std::unique_ptr<ASN1_INTEGER, Freeing<ASN1_INTEGER_free>> to_asn1_integer(Context& cx, Value number) {
  return own<ASN1_INTEGER_free>(Asn1::check(cx, BN_to_ASN1_INTEGER(Number(cx, number), nullptr)));
}

Value to_time(Context& cx, const ASN1_TIME* time) {
  if (time == nullptr) return nil;
  tm parts{};
  if (ASN1_TIME_to_tm(time, &parts) != 1)
    raise(cx, Builtin::TypeError, "bad time format: ", inspect(cx, contents_of(cx, time)));
  return call(cx, call(cx, cx.builtin(Builtin::Time), "at"_sym, {make_integer(cx, timegm(&parts))}), "utc"_sym);
}

time_t seconds_of(Context& cx, Value time) {
  return to_int64(cx, call(cx, cx.builtin(Builtin::Kernel), "Integer"_sym, {time}));
}

std::unique_ptr<ASN1_TIME, Freeing<ASN1_TIME_free>> to_asn1_time(Context& cx, Value time) {
  return own<ASN1_TIME_free>(Asn1::check(cx, ASN1_TIME_set(nullptr, seconds_of(cx, time))));
}

String& name_of_object(Context& cx, const ASN1_OBJECT* object, NameForm form) {
  if (const int identifier = OBJ_obj2nid(object); identifier != NID_undef && form != NameForm::Numbers)
    return text_or_nil(cx, (form == NameForm::Short ? OBJ_nid2sn : OBJ_nid2ln)(identifier)).as<String>();
  String& numbers = binary_of_size(cx, Asn1::check(cx, OBJ_obj2txt(nullptr, 0, object, 1), "OBJ_obj2txt"));
  OBJ_obj2txt(numbers.mutable_data(cx), size_of(cx, numbers) + 1, object, 1);
  numbers.set_encoding(cx, Encoding::UsAscii);
  return numbers;
}

void define_asn1(Context& cx) {
  define_module_functions(cx, define_module_named(cx, "ASN1"), functions);
  define_error(cx, "ASN1::ASN1Error");
  define_primitives(cx, primitives);
}

}  // namespace carmine::openssl
