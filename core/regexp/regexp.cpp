// Making Regexps, and asking about them.
#include "core/regexp/regexp.h"

#include "core/core.h"
#include "core/regexp/matchers/backtracker.h"
#include "core/regexp/pattern.h"
#include "core/regexp/search.h"
#include "core/string/characters.h"
#include "core/string/encodings.h"
#include "support/ascii.h"
#include "vm/binding.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

constexpr unsigned syntax_options = Regexp::IgnoreCase | Regexp::Extended | Regexp::Multiline;
constexpr unsigned all_options = syntax_options | Regexp::FixedEncoding | Regexp::NoEncoding;

[[noreturn]] void raise_invalid(Context& cx, std::string_view reason, String& source, unsigned options) {
  raise(cx, Builtin::RegexpError, reason, ": ", inspect_regexp(cx, source, options & syntax_options));
}

unsigned option_of_letter(char letter) {
  return letter == 'i' ? Regexp::IgnoreCase : letter == 'x' ? Regexp::Extended : letter == 'm' ? Regexp::Multiline : 0;
}

unsigned to_options(Context& cx, Value value) {
  if (value.is_fixnum()) return value.as_fixnum() & all_options;
  if (const String* letters = value.is_truthy() ? try_to_str(cx, value) : nullptr) {
    unsigned options = 0;
    for (char letter : letters->view()) {
      if (option_of_letter(letter) == 0) raise(cx, Builtin::ArgumentError, "unknown regexp option: ", *letters);
      options |= option_of_letter(letter);
    }
    return options;
  }
  if (value.is_truthy() && value != true_value && cx.verbose.is_truthy())
    warn(cx, "expected true or false as ignorecase: ", inspect(cx, value));
  return value.is_truthy() ? Regexp::IgnoreCase : 0;
}

double to_timeout(Context& cx, Value value) {
  constexpr double longest = 0x1p64 / 1e9;
  const double seconds = value.is_nil() ? 0 : to_double(cx, value);
  if (!value.is_nil() && !(seconds > 0)) raise(cx, Builtin::ArgumentError, "invalid timeout: ", stringify(cx, value));
  return std::min(seconds, longest);
}

std::optional<double> timeout_or_nil(double seconds) { return seconds > 0 ? std::optional(seconds) : std::nullopt; }

Regexp& initialized(Context& cx, Regexp& regexp) {
  regexp.check_initialized(cx);
  return regexp;
}

Regexp& initialize(Context& cx, Regexp& self, Value source, std::optional<Value> options, Keywords keywords) {
  keywords.allow_only(cx, {"timeout"_sym});
  if (auto* original = source.try_as<Regexp>()) {
    if (options && !options->is_nil()) warn(cx, "flags ignored");
    self.initialize(cx, *initialized(cx, *original).source, original->options);
  } else {
    const unsigned wanted = to_options(cx, options.value_or(nil));
    self.initialize(cx, to_str(cx, source), wanted);
  }
  self.timeout = to_timeout(cx, keywords.get(cx, "timeout"_sym, nil));
  return self;
}

Regexp& initialize_copy(Context& cx, Regexp& self, Regexp& original) {
  if (&self == &original) return self;
  self.initialize(cx, *initialized(cx, original).source, original.options);
  self.timeout = original.timeout;
  return self;
}

bool escapes_high_byte(std::string_view text) {
  for (size_t at = text.find('\\'); at != not_found && at + 3 < text.size(); at = text.find('\\', at + 2)) {
    auto is_digit = [&](size_t ahead, int base) { return ascii::digit_value(text[at + ahead]) < base; };
    if (text[at + 1] == 'x' && is_digit(2, 16) && !is_digit(2, 8) && is_digit(3, 16)) return true;
    if (is_digit(1, 4) && !is_digit(1, 2) && is_digit(2, 8) && is_digit(3, 8)) return true;
  }
  return false;
}

// A part that has a byte outside ASCII ties the whole to its own encoding. So does an escape for one, unless a letter
// after the pattern names the encoding.
String& joined_source(Context& cx, Arguments parts, bool has_letter) {
  String& source = String::create(cx, "", parts.empty() ? Encoding::Utf8 : parts[0].as<String>().encoding());
  bool is_tied = false;
  for (Value part : parts) {
    auto& text = part.as<String>();
    const bool ties = text.is_ascii()
                          ? !has_letter && text.encoding() != Encoding::UsAscii && escapes_high_byte(text.view())
                          : !text.empty();
    if (ties && std::exchange(is_tied, true) && source.encoding() != text.encoding())
      raise(cx, Builtin::RegexpError, "encoding mismatch in dynamic regexp : ", name_of(source.encoding()), " and ",
            name_of(text.encoding()));
    if (ties) source.set_encoding(cx, text.encoding());
    source.append_bytes(cx, text.view());
  }
  return source;
}

// letters, parts…
Regexp& literal(Context& cx, Value /*self*/, String& letters, Arguments parts) {
  unsigned options = 0;
  std::optional<Encoding> encoding;
  for (char letter : letters.view()) {
    options |= option_of_letter(letter);
    if (letter == 'n') encoding = Encoding::Binary;
    if (letter == 'u') encoding = Encoding::Utf8;
    if (letter == 'e' || letter == 's') encoding = find_encoding(letter == 'e' ? "EUC-JP" : "Windows-31J");
  }
  if (encoding) options |= encoding == Encoding::Binary ? Regexp::NoEncoding : Regexp::FixedEncoding;
  String& source = joined_source(cx, parts, encoding.has_value());
  if (encoding && encoding != Encoding::Binary) source.set_encoding(cx, *encoding);
  source.freeze();
  Regexp& regexp = Regexp::create(cx, source, options);
  regexp.freeze();
  return regexp;
}

String& source(Context& cx, Regexp& self) { return *initialized(cx, self).source; }
int options(Context& cx, Regexp& self) { return initialized(cx, self).options; }
bool is_casefold(Context& cx, Regexp& self) { return initialized(cx, self).has(Regexp::IgnoreCase); }
bool has_fixed_encoding(Context& /*cx*/, Regexp& self) { return self.has(Regexp::FixedEncoding); }
EncodingObject& encoding(Context& cx, Regexp& self) { return encoding_object(cx, self.encoding); }
std::optional<double> timeout(Context& /*cx*/, Regexp& self) { return timeout_or_nil(self.timeout); }

String& inspect_self(Context& cx, Regexp& self) {
  return self.source != nullptr ? inspect_regexp(cx, *self.source, self.options) : default_to_string(cx, self);
}

bool is_equal(Context& cx, Regexp& self, Value other) {
  auto* regexp = other.try_as<Regexp>();
  if (regexp == nullptr || regexp == &self) return regexp == &self;
  return source(cx, self).view() == source(cx, *regexp).view() && self.encoding == regexp->encoding &&
         ((self.options ^ regexp->options) & ~Regexp::NoEncoding) == 0;
}

uint64_t hash(Context& cx, Regexp& self) {
  return to_hash_code(combine_hashes(source(cx, self).hash(cx), self.options & syntax_options));
}

Hash& named_captures(Context& cx, Regexp& self) {
  Array& names = group_names(cx, self);
  Hash& captures = Hash::create(cx);
  for (size_t i = 0; i < names.size(); ++i) {
    Array& numbers = Array::create(cx);
    for (int group : self.pattern->tree().names[i].groups) numbers.push(cx, Value::fixnum(group));
    captures.set(cx, names[i], numbers);
  }
  return captures;
}

Value try_to_regexp(Context& cx, Value /*self*/, Value value) {
  return try_convert(cx, value, {"to_regexp"_sym, "Regexp", [](Value result) { return result.is<Regexp>(); }});
}

String& escape(Context& cx, Value /*self*/, Value text) {
  return escape_regexp(cx, text.is_symbol() ? to_string(cx, Symbol(text)) : to_str(cx, text));
}

// The one encoding that the alternatives of a union are tied to, if any is.
class UnionEncoding {
 public:
  void add(Context& cx, Encoding encoding, bool is_fixed) {
    if (!is_fixed) has_free_part_ = true;
    if (is_fixed && fixed_.value_or(encoding) != encoding)
      raise(cx, Builtin::ArgumentError, "incompatible encodings: ", display_name(*fixed_), " and ",
            display_name(encoding));
    if (is_fixed) fixed_ = encoding;
    if (fixed_ && has_free_part_ && !is_ascii_compatible(*fixed_))
      raise(cx, Builtin::ArgumentError, "ASCII incompatible encoding: ", display_name(*fixed_));
  }

  Encoding get() const { return fixed_.value_or(Encoding::Binary); }

 private:
  std::optional<Encoding> fixed_;
  bool has_free_part_ = false;
};

Value union_of(Context& cx, Value self, Arguments arguments) {
  Array* list = arguments.size() == 1 ? try_to_ary(cx, arguments[0]) : nullptr;
  const Array& patterns = list != nullptr ? *list : Array::create(cx, {arguments.begin(), arguments.size()});
  if (patterns.empty()) return Regexp::create(cx, String::ascii(cx, "(?!)"));
  if (patterns.size() == 1) {
    const Value regexp = try_to_regexp(cx, self, patterns[0]);
    return regexp.is_nil() ? Regexp::create(cx, escape(cx, self, patterns.at(0))) : regexp;
  }
  String& source = String::create(cx, "", Encoding::Binary);
  UnionEncoding encoding;
  for (size_t i = 0; i < patterns.size(); ++i) {
    auto* regexp = try_to_regexp(cx, self, patterns[i]).try_as<Regexp>();
    String& part = regexp != nullptr ? regexp_to_string(cx, *regexp) : escape(cx, self, patterns.at(i));
    encoding.add(cx, part.encoding(), regexp != nullptr ? regexp->has(Regexp::FixedEncoding) : !part.is_ascii());
    char bar[longest_character];
    if (i > 0) source.append_bytes(cx, {bar, encode_character(encoding.get(), '|', bar)});
    source.append_bytes(cx, part.view());
  }
  source.set_encoding(cx, encoding.get());
  return Regexp::create(cx, source);
}

bool is_linear(Context& cx, Value /*self*/, Value source, std::optional<Value> options, Keywords keywords) {
  Regexp& regexp = initialize(cx, create_object<Regexp>(cx, cx.builtin(Builtin::Regexp)), source, options, keywords);
  return backtracks_in_linear_time(cx, regexp.pattern->whole_tree());
}

std::optional<double> default_timeout(Context& cx, Value /*self*/) {
  return timeout_or_nil(default_regexp_timeout(cx));
}

Value set_default_timeout(Context& cx, Value /*self*/, Value seconds) {
  default_regexp_timeout(cx) = to_timeout(cx, seconds);
  return seconds;
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy>("initialize_copy"),
    method<source>("source"),
    method<options>("options"),
    method<is_casefold>("casefold?"),
    method<encoding>("encoding"),
    method<has_fixed_encoding>("fixed_encoding?"),
    method<timeout>("timeout"),
    method<group_names>("names"),
    method<named_captures>("named_captures"),
    method<is_equal>("==", "eql?"),
    method<hash>("hash"),
    method<regexp_to_string>("to_s"),
    method<inspect_self>("inspect"),
};

constexpr MethodDefinition singleton_methods[] = {
    method<escape>("escape", "quote"), method<union_of>("union"),          method<try_to_regexp>("try_convert"),
    method<is_linear>("linear_time?"), method<default_timeout>("timeout"), method<set_default_timeout>("timeout="),
};

constexpr MethodDefinition primitives[] = {method<literal>("regexp_literal")};

constexpr std::pair<Symbol, Regexp::Option> constants[] = {
    {"IGNORECASE"_sym, Regexp::IgnoreCase}, {"EXTENDED"_sym, Regexp::Extended},
    {"MULTILINE"_sym, Regexp::Multiline},   {"FIXEDENCODING"_sym, Regexp::FixedEncoding},
    {"NOENCODING"_sym, Regexp::NoEncoding},
};

}  // namespace

Regexp& Regexp::create(Context& cx, String& source, unsigned options) {
  auto& regexp = create_object<Regexp>(cx, cx.builtin(Builtin::Regexp));
  regexp.initialize(cx, source, options);
  return regexp;
}

void Regexp::initialize(Context& cx, String& text, unsigned wanted_options) {
  check_frozen(cx, *this);
  if (source != nullptr) raise(cx, Builtin::TypeError, "already initialized regexp");
  const bool is_binary = (wanted_options & NoEncoding) != 0;
  const bool is_fixed = (wanted_options & FixedEncoding) != 0;
  if (is_binary && text.encoding() != Encoding::Binary && !text.is_ascii())
    raise_invalid(cx, "/.../n has a non escaped non ASCII character in non ASCII-8BIT script", text, wanted_options);
  const Encoding written_in = is_binary ? Encoding::Binary : text.encoding();
  Pattern& parsed = Pattern::parse(cx, text, written_in, wanted_options & syntax_options);
  const regexp::Tree& tree = parsed.tree();
  if (!tree.error.empty()) raise_invalid(cx, tree.error, text, wanted_options);
  if ((is_binary || is_fixed) && tree.fixed_encoding.value_or(written_in) != written_in)
    raise_invalid(cx, "incompatible character encoding", text, wanted_options);

  pattern = &parsed;
  encoding = tree.fixed_encoding.value_or(is_fixed ? written_in : Encoding::UsAscii);
  options = (wanted_options & all_options) | (tree.fixed_encoding ? FixedEncoding : 0);
  source = &text.duplicate(cx);
  source->set_encoding(cx, encoding);
  source->freeze();
  for (const std::string& warning : tree.warnings) warn(cx, warning, ": ", inspect_regexp(cx, *source, 0));
}

void Regexp::check_initialized(Context& cx) const {
  if (source == nullptr) raise(cx, Builtin::TypeError, "uninitialized Regexp");
}

Array& group_names(Context& cx, Regexp& regexp) {
  Array& names = Array::create(cx);
  const Encoding encoding = is_ascii_compatible(regexp.encoding) ? regexp.encoding : Encoding::Utf8;
  for (const regexp::GroupName& entry : initialized(cx, regexp).pattern->tree().names)
    names.push(cx, String::create(cx, entry.name, encoding));
  return names;
}

void define_regexp(Context& cx) {
  Module& klass = cx.builtin(Builtin::Regexp);
  klass.allocator = allocate<Regexp>;
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, singleton_methods);
  define_primitives(cx, primitives);
  for (auto [name, option] : constants) set_constant(cx, klass, name, Value::fixnum(option));
  define_class(cx, klass, "TimeoutError"_sym, cx.builtin(Builtin::RegexpError));
  for (auto define : {define_match_data, define_matching, define_splitting, define_substitution}) define(cx);
}

}  // namespace carmine
