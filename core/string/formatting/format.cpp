// `sprintf`: reads the directives and finds their arguments.
#include <climits>

#include "core/string/formatting/field.h"
#include "core/string/string.h"
#include "support/ascii.h"
#include "vm/calls/call.h"
#include "vm/globals.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

class Formatter {
 public:
  Formatter(Context& cx, String& pattern, Arguments arguments)
      : cx_(cx),
        pattern_(pattern.frozen_copy(cx)),
        rest_(pattern_.view()),
        arguments_(arguments),
        out_(String::with_capacity(cx, pattern.size() + 24, pattern.encoding())) {}

  String& run() {
    while (!rest_.empty()) {
      const std::string_view text = rest_.substr(0, rest_.find('%'));
      append_literal(text);
      rest_.remove_prefix(text.size());
      if (accept('%')) convert();
    }
    check_all_used();
    // An argument may have brought an encoding in which the ASCII after it is malformed.
    if (!is_ascii_compatible(out_.encoding())) out_.set_code_range(CodeRange::Unknown);
    return out_;
  }

 private:
  enum class Addressing : uint8_t { None, Sequential, Numbered, Named };

  struct Directive : FieldStyle {
    Value value = undefined;
    std::string_view name;
    bool has_width = false;
    bool has_precision = false;
    bool has_flags = false;
  };

  template <typename... Pieces>
  [[noreturn]] void fail(const Pieces&... pieces) {
    raise(cx_, Builtin::ArgumentError, pieces...);
  }

  bool accept(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void append_literal(std::string_view text) {
    if (pattern_.is_ascii())
      out_.append_bytes(cx_, text, CodeRange::Ascii);
    else
      out_.append(cx_, String::create(cx_, text, pattern_.encoding()));
  }

  int64_t read_number(std::string_view what) {
    int64_t number = 0;
    for (; !rest_.empty() && ascii::is_digit(rest_[0]); rest_.remove_prefix(1)) {
      number = number * 10 + (rest_[0] - '0');
      if (number > INT_MAX) fail(what, " too big");
    }
    if (rest_.empty()) fail("malformed format string - %*[0-9]");
    return number;
  }

  Value argument_at(size_t position) {
    if (position > arguments_.size()) fail("too few arguments");
    return arguments_[position - 1];
  }

  Value next_argument() {
    if (addressing_ > Addressing::Sequential)
      fail("unnumbered(", used_ + 1, ") mixed with ", addressing_ == Addressing::Named ? "named" : "numbered");
    addressing_ = Addressing::Sequential;
    return argument_at(++used_);
  }

  Value numbered_argument(int64_t position) {
    if (addressing_ == Addressing::Sequential) fail("numbered(", position, ") after unnumbered(", used_, ")");
    if (addressing_ == Addressing::Named) fail("numbered(", position, ") after named");
    if (position < 1) fail("invalid index - ", position, "$");
    addressing_ = Addressing::Numbered;
    return argument_at(position);
  }

  // `name` has its brackets.
  Value named_argument(std::string_view name) {
    if (addressing_ == Addressing::Sequential) fail("named", name, " after unnumbered(", used_, ")");
    if (addressing_ == Addressing::Numbered) fail("named", name, " after numbered");
    addressing_ = Addressing::Named;
    if (names_ == nullptr && arguments_.size() == 1) names_ = try_to_hash(cx_, arguments_[0]);
    if (names_ == nullptr) fail("one hash required");
    const Symbol key = intern(cx_, name.substr(1, name.size() - 2), pattern_.encoding());
    if (const Value value = names_->find(cx_, key); !value.is_undefined()) return value;
    if (const Value value = call(cx_, *names_, "default"_sym, {key}); !value.is_nil()) return value;
    Object& error =
        make_error(cx_, Builtin::KeyError, "key", String::create(cx_, name, pattern_.encoding()), " not found");
    force_field(cx_, error, "receiver"_sym, *names_);
    force_field(cx_, error, "key"_sym, key);
    raise(cx_, error);
  }

  // After a `*`.
  int64_t read_star(std::string_view what) {
    const std::string_view start = rest_;
    const int64_t position = read_number(what);
    const bool is_numbered = accept('$');
    if (!is_numbered) rest_ = start;
    const int64_t number = to_int64(cx_, is_numbered ? numbered_argument(position) : next_argument());
    if (number > INT_MAX || number < INT_MIN)
      raise(cx_, Builtin::RangeError, "integer ", number, number < 0 ? " too small" : " too big",
            " to convert to 'int'");
    return number;
  }

  void set_flag(Directive& directive, bool& flag) {
    if (directive.has_width) fail("flag after width");
    if (directive.has_precision) fail("flag after precision");
    flag = directive.has_flags = true;
    rest_.remove_prefix(1);
  }

  void start_width(Directive& directive) {
    if (directive.has_width) fail("width given twice");
    if (directive.has_precision) fail("width after precision");
    directive.has_width = true;
  }

  void read_width_or_position(Directive& directive) {
    const int64_t number = read_number("width");
    if (accept('$')) {
      if (!directive.value.is_undefined()) fail("value given twice - ", number, "$");
      directive.value = numbered_argument(number);
    } else {
      start_width(directive);
      directive.width = number;
    }
  }

  void read_star_width(Directive& directive) {
    start_width(directive);
    const int64_t width = read_star("width");
    if (width == INT_MIN) fail("width too big");
    directive.left |= width < 0;
    directive.width = std::abs(width);
  }

  void read_precision(Directive& directive) {
    if (directive.has_precision) fail("precision given twice");
    directive.has_precision = true;
    const int64_t precision = accept('*') ? read_star("precision") : read_number("precision");
    if (precision >= 0) directive.precision = precision;
  }

  void read_name(Directive& directive, char closer) {
    const size_t end = rest_.find(closer);
    if (end == not_found) fail("malformed name - unmatched parenthesis");
    const std::string_view name = rest_.substr(0, end + 1);
    if (!directive.name.empty())
      fail("named", name, " after named <", directive.name.substr(1, directive.name.size() - 2), ">");
    directive.name = name;
    directive.value = named_argument(name);
    rest_.remove_prefix(name.size());
  }

  // directive := "%" (flag | width | position "$" | "." precision | "<" name ">")* (type | "{" name "}")
  Directive read_directive() {
    if (rest_.empty()) fail("incomplete format specifier; use %% (double %) instead");
    Directive directive;
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (bool* flag = flag_named(directive, c)) {
        set_flag(directive, *flag);
      } else if (ascii::is_digit(c)) {
        read_width_or_position(directive);
      } else if (accept('*')) {
        read_star_width(directive);
      } else if (accept('.')) {
        read_precision(directive);
      } else if (c == '<') {
        read_name(directive, '>');
      } else {
        directive.type = c == '{' ? 's' : c;
        if (c == '{')
          read_name(directive, '}');
        else
          rest_.remove_prefix(1);
        break;
      }
    }
    return directive;
  }

  static bool* flag_named(Directive& directive, char c) {
    switch (c) {
      case ' ': return &directive.space;
      case '+': return &directive.plus;
      case '#': return &directive.alternative;
      case '-': return &directive.left;
      case '0': return &directive.zeros;
      default: return nullptr;
    }
  }

  void convert() {
    const Directive directive = read_directive();
    auto value = [&] { return directive.value.is_undefined() ? next_argument() : directive.value; };
    switch (directive.type) {
      case '%':
        if (directive.has_flags || directive.has_width || directive.has_precision) fail("invalid format character - %");
        return append_literal("%");
      case 's': return append_text(directive, stringify(cx_, value()));
      case 'p': return append_text(directive, inspect(cx_, value()));
      case 'c':
        return append_text({.left = directive.left, .width = directive.width, .precision = 1}, to_character(value()));
        // clang-format off
      case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'b': case 'B':
        return append_integer_field(cx_, out_, directive, value());
      case 'f': case 'e': case 'E': case 'g': case 'G': case 'a': case 'A':
        return append_float_field(cx_, out_, directive, value());
      // clang-format on
      default:
        if (!ascii::is_printable(directive.type)) fail("malformed format string");
        fail("malformed format string - %", std::string_view(&directive.type, 1));
    }
  }

  String& to_character(Value value) {
    if (String* text = try_to_str(cx_, value)) return *text;
    const int64_t code = to_int64(cx_, to_integer(cx_, value));
    char bytes[longest_character];
    const bool is_unknown = !is_single_byte(out_.encoding()) && encode_character(out_.encoding(), code, bytes) == 0;
    if (code < 0 || code > INT_MAX || is_unknown) fail("invalid character");
    String& character = String::with_capacity(cx_, longest_character, out_.encoding());
    return append_to_string(cx_, character, Value::fixnum(code));
  }

  void append_text(const FieldStyle& style, String& whole) {
    String& text = style.precision ? whole.substring(cx_, 0, skip_characters(whole, 0, *style.precision)) : whole;
    const size_t spaces = style.width == 0 ? 0 : style.width - std::min(style.width, character_count(cx_, text));
    // Even the part that is cut off has a say in the encoding.
    if (out_.encoding() != whole.encoding())
      if (const Encoding common = common_encoding(cx_, out_, whole); is_ascii_compatible(common))
        out_.set_encoding(cx_, common);
    if (!style.left) append_repeated(cx_, out_, ' ', spaces);
    out_.append(cx_, text);
    if (style.left) append_repeated(cx_, out_, ' ', spaces);
  }

  void check_all_used() {
    if (addressing_ > Addressing::Sequential || used_ == arguments_.size()) return;
    if (arguments_.size() == 1 && arguments_[0].is<Hash>()) return;
    if (get_global(cx_, "$DEBUG"_sym).is_truthy()) fail("too many arguments for format string");
    warn_if_verbose(cx_, "too many arguments for format string");
  }

  Context& cx_;
  String& pattern_;
  std::string_view rest_;
  Arguments arguments_;
  String& out_;
  Addressing addressing_ = Addressing::None;
  size_t used_ = 0;
  Hash* names_ = nullptr;
};

String& format(Context& cx, Value /*self*/, Arguments arguments) {
  if (arguments.empty()) raise(cx, Builtin::ArgumentError, "too few arguments");
  return format_string(cx, to_str(cx, arguments[0]), arguments.after(1));
}

String& modulo(Context& cx, String& self, Value argument) {
  Array* list = argument.is<String>() || !argument.is_object() ? nullptr : try_to_ary(cx, argument);
  if (list == nullptr) return format_string(cx, self, {argument});
  return format_string(cx, self, list->duplicate(cx).elements());  // `to_s` may change the original.
}

constexpr MethodDefinition kernel_functions[] = {method<format>("sprintf", "format")};
constexpr MethodDefinition methods[] = {method<modulo>("%")};

}  // namespace

String& format_string(Context& cx, String& pattern, Arguments arguments) {
  require_ascii_compatible(cx, pattern);
  return Formatter(cx, pattern, arguments).run();
}

void define_formatting(Context& cx) {
  define_module_functions(cx, Builtin::Kernel, kernel_functions);
  define_methods(cx, Builtin::String, methods);
}

}  // namespace carmine
