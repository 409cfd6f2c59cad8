#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/marshal/class_paths.h"
#include "core/marshal/format.h"
#include "core/regexp/regexp.h"
#include "core/set/set.h"
#include "core/struct/record.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"
#include "vm/objects/range.h"

namespace carmine::marshal {
namespace {

// The shortest digits that read back as the number, with an exponent unless the point falls among or just before them.
std::string float_text(double number) {
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number < 0 ? "-inf" : "inf";
  char buffer[40];
  const std::string_view text(buffer,
                              std::to_chars(buffer, std::end(buffer), number, std::chars_format::scientific).ptr);
  const std::string_view mantissa = text.substr(0, text.find('e'));
  const int exponent = std::stoi(std::string(text.substr(mantissa.size() + 1)));
  const auto digits = std::ranges::count_if(mantissa, [](char c) { return c >= '0'; });
  if (exponent < -4 || exponent >= digits) return std::string(mantissa) + "e" + std::to_string(exponent);
  return {buffer, std::to_chars(buffer, std::end(buffer), number, std::chars_format::fixed).ptr};
}

class Writer {
 public:
  Writer(Context& cx, int64_t depth_limit)
      : cx_(cx), out_(String::with_capacity(cx, 64, Encoding::Binary)), depth_left_(depth_limit) {}

  String& write_all(Value value) {
    put_byte(major_version);
    put_byte(minor_version);
    write(value);
    return out_;
  }

 private:
  // What follows an object, as names and values in turn.
  using Variables = Vector<Value>;

  void put_byte(int byte) {
    out_.resize(cx_, out_.size() + 1);
    out_.mutable_data(cx_)[out_.size() - 1] = static_cast<char>(byte);
  }
  void put(Tag tag) { put_byte(static_cast<int>(tag)); }

  // Small numbers take one byte. Others take a signed count of bytes, and then those, least significant first.
  void put_number(int64_t number) {
    if (number < INT32_MIN || number > INT32_MAX) raise(cx_, Builtin::ArgumentError, "long too big to dump");
    if (number > -124 && number < 123)
      return put_byte(static_cast<int>(number + (number > 0 ? 5 : number < 0 ? -5 : 0)));
    int count = 1;
    while (number >> (8 * count) != (number < 0 ? -1 : 0)) ++count;
    put_byte(number < 0 ? -count : count);
    for (int i = 0; i < count; ++i) put_byte(static_cast<int>(number >> (8 * i)));
  }

  void put_bytes(std::string_view bytes) {
    put_number(std::ssize(bytes));
    out_.append_bytes(cx_, bytes);
  }

  void remember(Value object) { objects_[object] = object_count_++; }

  void write(Value value) {
    if (depth_left_ == 0) raise(cx_, Builtin::ArgumentError, "exceed depth limit");
    if (value.is_nil()) return put(Tag::Nil);
    if (value == true_value || value == false_value) return put(value.is_truthy() ? Tag::True : Tag::False);
    if (value.is_fixnum()) return write_fixnum(value.as_fixnum());
    if (value.is_symbol()) return write_symbol(Symbol(value));
    if (const int64_t* number = objects_.find(value)) {
      put(Tag::Link);
      return put_number(*number);
    }
    check_stack(cx_);
    --depth_left_;
    const ScopeExit restore([&] { ++depth_left_; });
    value.is_float() ? write_float(value) : write_object(value.as_object());
  }

  void write_fixnum(int64_t number) {
    if (number >= -(1 << 30) && number < 1 << 30) {
      put(Tag::Fixnum);
      return put_number(number);
    }
    ++object_count_;
    const uint64_t magnitude = std::abs(number);
    write_bignum(number < 0, {&magnitude, 1});
  }

  void write_bignum(bool is_negative, std::span<const uint64_t> limbs) {
    const size_t halfwords = 4 * (limbs.size() - 1) + (std::bit_width(limbs.back()) + 15) / 16;
    put(Tag::Bignum);
    put_byte(is_negative ? '-' : '+');
    put_number(static_cast<int64_t>(halfwords));
    out_.append_bytes(cx_, {reinterpret_cast<const char*>(limbs.data()), 2 * halfwords});
  }

  void write_float(Value number) {
    remember(number);
    put(Tag::Float);
    put_bytes(float_text(number.as_float()));
  }

  void write_symbol(Symbol symbol) {
    if (const int64_t* number = symbols_.find(symbol)) {
      put(Tag::SymbolLink);
      return put_number(*number);
    }
    Variables variables;
    if (encoding_of(symbol) != Encoding::UsAscii) add_encoding(variables, encoding_of(symbol));
    if (!variables.empty()) put(Tag::WithVariables);
    put(Tag::Symbol);
    put_bytes(symbol.text());
    const int64_t number = symbols_.size();
    symbols_[symbol] = number;
    if (!variables.empty()) write_variables(variables, true);
  }

  void add_encoding(Variables& variables, Encoding encoding) {
    if (encoding == Encoding::Binary) return;
    if (encoding == Encoding::Utf8 || encoding == Encoding::UsAscii) {
      variables.insert(variables.end(), {"E"_sym, Value::boolean(encoding == Encoding::Utf8)});
      return;
    }
    String*& name = encoding_names_[Value::fixnum(static_cast<int64_t>(encoding))];
    if (name == nullptr) name = &String::create(cx_, name_of(encoding), Encoding::Binary);
    variables.insert(variables.end(), {"encoding"_sym, *name});
  }

  // `_dump` may give its String hidden fields, as Time's does.
  Variables variables_of(Object& object, Variables first = {}, bool includes_hidden = false) {
    if (const auto* string = Value(object).try_as<String>()) add_encoding(first, string->encoding());
    if (const auto* regexp = Value(object).try_as<Regexp>()) add_encoding(first, regexp->encoding);
    if (const auto* hash = Value(object).try_as<Hash>(); hash != nullptr && hash->has(Hash::HoldsKeywords))
      first.insert(first.end(), {"K"_sym, true_value});
    for (Symbol name : field_names(cx_, object))
      if (includes_hidden || name.text().starts_with('@'))
        first.insert(first.end(), {name, get_field(cx_, object, name)});
    return first;
  }

  // An encoding does not count towards the depth.
  void write_variables(const Variables& variables, bool may_have_encoding = false) {
    put_number(std::ssize(variables) / 2);
    for (size_t i = 0; i < variables.size(); i += 2) {
      const int64_t depth_left = depth_left_;
      if (may_have_encoding && (variables[i] == "E"_sym || variables[i] == "encoding"_sym)) depth_left_ = -1;
      write_symbol(Symbol(variables[i]));
      write(variables[i + 1]);
      depth_left_ = depth_left;
    }
  }

  void write_class_name(Module& klass) {
    Symbol name(class_names_.get(klass));
    if (name.is_nil()) class_names_[klass] = name = intern(cx_, path_of(cx_, klass));
    write_symbol(name);
  }

  void write_extensions(Object& object) {
    Module& klass = *object.klass;
    if (!klass.is_singleton()) return;
    if (klass.methods.size() > 0 || !variables_of(klass).empty())
      raise(cx_, Builtin::TypeError, "singleton can't be dumped");
    for (const Link* link = klass.head; link != klass.real_class().head; link = link->next) {
      if (link->module == nullptr || link->module == &klass) continue;
      if (link->module->name == nullptr) raise(cx_, Builtin::TypeError, "can't dump anonymous class ", *link->module);
      put(Tag::Extended);
      write_class_name(*link->module);
    }
  }

  void write_header(Tag tag, Object& object) {
    write_extensions(object);
    put(tag);
    write_class_name(object.klass->real_class());
  }

  void write_object(Object& object) {
    if (responds_to(cx_, object, "marshal_dump"_sym, true)) return write_user_object(object);
    if (responds_to(cx_, object, "_dump"_sym, true)) return write_user_bytes(object);
    remember(object);
    const Value value = object;
    if (auto* big = value.try_as<BigInteger>()) return write_bignum(big->is_negative(), {big->limbs(), big->size()});
    if (auto* module = value.try_as<Module>()) return write_module(*module);
    if (auto* range = value.try_as<Range>())
      return write_fields(
          object, {"excl"_sym, Value::boolean(range->excludes_end), "begin"_sym, range->begin, "end"_sym, range->end});
    if (is_kind_of(cx_, object, Builtin::Exception)) return write_fields(object, details_of_exception(object));
    if (object.type == Type::Plain && object.klass->real_class().allocator == allocate_plain_object &&
        !is_kind_of(cx_, object, Builtin::Enumerator))
      return write_fields(object, {});
    const Variables variables = variables_of(object);
    if (!variables.empty()) put(Tag::WithVariables);
    write_contents(object);
    if (!variables.empty()) write_variables(variables, true);
  }

  void write_user_object(Object& object) {
    remember(object);
    const Value contents = call(cx_, object, "marshal_dump"_sym);
    if (&real_class_of(cx_, contents) == &real_class_of(cx_, object))
      raise(cx_, Builtin::RuntimeError, real_class_of(cx_, object), "#marshal_dump returned same class instance");
    put(Tag::UserObject);
    write_class_name(object.klass->real_class());
    write(contents);
  }

  void write_user_bytes(Object& object) {
    const RecursionGuard guard(cx_, "_dump"_sym, object, out_);
    if (guard.is_recursive()) raise(cx_, Builtin::RuntimeError, "can't dump recursive object using _dump interface");
    auto* bytes = call(cx_, object, "_dump"_sym, {Value::fixnum(std::max<int64_t>(depth_left_, -1))}).try_as<String>();
    if (bytes == nullptr) raise(cx_, Builtin::TypeError, "_dump() must return string");
    const Variables variables = variables_of(*bytes, {}, true);
    if (!variables.empty()) put(Tag::WithVariables);
    put(Tag::UserBytes);
    write_class_name(object.klass->real_class());
    put_bytes(bytes->view());
    if (!variables.empty()) write_variables(variables, true);
    remember(object);
  }

  void write_module(Module& module) {
    if (module.is_singleton()) raise(cx_, Builtin::TypeError, "singleton class can't be dumped");
    String& path = path_of(cx_, module);
    Variables variables;
    if (!path.is_ascii()) add_encoding(variables, path.encoding());
    if (!variables.empty()) put(Tag::WithVariables);
    put(module.is_class() ? Tag::Class : Tag::Module);
    put_bytes(path.view());
    if (!variables.empty()) write_variables(variables, true);
  }

  Variables details_of_exception(Object& exception) {
    Variables details{"mesg"_sym, get_field(cx_, exception, "message"_sym), "bt"_sym,
                      call(cx_, exception, "backtrace"_sym)};
    auto add = [&](Symbol name) {
      const Value value = find_field(cx_, exception, name);
      if (!value.is_undefined() && !(name == "cause"_sym && value.is_nil()))
        details.insert(details.end(), {name, value});
    };
    std::ranges::for_each(exception_details, add);
    if (is_kind_of(cx_, exception, Builtin::KeyError)) add("receiver"_sym);
    return details;
  }

  void write_fields(Object& object, Variables built_in) {
    write_header(Tag::Object, object);
    write_variables(variables_of(object, std::move(built_in)));
  }

  void write_contents(Object& object) {
    const Value value = object;
    if (auto* string = value.try_as<String>()) {
      write_subclass(object, Builtin::String);
      put(Tag::String);
      return put_bytes(string->view());
    }
    if (auto* array = value.try_as<Array>()) return write_array(*array);
    if (auto* hash = value.try_as<Hash>()) return write_hash(*hash);
    if (auto* regexp = value.try_as<Regexp>()) return write_regexp(*regexp);
    if (auto* set = value.try_as<Set>()) return write_set(*set);
    if (const RecordLayout* layout = find_layout(cx_, *object.klass)) return write_record(object, *layout);
    if (is_kind_of(cx_, object, Builtin::IO)) raise(cx_, Builtin::TypeError, "instance of IO needed");
    if (value.is<MatchData>()) raise(cx_, Builtin::TypeError, "can't dump MatchData");
    if (!responds_to(cx_, object, "_dump_data"_sym, true))
      raise(cx_, Builtin::TypeError, "no _dump_data is defined for class ", real_class_of(cx_, object));
    const Value data = call(cx_, object, "_dump_data"_sym);
    write_header(Tag::Data, object);
    write(data);
  }

  void write_subclass(Object& object, Builtin base) {
    &object.klass->real_class() == &cx_.builtin(base) ? write_extensions(object) : write_header(Tag::Subclass, object);
  }

  void write_array(Array& array) {
    write_subclass(array, Builtin::Array);
    put(Tag::Array);
    const size_t size = array.size();
    put_number(std::ssize(array));
    for (size_t i = 0; i < size; ++i) {
      write(array[i]);
      if (array.size() != size) raise(cx_, Builtin::RuntimeError, "array modified during dump");
    }
  }

  void write_hash(Hash& hash) {
    write_subclass(hash, Builtin::Hash);
    if (hash.has(Hash::HasDefaultProc)) raise(cx_, Builtin::TypeError, "can't dump hash with default proc");
    if (hash.has(Hash::ByIdentity)) {
      put(Tag::Subclass);
      write_symbol("Hash"_sym);
    }
    const Value fallback = hash.default_value;
    put(fallback.is_nil() ? Tag::Hash : Tag::HashWithDefault);
    put_number(std::ssize(hash));
    hash.duplicate(cx_).for_each([&](Value key, Value value) {
      write(key);
      write(value);
    });
    if (!fallback.is_nil()) write(fallback);
  }

  void write_regexp(Regexp& regexp) {
    regexp.check_initialized(cx_);
    write_subclass(regexp, Builtin::Regexp);
    put(Tag::Regexp);
    put_bytes(regexp.source->view());
    put_byte(regexp.options);
  }

  // As an object whose `@hash` holds the elements.
  void write_set(Set& set) {
    Hash& table = set.table->duplicate(cx_);
    table.default_value = false_value;
    write_header(Tag::Object, set);
    write_variables({"@hash"_sym, table});
  }

  void write_record(Object& record, const RecordLayout& layout) {
    Variables members;
    for (size_t i = 0; i < layout.size(); ++i) members.insert(members.end(), {(*layout.members)[i], record.fields[i]});
    write_header(Tag::Struct, record);
    write_variables(members);
  }

  Context& cx_;
  String& out_;
  int64_t depth_left_;
  int64_t object_count_ = 0;
  IdentityMap<int64_t> objects_;
  IdentityMap<int64_t> symbols_;
  IdentityMap<Value> class_names_;
  IdentityMap<String*> encoding_names_;
};

}  // namespace

String& dump(Context& cx, Value value, int64_t depth_limit) { return Writer(cx, depth_limit).write_all(value); }

}  // namespace carmine::marshal
