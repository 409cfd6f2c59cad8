// A dump may be damaged, so nothing in it is trusted to be of the kind that the core's C++ expects: it sets hidden
// fields only from short lists, and changes an object's class only to one with the same allocator.
#include <algorithm>
#include <cstdlib>

#include "core/marshal/class_paths.h"
#include "core/marshal/format.h"
#include "core/marshal/input.h"
#include "core/numeric/complex.h"
#include "core/numeric/rational.h"
#include "core/regexp/regexp.h"
#include "core/set/set.h"
#include "core/struct/record.h"
#include "vm/calls/call.h"
#include "vm/objects/big_integer.h"
#include "vm/objects/fields.h"
#include "vm/objects/range.h"

namespace carmine::marshal {
namespace {

class Reader {
 public:
  Reader(Context& cx, Value source, Value visitor, bool freezes)
      : cx_(cx), input_(cx, source), visitor_(visitor), freezes_(freezes) {}

  Value read_all() {
    const int major = input_.byte();
    const int minor = input_.byte();
    if (major != major_version || minor > minor_version)
      raise(cx_, Builtin::TypeError, "incompatible marshal file format (can't be read)\n\tformat version ",
            major_version, ".", minor_version, " required; ", major, ".", minor, " given");
    return read();
  }

 private:
  // What the tags before a value have said about it.
  struct Wrapping {
    bool has_variables = false;  // Until they have been read.
    bool is_by_identity = false;
    Module* subclass = nullptr;
    Vector<Module*> extensions;
  };

  struct Entry {
    Value value;
    bool is_revisited;  // Whether a link to it calls the visitor: once it is complete, unless its class loaded it.
  };

  template <typename... Pieces>
  [[noreturn]] void fail(const Pieces&... pieces) const {
    raise(cx_, Builtin::ArgumentError, pieces...);
  }

  Tag read_tag() { return static_cast<Tag>(input_.byte()); }
  Value visit(Value value) { return visitor_.is_nil() ? value : call(cx_, visitor_, "call"_sym, {value}); }

  template <typename T>
  T& remember(T& object) {
    objects_.push_back({object, false});
    return object;
  }

  Value read() {
    check_stack(cx_);
    Wrapping wrapping;
    const Tag tag = unwrap(wrapping);
    switch (tag) {
      case Tag::Nil: return visit(nil);
      case Tag::True: return visit(true_value);
      case Tag::False: return visit(false_value);
      case Tag::Fixnum: return visit(Value::fixnum(input_.number()));
      case Tag::Symbol: return visit(read_new_symbol(wrapping.has_variables));
      case Tag::SymbolLink: return read_symbol_link();
      case Tag::Link: return read_link();
      case Tag::UserBytes: return read_user_bytes(wrapping);
      default: break;
    }
    const size_t number = objects_.size();
    const Value value = read_object(tag, wrapping);
    if (wrapping.has_variables) read_variables(value);
    return complete(number, value, wrapping, tag != Tag::UserObject);
  }

  Tag unwrap(Wrapping& wrapping) {
    for (;;) {
      const Tag tag = read_tag();
      if (tag == Tag::WithVariables) {
        wrapping.has_variables = true;
      } else if (tag == Tag::Extended) {
        wrapping.extensions.push_back(&checked_module(named_module()));
      } else if (tag != Tag::Subclass) {
        return tag;
      } else if (Module& klass = read_class(); &klass == &cx_.builtin(Builtin::Hash)) {
        wrapping.is_by_identity = true;
      } else {
        wrapping.subclass = &klass;
      }
    }
  }

  void extend(Value value, Wrapping& wrapping) {
    for (; !wrapping.extensions.empty(); wrapping.extensions.pop_back())
      include_module(cx_, singleton_class_of(cx_, value), *wrapping.extensions.back());
  }

  Value complete(size_t number, Value value, Wrapping& wrapping, bool is_revisited) {
    if (wrapping.subclass != nullptr || wrapping.is_by_identity) fail("dump format error (user class)");
    extend(value, wrapping);
    if (freezes_ && value.is_object() && !value.is<Module>()) {
      const bool is_plain_text =
          value.as_object().klass == &cx_.builtin(Builtin::String) && field_names(cx_, value).empty();
      value.as_object().freeze();
      if (is_plain_text) value = deduplicate(cx_, value.as<String>());
    }
    objects_[number] = {value, is_revisited};
    return visit(value);
  }

  Value read_link() {
    const auto number = static_cast<size_t>(input_.number());
    if (number >= objects_.size() || objects_[number].value.is_undefined()) fail("dump format error (unlinked)");
    return objects_[number].is_revisited ? visit(objects_[number].value) : objects_[number].value;
  }

  Symbol read_symbol_link() {
    const auto number = static_cast<size_t>(input_.number());
    if (number >= symbols_.size() || symbols_[number].is_nil()) fail("bad symbol");
    return symbols_[number];
  }

  Symbol read_new_symbol(bool has_variables) {
    String& name = input_.counted_bytes();
    const size_t number = symbols_.size();
    symbols_.emplace_back();
    if (has_variables) read_variables(name);
    if (!name.is_valid())
      raise(cx_, Builtin::EncodingError, "invalid symbol in encoding ", name_of(name.encoding()), " :",
            inspect(cx_, name));
    return symbols_[number] = intern(cx_, name);
  }

  Symbol read_symbol() {
    check_stack(cx_);
    Tag tag = read_tag();
    const bool has_variables = tag == Tag::WithVariables;
    if (has_variables) tag = read_tag();
    if (tag == Tag::Symbol) return read_new_symbol(has_variables);
    if (tag != Tag::SymbolLink) fail("dump format error for symbol(0x", hexadecimal(tag), ")");
    if (has_variables) fail("dump format error (symlink with encoding)");
    return read_symbol_link();
  }

  String& hexadecimal(Tag tag) { return integer_to_string(cx_, Value::fixnum(static_cast<uint8_t>(tag)), 16); }

  Module& named_module() {
    const Symbol name = read_symbol();
    if (Module* known = modules_.get(name)) return *known;
    Module& module = module_at_path(cx_, to_string(cx_, name));
    modules_[name] = &module;
    return module;
  }
  Module& checked_class(Module& module) {
    if (!module.is_class()) fail(module, " does not refer to class");
    return module;
  }
  Module& checked_module(Module& module) {
    if (module.is_class()) fail(module, " does not refer to module");
    return module;
  }
  Module& read_class() { return checked_class(named_module()); }

  template <typename Store>
  void read_pairs(Store store) {
    for (size_t left = input_.count(); left > 0; --left) {
      const Symbol name = read_symbol();
      store(name, read());
    }
  }

  void read_variables(Value object, bool allows_hidden = false) {
    read_pairs([&](Symbol name, Value value) { set_variable(object, name, value, allows_hidden); });
  }

  void set_variable(Value object, Symbol name, Value value, bool allows_hidden = false) {
    if (name == "E"_sym || name == "encoding"_sym) {
      if (!object.is<String>()) fail(stringify(cx_, object), " is not enc_capable");
      object.as<String>().set_encoding(cx_, name == "E"_sym ? (value.is_truthy() ? Encoding::Utf8 : Encoding::UsAscii)
                                                            : encoding_named(to_str(cx_, value)));
    } else if (name == "K"_sym) {
      if (!object.is<Hash>()) fail("ruby2_keywords flag is given but ", stringify(cx_, object), " is not a Hash");
      object.as_object().flags |= Hash::HoldsKeywords;
    } else if (object.is<Module>()) {
      fail("instance variable to ", object.as<Module>().is_class() ? "class \"" : "module \"", object.as_object(),
           "\"");
    } else if (allows_hidden || name.text().starts_with('@')) {
      if (!object.is_object() || object.is_float() || object.is_integer()) raise_frozen(cx_, object);
      force_field(cx_, object.as_object(), name, value);
    }
  }

  Encoding encoding_named(String& name) {
    const std::optional<Encoding> encoding = find_encoding(name.view());
    if (!encoding) fail("encoding \"", name, "\" is not registered");
    return *encoding;
  }

  Value read_object(Tag tag, Wrapping& wrapping) {
    switch (tag) {
      case Tag::Float: return remember_number(read_float());
      case Tag::Bignum: return remember_number(read_bignum());
      case Tag::String: return remember(as_subclass(input_.counted_bytes(), wrapping));
      case Tag::Regexp: return read_regexp(wrapping);
      case Tag::Array: return read_array(wrapping);
      case Tag::Hash:
      case Tag::HashWithDefault: return read_hash(tag == Tag::HashWithDefault, wrapping);
      case Tag::Struct: return read_record();
      case Tag::Object: return read_plain_object();
      case Tag::Data: return read_data();
      case Tag::UserObject: return read_user_object(wrapping);
      case Tag::Class: return checked_class(read_module(wrapping));
      case Tag::Module: return checked_module(read_module(wrapping));
      case Tag::ClassOrModule: return read_module(wrapping);
      default: fail("dump format error(0x", hexadecimal(tag), ")");
    }
  }

  Value remember_number(Value number) { return remember(number); }

  template <typename T>
  T& as_subclass(T& object, Wrapping& wrapping) {
    if (wrapping.subclass != nullptr && wrapping.subclass->inherits(*object.klass))
      object.klass = std::exchange(wrapping.subclass, nullptr);
    return object;
  }

  Value read_float() { return make_float(cx_, std::strtod(input_.counted_bytes().data(), nullptr)); }

  Value read_bignum() {
    const bool is_negative = input_.byte() == '-';
    const String& bytes = input_.bytes(2 * input_.count());
    const size_t limbs = bytes.size() / sizeof(uint64_t) + 1;
    BigInteger& integer = allocate_big_integer(cx_, limbs);
    integer.limbs()[limbs - 1] = 0;
    std::memcpy(integer.limbs(), bytes.data(), bytes.size());
    return normalize(integer, is_negative);
  }

  // Its variables give the source its encoding, so they come before it is compiled.
  Regexp& read_regexp(Wrapping& wrapping) {
    Regexp& regexp = remember(as_subclass(create_object<Regexp>(cx_, cx_.builtin(Builtin::Regexp)), wrapping));
    String& source = input_.counted_bytes();
    const uint8_t options = input_.byte();
    if (std::exchange(wrapping.has_variables, false)) read_variables(source);
    copy_fields(cx_, source, regexp);
    regexp.initialize(cx_, source.duplicate(cx_), options);
    return regexp;
  }

  Array& read_array(Wrapping& wrapping) {
    constexpr size_t most_reserved = 1024;  // Nested arrays could each claim all the rest.
    const size_t size = input_.count();
    Array& array = remember(as_subclass(Array::with_capacity(cx_, std::min(size, most_reserved)), wrapping));
    for (size_t i = 0; i < size; ++i) array.push(cx_, read());
    return array;
  }

  Hash& read_hash(bool has_default, Wrapping& wrapping) {
    Hash& hash = remember(as_subclass(Hash::create(cx_), wrapping));
    if (std::exchange(wrapping.is_by_identity, false)) hash.flags |= Hash::ByIdentity;
    for (size_t left = input_.count(); left > 0; --left) {
      const Value key = read();
      hash.set(cx_, key, read());
    }
    if (has_default) {
      hash.default_value = read();
      hash.flags &= ~Hash::HasDefaultProc;
    }
    return hash;
  }

  Module& read_module(Wrapping& wrapping) {
    String& path = input_.counted_bytes();
    const size_t number = reserve();
    if (std::exchange(wrapping.has_variables, false)) read_variables(path);
    Module& module = module_at_path(cx_, path);
    for (Symbol name : field_names(cx_, path)) set_variable(module, name, nil);
    objects_[number].value = module;
    return module;
  }

  // For an object that can be made only after what it holds.
  size_t reserve() {
    objects_.push_back({undefined, false});
    return objects_.size() - 1;
  }

  Object& allocate(Module& klass) { return remember(allocate_instance(cx_, klass).as_object()); }

  Object& read_record() {
    Module& klass = read_class();
    const RecordLayout* layout = find_layout(cx_, klass);
    if (layout == nullptr) raise(cx_, Builtin::TypeError, "class ", klass, " not a struct");
    Object& record = allocate(klass);
    if (input_.count() != layout->size())
      raise(cx_, Builtin::TypeError, "struct ", klass, " not compatible (struct size differs)");
    for (size_t i = 0; i < layout->size(); ++i) {
      const Symbol expected((*layout->members)[i]);
      if (const Symbol name = read_symbol(); name != expected)
        raise(cx_, Builtin::TypeError, "struct ", klass, " not compatible (:", name, " for :", expected, ")");
      const Value value = read();
      record.fields[i] = value;
    }
    if (is_kind_of(cx_, record, Builtin::Data)) record.freeze();
    return record;
  }

  Object& read_plain_object() {
    Module& klass = read_class();
    Object& object = allocate(klass);
    if (auto* range = Value(object).try_as<Range>()) {
      read_range(*range);
    } else if (auto* set = Value(object).try_as<Set>()) {
      read_set(*set);
    } else if (is_kind_of(cx_, object, Builtin::Exception)) {
      read_pairs([&](Symbol name, Value value) { set_exception_detail(object, name, value); });
    } else if (klass.allocator == allocate_plain_object) {
      read_variables(object);
    } else {
      fail("dump format error");
    }
    return object;
  }

  void read_range(Range& range) {
    Value begin;
    Value end;
    Value excludes_end;
    read_pairs([&](Symbol name, Value value) {
      Value* part = name == "begin"_sym  ? &begin
                    : name == "end"_sym  ? &end
                    : name == "excl"_sym ? &excludes_end
                                         : nullptr;
      part != nullptr ? void(*part = value) : set_variable(range, name, value);
    });
    range.initialize(cx_, begin, end, excludes_end.is_truthy());
  }

  void read_set(Set& set) {
    read_pairs([&](Symbol name, Value value) {
      if (name != "@hash"_sym) return set_variable(set, name, value);
      set.table->assign(cx_, to_hash(cx_, value));
    });
  }

  void set_exception_detail(Object& exception, Symbol name, Value value) {
    if (name == "bt"_sym) {
      if (!value.is_nil()) call(cx_, exception, "set_backtrace"_sym, {value});
    } else if (name == "cause"_sym && !is_kind_of(cx_, value, Builtin::Exception)) {
      return;
    } else {
      const bool is_detail =
          name == "mesg"_sym || name == "receiver"_sym || std::ranges::count(exception_details, name) > 0;
      set_variable(exception, name == "mesg"_sym ? "message"_sym : name, value, is_detail);
    }
  }

  Object& read_data() {
    Module& klass = read_class();
    Object& object = allocate(klass);
    if (object.type != Type::Native) fail("dump format error");
    if (!responds_to(cx_, object, "_load_data"_sym, true))
      raise(cx_, Builtin::TypeError, "class ", klass, " needs to have instance method '_load_data'");
    call(cx_, object, "_load_data"_sym, {read()});
    return object;
  }

  Value read_user_object(Wrapping& wrapping) {
    Module& klass = read_class();
    if (&klass == &cx_.builtin(Builtin::Rational) || &klass == &cx_.builtin(Builtin::Complex))
      return read_number_pair(klass);
    Object& object = allocate(klass);
    extend(object, wrapping);
    if (!responds_to(cx_, object, "marshal_load"_sym, true))
      raise(cx_, Builtin::TypeError, "instance of ", klass, " needs to have method 'marshal_load'");
    const Value contents = read();
    call(cx_, object, "marshal_load"_sym, {contents});
    for (Symbol name : field_names(cx_, contents))
      if (name.text().starts_with('@')) set_field(cx_, object, name, get_field(cx_, contents, name));
    return object;
  }

  Value read_number_pair(Module& klass) {
    const bool is_rational = &klass == &cx_.builtin(Builtin::Rational);
    reserve();
    const Array& parts = to_ary(cx_, read());
    if (parts.size() != 2)
      fail("marshaled ", is_rational ? "rational" : "complex", " must have an array whose length is 2 but ",
           parts.size());
    const Value first = parts[0];
    const Value second = parts[1];
    if (!is_rational) return Complex::create(cx_, checked_real(cx_, first), checked_real(cx_, second));
    if (!first.is_integer() || !second.is_integer()) raise(cx_, Builtin::TypeError, "not an integer");
    return Rational::create(cx_, first, second);
  }

  Value read_user_bytes(Wrapping& wrapping) {
    const Symbol name = read_symbol();
    String& bytes = input_.counted_bytes();
    if (wrapping.has_variables) read_variables(bytes, true);
    const Value value = load_user_bytes(name, bytes);
    return complete(reserve(), value, wrapping, false);
  }

  Value load_user_bytes(Symbol name, String& bytes) {
    // CRuby dumps the message of a NameError as an object of a class that has no constant.
    if (name.text() == "NameError::message") return bytes;
    Module& klass = checked_class(module_at_path(cx_, to_string(cx_, name)));
    if (&klass == &cx_.builtin(Builtin::Encoding)) encoding_named(bytes);
    if (!responds_to(cx_, klass, "_load"_sym, true))
      raise(cx_, Builtin::TypeError, "class ", klass, " needs to have method '_load'");
    const Value value = call(cx_, klass, "_load"_sym, {bytes});
    return &klass == &cx_.builtin(Builtin::Encoding) ? call(cx_, klass, "find"_sym, {value}) : value;
  }

  Context& cx_;
  Input input_;
  Value visitor_;
  bool freezes_;
  Vector<Entry> objects_;
  Vector<Symbol> symbols_;
  IdentityMap<Module*> modules_;
};

}  // namespace

Value load(Context& cx, Value source, Value visitor, bool freezes) {
  return Reader(cx, source, visitor, freezes).read_all();
}

}  // namespace carmine::marshal
