#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/marshal/class_paths.h"
#include "core/numeric/parsing.h"
#include "core/string/encodings.h"
#include "stdlib/definitions.h"
#include "stdlib/json/caches.h"
#include "stdlib/json/json.h"
#include "stdlib/json/words.h"
#include "support/ascii.h"
#include "vm/calls/call.h"
#include "vm/concurrency/thread.h"
#include "vm/objects/fields.h"

namespace carmine::json {
namespace {

enum class Duplicates : uint8_t { Warn, Allow, Raise };

struct ParserOptions {
  int64_t max_nesting = 100;  // 0 for no limit.
  Value on_load;
  Value decimal_maker;
  Symbol decimal_method;
  Duplicates duplicates = Duplicates::Warn;
  bool allows_nan = false;
  bool allows_trailing_comma = false;
  bool allows_control_characters = false;
  bool symbolizes_names = false;
  bool freezes = false;
};

struct ParserConfig : NativeObject<ParserConfig> {
  ParserOptions options;
};

constexpr auto powers_of_ten = [] {
  std::array<uint64_t, 20> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

// Correctly rounded. The divisor is a power of ten, which a double holds exactly.
double nearest_quotient(uint64_t dividend, uint64_t divisor) {
  if (dividend >> 53 == 0) return static_cast<double>(dividend) / static_cast<double>(divisor);
  // The quotient gets 62 or 63 bits, and its last one tells of a remainder, so that converting it rounds only once.
  const int shift = 62 + std::countl_zero(dividend) - std::countl_zero(divisor);
  const __uint128_t scaled = __uint128_t{dividend} << shift;
  const auto quotient = static_cast<int64_t>(scaled / divisor);
  const int64_t is_inexact = static_cast<uint64_t>(scaled) != quotient * divisor ? 1 : 0;
  return static_cast<double>(quotient | is_inexact) * std::bit_cast<double>(static_cast<uint64_t>(1023 - shift) << 52);
}

struct Caches {
  NameCache names;
  LayoutCache layouts;
};

// The elements and members of the arrays and objects that are open. A small document's stay on the machine stack.
class PendingValues {
 public:
  PendingValues() = default;
  PendingValues(const PendingValues&) = delete;
  PendingValues& operator=(const PendingValues&) = delete;
  ~PendingValues() = default;

  size_t size() const { return size_; }
  void push(Value value) {
    if (size_ == capacity_) [[unlikely]]
      grow();
    values_[size_++] = value;
  }
  // They are good until the next `push`.
  std::span<const Value> pop_from(size_t first) { return {values_ + first, std::exchange(size_, first) - first}; }

 private:
  [[gnu::noinline]] void grow() {
    auto* larger = heap::allocate_array<Value>(4 * capacity_);
    std::copy_n(values_, size_, larger);
    values_ = larger;
    capacity_ *= 4;
  }

  Value first_values_[48];
  Value* values_ = first_values_;
  size_t size_ = 0;
  size_t capacity_ = std::size(first_values_);
};

// Relies on the NUL after the source, which no rule accepts.
class Parser {
 public:
  Parser(Context& cx, const ParserOptions& options, String& source)
      : cx_(cx), options_(options), source_(source), at_(source.data()), end_(at_ + source.size()) {}

  Value parse_document() {
    const Value value = parse_value();
    skip_space();
    if (at_ != end_) fail("unexpected token at end of stream ", at_);
    return value;
  }

 private:
  [[gnu::always_inline]] Value parse_value() {
    check_interrupts(cx_);
    skip_space();
    return loaded(parse_bare_value());
  }

  Value loaded(Value value) { return options_.on_load.is_nil() ? value : pass_to_callback(value); }
  [[gnu::noinline]] Value pass_to_callback(Value value) { return call(cx_, options_.on_load, "call"_sym, {value}); }

  [[gnu::always_inline]] Value parse_bare_value() {
    const char first = *at_;
    if (first == '"') return parse_string_value();
    if (ascii::is_digit(first) || (first == '-' && at_[1] != 'I')) return parse_number();
    if (first == '{') return parse_object();
    return first == '[' ? parse_array() : parse_any_word();
  }

  [[gnu::noinline]] Value parse_any_word() {
    if (*at_ == 'n') return parse_word("null", nil);
    if (*at_ == 't') return parse_word("true", true_value);
    return *at_ == 'f' ? parse_word("false", false_value) : parse_rare_word();
  }

  [[gnu::noinline]] Value parse_rare_word() {
    switch (*at_) {
      case 'N': return parse_word("NaN", make_float(cx_, NAN), options_.allows_nan);
      case 'I': return parse_word("Infinity", make_float(cx_, INFINITY), options_.allows_nan);
      case '-':
        if (!rest().starts_with("-Infinity")) fail_number(at_);
        return parse_word("-Infinity", make_float(cx_, -INFINITY), options_.allows_nan);
      case '\0': fail("unexpected end of input");
      default: fail("unexpected character: ", at_);
    }
  }

  [[gnu::always_inline]] Value parse_word(std::string_view word, Value value, bool is_allowed = true) {
    if (!is_allowed || rest().size() < word.size() || std::memcmp(at_, word.data(), word.size()) != 0)
      fail("unexpected token ", at_);
    at_ += word.size();
    return value;
  }

  // number := "-"? ("0" | [1-9] digit*) ("." digit+)? ([eE] [+-]? digit+)?
  [[gnu::noinline]] Value parse_number() {
    const char* const start = at_;
    const bool is_negative = accept('-');
    const char* const digits = at_;
    uint64_t mantissa = read_digits(start, 0);
    if (*digits == '0' && at_ - digits > 1) fail_number(start);
    const char* const point = at_;
    if (accept('.')) mantissa = read_digits(start, mantissa);
    const bool has_exponent = accept('e') || accept('E');
    if (has_exponent) {
      if (!accept('+')) accept('-');
      read_digits(start, 0);
    }
    const std::string_view text(start, at_);
    if (at_ == point)
      return at_ - digits > 18 ? integer_from_digits(cx_, text, 10)
                               : Value::fixnum(static_cast<int64_t>(is_negative ? -mantissa : mantissa));
    if (!options_.decimal_maker.is_nil())
      return call(cx_, options_.decimal_maker, options_.decimal_method, {String::create(cx_, text, Encoding::Binary)});
    if (has_exponent || at_ - digits > 20) return make_float(cx_, to_nearest_double(text));
    const double magnitude = nearest_quotient(mantissa, powers_of_ten[at_ - point - 1]);
    return make_float(cx_, is_negative ? -magnitude : magnitude);
  }

  [[gnu::always_inline]] uint64_t read_digits(const char* number_start, uint64_t value) {
    const char* at = at_;
    if (!ascii::is_digit(*at)) fail_number(number_start);
    do {
      if (end_ - at < 8) [[unlikely]] {
        value = value * 10 + (*at++ - '0');
        continue;
      }
      const int count = count_digits(load_word(at));
      value = value * powers_of_ten[count] + value_of_digits(load_word(at) << (64 - 8 * count));
      at += count;
    } while (ascii::is_digit(*at));
    at_ = at;
    return value;
  }

  [[gnu::noinline]] double to_nearest_double(std::string_view text) {
    double number = 0;
    if (std::from_chars(text.begin(), text.end(), number).ec == std::errc()) return number;
    return parse_float_leniently(cx_, String::ascii(cx_, text));  // It overflows or underflows.
  }

  [[noreturn]] void fail_number(const char* start) { fail("invalid number: ", at_ = start); }

  // array := "[" (value ("," value)*)? "]"
  [[gnu::noinline]] Value parse_array() {
    ++at_;
    const size_t first = pending_.size();
    if (!accept_after_space(']')) {
      enter();
      do pending_.push(parse_value());
      while (continues(']'));
      if (!accept(']')) fail("expected ',' or ']' after array value");
      --depth_;
    }
    Array& array = Array::create(cx_, pending_.pop_from(first));
    if (options_.freezes) array.freeze();
    return array;
  }

  // object := "{" (string ":" value ("," string ":" value)*)? "}"
  [[gnu::noinline]] Value parse_object() {
    const char* const start = at_++;
    const size_t first = pending_.size();
    if (!accept_after_space('}')) {
      enter();
      do parse_member(pending_.size() == first);
      while (continues('}'));
      if (!accept('}')) fail("expected ',' or '}' after object value, got: ", at_);
      --depth_;
    }
    Hash& hash = build_hash(pending_.pop_from(first), start);
    if (options_.freezes) hash.freeze();
    return hash;
  }

  [[gnu::always_inline]] void parse_member(bool is_first) {
    skip_space();
    if (*at_ != '"') fail(is_first ? "expected object key, got " : "expected object key, got: ", at_);
    pending_.push(loaded(parse_name()));
    if (!accept_after_space(':'))
      is_first ? fail("expected ':' after object key") : fail("expected ':' after object key, got: ", at_);
    pending_.push(parse_value());
  }

  [[gnu::always_inline]] bool continues(char closer) {
    if (!accept_after_space(',')) return false;
    if (!options_.allows_trailing_comma) return true;
    skip_space();
    return *at_ != closer;
  }

  void enter() {
    if (++depth_ > options_.max_nesting && options_.max_nesting != 0) fail_nesting();
    check_stack(cx_);
  }

  [[noreturn, gnu::noinline]] void fail_nesting() {
    raise(cx_, module_at(cx_, {"JSON"_sym, "NestingError"_sym}), "nesting of ", depth_, " is too deep");
  }

  Hash& build_hash(std::span<const Value> members, const char* start) {
    Hash* hash = members.empty() ? &Hash::create(cx_) : caches_.layouts.try_build(cx_, members);
    return hash != nullptr ? *hash : build_afresh(members, start);
  }

  [[gnu::noinline]] Hash& build_afresh(std::span<const Value> members, const char* start) {
    const size_t count = members.size() / 2;
    Hash& hash = Hash::create(cx_, count);
    for (size_t i = 0; i < count; ++i) hash.set(cx_, members[2 * i], members[2 * i + 1]);
    if (hash.size() < count && options_.duplicates != Duplicates::Allow) report_duplicate(members, start);
    if (hash.size() == count && options_.on_load.is_nil()) caches_.layouts.remember(cx_, members, hash);
    return hash;
  }

  void report_duplicate(std::span<const Value> members, const char* start) {
    Hash& seen = Hash::create(cx_);
    size_t index = 0;
    while (index + 2 < members.size() && seen.insert(cx_, members[index], nil)) index += 2;
    String& problem = join_text(cx_, "duplicate key ", inspect(cx_, stringify(cx_, members[index])));
    if (options_.duplicates == Duplicates::Raise) {
      at_ = start;
      fail(problem.view());
    }
    // Finding the place takes time in proportion to the source.
    if (!call(cx_, cx_.builtin(Builtin::Warning), "[]"_sym, {"deprecated"_sym}).is_truthy()) return;
    call(cx_, module_at(cx_, {"JSON"_sym}), "deprecation_warning"_sym,
         {located(join_text(cx_, "detected ", problem, " in JSON object. This will raise an error in json 3.0 ",
                            "unless enabled via `allow_duplicate_key: true`"),
                  start)});
  }

  [[gnu::always_inline]] Value parse_string_value() {
    String& string = parse_string();
    return options_.freezes ? deduplicate(cx_, string) : string;
  }

  [[gnu::always_inline]] Value parse_name() {
    NameCache::Entry* expected = last_name_->successor;
    return expected != nullptr && expected->starts(rest()) ? take_name(*expected) : parse_unexpected_name();
  }

  [[gnu::always_inline]] Value take_name(NameCache::Entry& entry) {
    last_name_ = &entry;
    at_ += entry.quoted_size();
    if (!options_.symbolizes_names) return options_.freezes ? deduplicate(cx_, *entry.text) : *entry.text;
    if (entry.symbol.is_nil()) entry.symbol = intern(cx_, *entry.text);
    return entry.symbol;
  }

  [[gnu::noinline]] Value parse_unexpected_name() {
    const char* const stop = find_special(at_ + 1, end_);
    if (*stop == '"' && static_cast<size_t>(stop - at_) <= NameCache::longest_name) {
      NameCache::Entry& entry = caches_.names.find(cx_, {at_, stop + 1});
      last_name_->successor = &entry;
      return take_name(entry);
    }
    String& text = parse_string();
    return options_.symbolizes_names ? Value(intern(cx_, text)) : deduplicate(cx_, text);
  }

  [[gnu::always_inline]] String& parse_string() {
    const char* const start = at_ + 1;
    at_ = find_special(start, end_);
    if (*at_ != '"') return parse_escaped_string(start);
    return String::create(cx_, {start, at_++});
  }

  [[gnu::noinline]] String& parse_escaped_string(const char* start) {
    const char* const stop = find_closing_quote();
    String& string = String::with_capacity(cx_, stop - start);
    string.resize(cx_, stop - start);
    char* const first = string.mutable_data(cx_);
    char* out = first;
    for (const char* from = start;;) {
      at_ = find_special(from, end_);  // The closing quote is one.
      copy_bytes(out, {from, at_});
      out += at_ - from;
      if (at_ == stop) break;
      if (*at_ == '\\')
        out += parse_escape(out, stop);
      else
        *out++ = *at_++;
      from = at_;
    }
    ++at_;
    string.resize(cx_, out - first);
    return string;
  }

  const char* find_closing_quote() {
    for (const char* at = at_;; at = find_special(at + (*at == '\\' ? 2 : 1), end_)) {
      if (*at == '"') return at;
      if (at + (*at == '\\' ? 1 : 0) >= end_) {
        at_ = end_ + (at < end_ ? 1 : 0);
        fail("unexpected end of input, expected closing \"");
      }
      if (*at != '\\' && !options_.allows_control_characters)
        fail("invalid ASCII control character in string: ", at_ = at);
    }
  }

  // Returns how many bytes it wrote, which is fewer than it read.
  size_t parse_escape(char* out, const char* stop) {
    static constexpr std::string_view letters = "\"\\/bfnrt";
    const char letter = at_[1];
    if (letter == 'u') return utf8::encode(parse_unicode_escape(stop), out);
    const auto* found = std::ranges::find(letters, letter);
    if (found == letters.end() && !is_special(letter)) fail("invalid escape character in string: ", at_);
    if (found == letters.end() && !options_.allows_control_characters)
      fail(letter == '\n' ? "Invalid unescaped newline character (\\n) in string: "
                          : "invalid ASCII control character in string: ",
           at_);
    *out = found != letters.end() ? "\"\\/\b\f\n\r\t"[found - letters.begin()] : letter;
    at_ += 2;
    return 1;
  }

  uint32_t parse_unicode_escape(const char* stop) {
    const uint32_t high = read_code_unit(at_, stop);
    if (high < 0xd800 || high > 0xdbff) {
      at_ += 6;
      return high;
    }
    if (stop - at_ < 12 || at_[6] != '\\' || at_[7] != 'u') fail("incomplete surrogate pair at ", at_);
    const uint32_t low = read_code_unit(at_ + 6, stop);
    if (low < 0xdc00 || low > 0xdfff) fail("invalid surrogate pair at ", at_);
    at_ += 12;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
  }

  uint32_t read_code_unit(const char* escape, const char* stop) {
    uint32_t unit = 0;
    if (stop - escape < 6 || std::from_chars(escape + 2, escape + 6, unit, 16).ptr != escape + 6)
      fail("incomplete unicode character escape sequence at ", at_ = escape);
    return unit;
  }

  [[gnu::always_inline]] void skip_space() {
    if (may_be_space(*at_)) {
      if (*at_ == ' ' && !may_be_space(at_[1]))
        ++at_;
      else
        skip_some_space();
    }
  }

  static bool may_be_space(char byte) { return static_cast<uint8_t>(byte) <= ' ' || byte == '/'; }

  [[gnu::noinline]] void skip_some_space() {
    const char* at = at_;
    while (*at == '\n' || *at == ' ' || *at == '\t' || *at == '\r') {
      ++at;
      // Indentation comes in runs.
      if (end_ - at >= 8) at += std::countr_zero(load_word(at) ^ 0x2020202020202020) / 8;
    }
    at_ = at;
    if (*at == '/') skip_comments();
  }

  [[gnu::noinline]] void skip_comments() {
    while (*at_ == '/') {
      skip_comment();
      at_ += std::strspn(at_, " \n\t\r");
    }
  }

  void skip_comment() {
    if (at_[1] != '/' && at_[1] != '*') fail("unexpected token ", at_);
    const size_t close = rest().find(at_[1] == '/' ? "\n" : "*/", 2);
    if (at_[1] == '*' && close == std::string_view::npos) fail("unterminated comment, expected closing '*/'");
    at_ += at_[1] == '*' ? close + 2 : std::min(close, rest().size());
  }

  std::string_view rest() const { return {at_, end_}; }
  bool accept(char wanted) {
    if (*at_ != wanted) return false;
    ++at_;
    return true;
  }
  [[gnu::always_inline]] bool accept_after_space(char wanted) {
    if (accept(wanted)) return true;
    skip_space();
    return accept(wanted);
  }

  // The word that starts there, as messages show it.
  std::string excerpt(const char* from) const {
    if (from == end_) return "EOF";
    static constexpr std::string_view word_ends(" \t\r\n\0", 5);
    const std::string_view shown = std::string_view(from, end_).substr(0, 32);
    std::string_view word = shown.substr(0, shown.find_first_of(word_ends));
    if (word.empty()) return std::string(shown.substr(0, shown.find('\0')));
    while (!word.empty() && utf8::is_continuation(word.back())) word.remove_suffix(1);
    if (!word.empty() && static_cast<uint8_t>(word.back()) >= 0xc0) word.remove_suffix(1);
    return "'" + std::string(word) + "'";
  }

  // As CRuby counts them: the first two lines are both line 1, and a newline is column 0 of the line after it.
  std::pair<int64_t, int64_t> line_and_column(const char* place) const {
    const size_t offset = place - source_.data();
    const std::string_view before = source_.view().substr(0, offset + 1);
    return {std::max<int64_t>(1, std::ranges::count(before, '\n')), offset - before.rfind('\n')};
  }

  String& located(String& message, const char* place) {
    const auto [line, column] = line_and_column(place);
    return join_text(cx_, message, " at line ", line, " column ", column);
  }

  [[noreturn, gnu::cold, gnu::noinline]] void fail(std::string_view problem, const char* shown = nullptr) {
    String& message = String::create(cx_, std::string(problem) + (shown != nullptr ? excerpt(shown) : ""));
    Object& error = make_error_of(cx_, module_at(cx_, {"JSON"_sym, "ParserError"_sym}), located(message, at_));
    const auto [line, column] = line_and_column(at_);
    set_field(cx_, error, "@line"_sym, Value::fixnum(line));
    set_field(cx_, error, "@column"_sym, Value::fixnum(column));
    raise(cx_, error);
  }

  Context& cx_;
  const ParserOptions options_;
  const String& source_;
  const char* at_;
  const char* const end_;
  int64_t depth_ = 0;
  Caches& caches_ = cx_.state<Caches>();
  NameCache::Entry* last_name_ = &caches_.names.start;
  PendingValues pending_;
};

// By the first of `try_convert`, `new` and a conversion function such as `BigDecimal()` that the class has.
void choose_decimal_maker(Context& cx, ParserOptions& options, Value klass) {
  for (const Symbol name : {"try_convert"_sym, "new"_sym}) {
    if (!responds_to(cx, klass, name)) continue;
    options.decimal_maker = klass;
    options.decimal_method = name;
    return;
  }
  if (!klass.is<Module>()) return;
  const std::string_view path = display_name(cx, klass.as<Module>()).view();
  const size_t colons = path.rfind("::");
  const bool is_nested = colons != std::string_view::npos;
  options.decimal_maker =
      is_nested ? marshal::module_at_path(cx, String::create(cx, path.substr(0, colons))) : cx.builtin(Builtin::Kernel);
  options.decimal_method = intern(cx, is_nested ? path.substr(colons + 2) : path);
}

ParserOptions read_options(Context& cx, Value given) {
  ParserOptions options;
  if (given.is_nil()) return options;
  if (!given.is<Hash>()) raise_wrong_type(cx, given, "Hash");
  given.as<Hash>().for_each([&](Value name, Value value) {
    const bool is_on = value.is_truthy();
    if (name == "max_nesting"_sym) options.max_nesting = is_on ? to_int64(cx, value) : 0;
    if (name == "allow_nan"_sym) options.allows_nan = is_on;
    if (name == "allow_trailing_comma"_sym) options.allows_trailing_comma = is_on;
    if (name == "allow_control_characters"_sym) options.allows_control_characters = is_on;
    if (name == "allow_duplicate_key"_sym) options.duplicates = is_on ? Duplicates::Allow : Duplicates::Raise;
    if (name == "symbolize_names"_sym) options.symbolizes_names = is_on;
    if (name == "freeze"_sym) options.freezes = is_on;
    if (name == "on_load"_sym) options.on_load = is_on ? value : nil;
    if (name == "decimal_class"_sym && is_on) choose_decimal_maker(cx, options, value);
  });
  return options;
}

[[gnu::noinline]] Value run_parser(Context& cx, const ParserOptions& options, String& source) {
  return Parser(cx, options, source).parse_document();
}

// The last parse left pointers to its result where this one's frames will lie. The collector would take them for live
// ones, and mark that whole document again and again.
[[gnu::noinline]] void wipe_stack() {
  char below[8192];
  explicit_bzero(below, sizeof below);
}

Value parse_text(Context& cx, const ParserOptions& options, String& text) {
  static constexpr size_t large_source = size_t{16} << 10;
  const bool is_utf8 = text.encoding() == Encoding::Utf8 || text.encoding() == Encoding::Binary;
  // Callbacks and other threads could change the text itself.
  String& source = is_utf8 ? text.frozen_copy(cx) : transcode(cx, text, text.encoding(), Encoding::Utf8);
  if (source.size() >= large_source) wipe_stack();
  return run_parser(cx, options, source);
}

void initialize(Context& cx, ParserConfig& self, Value options) {
  check_frozen(cx, self);
  self.options = read_options(cx, options);
}

Value parse(Context& cx, ParserConfig& self, String& text) { return parse_text(cx, self.options, text); }
Value parse_once(Context& cx, Value /*self*/, String& text, Value options) {
  return parse_text(cx, read_options(cx, options), text);
}

constexpr MethodDefinition functions[] = {method<parse_once>("parse")};
constexpr MethodDefinition methods[] = {private_method<initialize>("initialize"), method<parse>("parse")};

}  // namespace
}  // namespace carmine::json

void carmine::define_json_parser(Context& cx) {
  require_library(cx, "json/common");
  Module& extension = define_module(cx, module_at(cx, {"JSON"_sym}), "Ext"_sym);
  Module& klass = define_class(cx, extension, "ParserConfig"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<json::ParserConfig>;
  define_methods(cx, klass, json::methods);
  define_singleton_methods(cx, define_class(cx, extension, "Parser"_sym, cx.builtin(Builtin::Object)), json::functions);
}
