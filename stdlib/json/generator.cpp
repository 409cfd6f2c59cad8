#include "stdlib/json/generator.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/numeric/numeric.h"
#include "stdlib/definitions.h"
#include "stdlib/json/words.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/concurrency/thread.h"

namespace carmine::json {
namespace {

// Text that starts on the stack. It grows outside the collected heap, where its discarded buffers cause no collections.
class Output {
 public:
  // Where up to `size` bytes may be written, before `advance_to`.
  char* room_for(size_t size) {
    if (static_cast<size_t>(end_ - at_) < size) [[unlikely]]
      grow(size);
    return at_;
  }
  void advance_to(char* position) { at_ = position; }
  void put(char byte) {
    *room_for(1) = byte;
    ++at_;
  }
  void put(std::string_view text) {
    copy_bytes(room_for(text.size()), text);
    at_ += text.size();
  }
  void put(const String* text) {
    if (text != nullptr) put(text->view());
  }

  std::string_view text() const { return {start_, at_}; }

 private:
  [[gnu::noinline]] void grow(size_t more) {
    const size_t capacity = 3 * text().size() + more;
    auto larger = std::make_unique_for_overwrite<char[]>(capacity);
    at_ = std::ranges::copy(text(), larger.get()).out;
    start_ = larger.get();
    end_ = start_ + capacity;
    storage_ = std::move(larger);
  }

  std::unique_ptr<char[]> storage_;
  char* start_ = first_bytes_;
  char* at_ = first_bytes_;
  char* end_ = std::end(first_bytes_);
  char first_bytes_[2048];
};

// A large document's objects lie all over the heap, and waiting for them takes longer than writing them.
void prefetch(Value value) {
  if (value.is_object()) __builtin_prefetch(&value.as_object());
}

std::span<const Value> first_words_of(Value value) {
  const std::span<const Value> words = value.is<Hash>() ? value.as<Hash>().words() : std::span<Value>();
  return words.first(std::min<size_t>(words.size(), 48));
}

// Each step needs what the one before it fetched: an element, its table, and its members.
void prefetch_elements(std::span<const Value> ahead) {
  prefetch(ahead[6]);
  const std::span<const Value> table = first_words_of(ahead[4]);
  for (size_t i = 0; i < table.size(); i += 8) __builtin_prefetch(&table[i]);
  const std::span<const Value> members = first_words_of(ahead[2]);
  for (size_t i = 1; i < members.size(); i += 3) prefetch(members[i]);
}

enum class KeyKind : uint8_t { String, Symbol, Other };

KeyKind kind_of(Value key) {
  return key.is<String>() ? KeyKind::String : key.is_symbol() ? KeyKind::Symbol : KeyKind::Other;
}

class Generator {
 public:
  Generator(Context& cx, const GeneratorOptions& options, State* state)
      : cx_(cx), options_(options), depth_(options.depth), state_(state) {
    note_options();
  }

  // Instances of the core classes themselves are written without a call of `to_json`.
  [[gnu::always_inline]] void write(Value value, bool may_convert = true) {
    if (value.is_fixnum()) return write_fixnum(value.as_fixnum());
    if (value.is_flonum()) return write_finite(value.as_flonum());
    if (value.is_object()) {
      const Module* klass = value.as_object().klass;
      if (klass == &cx_.builtin(Builtin::String)) return write_string(value.as<String>(), may_convert);
      if (klass == &cx_.builtin(Builtin::Hash)) return write_object(value.as<Hash>());
      if (klass == &cx_.builtin(Builtin::Array) && value.is<Array>()) return write_array(value.as<Array>());
    } else if (!value.is_static_symbol()) {
      return write_word(value);
    }
    write_other(value, may_convert);
  }

  [[gnu::noinline]] void write_itself(Value value, bool may_convert = true) {
    if (value.is_float()) return write_float(value, may_convert);
    if (value.is<String>()) return write_string(value.as<String>(), may_convert);
    if (value.is<Hash>()) return write_object(value.as<Hash>());
    if (value.is<Array>()) return write_array(value.as<Array>());
    if (value.is_integer()) return out_.put(&integer_to_string(cx_, value));
    if (value.is_object() || value.is_symbol()) return write_string(stringify(cx_, value), false);
    write_word(value);
  }

  String& finish() { return String::create(cx_, out_.text()); }

 private:
  // Call it again after a `to_json`, which may change the state.
  void note_options() {
    const String* unit = options_.indent;
    escapes_more_ = options_.is_ascii_only || options_.is_script_safe;
    has_uniform_indent_ = unit != nullptr && unit->view().find_first_not_of(unit->data()[0]) == std::string_view::npos;
    is_compact_ = unit == nullptr && options_.object_newline == nullptr && options_.array_newline == nullptr &&
                  options_.space == nullptr && options_.space_before == nullptr;
  }

  bool is_plain_string(Value value) const {
    return value.is_object() && value.as_object().klass == &cx_.builtin(Builtin::String);
  }

  void write_word(Value value) {
    char* const out = out_.room_for(5);
    std::memcpy(out, value.is_nil() ? "null" : value.is_truthy() ? "true" : "false", 5);
    out_.advance_to(out + (value == false_value ? 5 : 4));
  }

  bool can_convert() const { return options_.is_strict && options_.as_json.is_truthy(); }
  Value convert(Value value, bool is_key) {
    return call(cx_, options_.as_json, "call"_sym, {value, Value::boolean(is_key)});
  }

  [[gnu::noinline]] void write_other(Value value, bool may_convert) {
    if (value.is_float() || value.is_integer()) return write_itself(value, may_convert);
    if (!options_.is_strict) {
      if (responds_to(cx_, value, "to_json"_sym)) return out_.put(&call_to_json(value));
      return write_string(stringify(cx_, value), false);
    }
    if (value.is_symbol()) return write_string(to_string(cx_, Symbol(value)), false);
    if (&real_class_of(cx_, value) == &module_at(cx_, {"JSON"_sym, "Fragment"_sym}))
      return out_.put(&to_str(cx_, call(cx_, value, "json"_sym)));
    if (may_convert && can_convert()) return write(convert(value, false), false);
    fail(value, join_text(cx_, real_class_of(cx_, value), " not allowed in JSON"));
  }

  String& call_to_json(Value value) {
    if (state_ == nullptr) state_ = &create_state(cx_, options_);
    const ScopeExit restore(
        [&, depth = std::exchange(state_->options.depth, depth_)] { state_->options.depth = depth; });
    const Value text = call(cx_, value, "to_json"_sym, {*state_});
    note_options();
    if (!text.is<String>()) raise_wrong_type(cx_, text, "String");
    return text.as<String>();
  }

  [[gnu::noinline]] void write_fixnum(int64_t number) {
    char* const out = out_.room_for(20);
    // Dividing a narrow number is faster.
    const auto narrow = static_cast<uint32_t>(number);
    out_.advance_to(narrow == number ? std::to_chars(out, out + 20, narrow).ptr
                                     : std::to_chars(out, out + 20, number).ptr);
  }

  [[gnu::noinline]] void write_float(Value value, bool may_convert) {
    const double number = value.as_float();
    if (std::isfinite(number)) return write_finite(number);
    if (options_.allows_nan) return out_.put(&float_to_string(cx_, number));
    if (const Value other = may_convert && can_convert() ? convert(value, false) : value; other != value)
      return write(other, false);
    fail(value, join_text(cx_, float_to_string(cx_, number), " not allowed in JSON"));
  }

  [[gnu::noinline]] void write_finite(double number) {
    static constexpr size_t longest = 40;
    char* out = out_.room_for(longest);
    char* const end = out + longest;
    const double magnitude = std::abs(number);
    // A number of up to 15 digits that reads back as this one is its shortest form, and most have few decimals.
    const int64_t scaled = magnitude < 1e11 ? static_cast<int64_t>(magnitude * 1e4 + 0.25) : 0;
    if (static_cast<double>(scaled) / 1e4 == magnitude) {
      if (std::signbit(number)) *out++ = '-';
      out = std::to_chars(out, end, static_cast<uint64_t>(scaled) / 10'000).ptr;
      return out_.advance_to(write_fraction(out, static_cast<uint64_t>(scaled) % 10'000));
    }
    const bool is_whole = magnitude >= 0x1p52 || number == static_cast<double>(static_cast<int64_t>(number));
    const bool is_plain = is_whole ? magnitude < 1e15 : magnitude >= 1e-9;
    out_.advance_to(
        std::to_chars(out, end, number, is_plain ? std::chars_format::fixed : std::chars_format::scientific).ptr);
    if (is_whole && is_plain) out_.put(".0");
  }

  // Of ten thousandths, without the zeros at its end.
  static char* write_fraction(char* out, uint32_t fraction) {
    const uint32_t digits = fraction / 1000 | fraction / 100 % 10 << 8 | fraction / 10 % 10 << 16 | fraction % 10 << 24;
    const uint32_t text = digits + 0x30303030;
    *out++ = '.';
    std::memcpy(out, &text, sizeof text);
    return out + 4 - std::countl_zero(digits | 1) / 8;
  }

  static bool is_utf8(String& text) {
    return text.is_ascii() || (text.encoding() == Encoding::Utf8 && text.is_valid());
  }

  [[gnu::noinline]] void write_string(String& text, bool may_convert) {
    is_utf8(text) ? write_quoted(text.view()) : write_foreign_string(text, may_convert);
  }

  [[gnu::noinline]] void write_foreign_string(String& text, bool may_convert) {
    if (may_convert && can_convert())
      if (const Value other = convert(text, false); other != Value(text)) return write(other, false);
    String& converted = to_str(cx_, call_primitive(cx_, "json_to_utf8"_sym, nil, {text}));
    if (!is_utf8(converted)) fail(text, join_text(cx_, "source sequence is illegal/malformed utf-8"));
    write_quoted(converted.view());
  }

  // `text` is valid UTF-8.
  [[gnu::always_inline]] void write_quoted(std::string_view text) {
    // The search for what to escape takes wider steps through a long one.
    if (text.size() > 64 || escapes_more_) return write_escaped(text);
    char* const out = out_.room_for(text.size() + 2);
    if (!copy_if_plain(out + 1, text)) return write_escaped(text);
    out[0] = out[text.size() + 1] = '"';
    out_.advance_to(out + text.size() + 2);
  }

  [[gnu::noinline]] void write_escaped(std::string_view text) {
    const char* at = text.data();
    const char* const end = at + text.size();
    out_.put('"');
    while (true) {
      const char* const stop = escapes_more_ ? find_unsafe(at, end) : find_special(at, end);
      out_.put({at, stop});
      if (stop == end) break;
      const std::string_view character(stop, utf8::character_length({stop, end}));
      write_escape(utf8::decode(character));
      at = character.end();
    }
    out_.put('"');
  }

  const char* find_unsafe(const char* at, const char* end) const {
    for (; at < end && !is_special(*at); ++at) {
      if (options_.is_ascii_only && static_cast<uint8_t>(*at) >= 0x80) break;
      const std::string_view rest(at, end);
      if (options_.is_script_safe && (*at == '/' || rest.starts_with("\u2028") || rest.starts_with("\u2029"))) break;
    }
    return at;
  }

  void write_escape(uint32_t code) {
    static constexpr std::string_view named = "\"\\\n/\b\f\r\t";
    if (code > 0xffff) {
      write_escape(0xd800 + ((code - 0x10000) >> 10));
      return write_escape(0xdc00 + (code & 0x3ff));
    }
    out_.put('\\');
    for (size_t i = 0; i < named.size(); ++i)
      if (code == static_cast<uint32_t>(named[i])) return out_.put("\"\\n/bfrt"[i]);
    out_.put('u');
    for (int shift = 12; shift >= 0; shift -= 4) out_.put("0123456789abcdef"[code >> shift & 15]);
  }

  void enter() {
    if (depth_ >= options_.max_nesting && options_.max_nesting != 0) fail_nesting();
    ++depth_;
    check_stack(cx_);
  }

  [[noreturn, gnu::noinline]] void fail_nesting() {
    raise(cx_, module_at(cx_, {"JSON"_sym, "NestingError"_sym}), "nesting of ", depth_,
          " is too deep. Did you try to serialize objects with circular references?");
  }

  [[gnu::noinline]] void start_line(const String* newline) {
    static constexpr size_t widest_at_once = 32;
    const String* unit = options_.indent;
    const size_t width = unit != nullptr ? unit->size() * std::min<uint64_t>(depth_, widest_at_once + 1) : 0;
    if (newline != nullptr && newline->size() == 1 && unit != nullptr && has_uniform_indent_ &&
        width <= widest_at_once) {
      char* const out = out_.room_for(1 + widest_at_once);
      *out = newline->data()[0];
      std::memset(out + 1, unit->data()[0], widest_at_once);
      return out_.advance_to(out + 1 + width);
    }
    start_any_line(newline);
  }

  [[gnu::noinline]] void start_any_line(const String* newline) {
    out_.put(newline);
    for (int64_t i = 0; options_.indent != nullptr && i < depth_; ++i) out_.put(options_.indent);
  }

  [[gnu::always_inline]] void start_item(char before, const String* newline) {
    check_interrupts(cx_);
    out_.put(before);
    if (!is_compact_) start_line(newline);
  }

  [[gnu::always_inline]] void leave(bool is_empty, std::string_view brackets, const String* newline) {
    --depth_;
    if (is_empty) return out_.put(brackets);
    if (newline != nullptr) start_line(newline);
    out_.put(brackets[1]);
  }

  [[gnu::noinline]] void write_array(Array& array) {
    enter();
    size_t index = 0;
    for (; index < array.size(); ++index) {
      const Value element = array[index];
      if (element.is_object() && index + 6 < array.size()) prefetch_elements(array.elements().subspan(index));
      start_item(index == 0 ? '[' : ',', options_.array_newline);
      write(element);
    }
    leave(index == 0, "[]", options_.array_newline);
  }

  [[gnu::noinline]] void write_object(Hash& hash) {
    enter();
    char before = '{';
    KeyKind first_kind = KeyKind::Other;
    bool checks_duplicates = options_.allows_duplicate_key != true;
    hash.for_each([&](Value key, Value value) {
      const KeyKind kind = kind_of(key);
      if (before == '{') first_kind = kind;
      start_item(std::exchange(before, ','), options_.object_newline);
      if (kind != first_kind && std::exchange(checks_duplicates, false)) report_mixed_keys(hash);
      const std::string_view name = usable_name(key, kind);
      name.data() != nullptr ? write_quoted(name) : write_key(key, true);
      if (!is_compact_) out_.put(options_.space_before);
      out_.put(':');
      if (!is_compact_) out_.put(options_.space);
      write(value);
    });
    leave(before == '{', "{}", options_.object_newline);
  }

  [[gnu::noinline]] void report_mixed_keys(Hash& hash) {
    call(cx_, module_at(cx_, {"JSON"_sym}), "on_mixed_keys_hash"_sym,
         {hash, Value::boolean(options_.allows_duplicate_key.has_value())});
  }

  // Without data, unless the key's own text can be written.
  [[gnu::always_inline]] std::string_view usable_name(Value key, KeyKind kind) const {
    if (key.is_static_symbol()) return Symbol(key).text();
    String* text = kind == KeyKind::Symbol ? key.as<DynamicSymbol>().name
                   : is_plain_string(key)  ? &key.as<String>()
                                           : nullptr;
    return text != nullptr && is_utf8(*text) ? text->view() : std::string_view();
  }

  [[gnu::noinline]] void write_key(Value key, bool may_convert) {
    if (key.is_symbol()) return write_string(to_string(cx_, Symbol(key)), false);
    if (may_convert && can_convert() && (!key.is<String>() || !is_utf8(key.as<String>())))
      return write_key(convert(key, true), false);
    if (options_.is_strict && !key.is<String>())
      fail(key, join_text(cx_, real_class_of(cx_, key), " not allowed as object key in JSON"));
    String& name = is_plain_string(key) ? key.as<String>() : to_str(cx_, call(cx_, key, "to_s"_sym));
    is_plain_string(name) ? write_string(name, false) : write_other(name, true);
  }

  [[noreturn]] void fail(Value culprit, String& message) {
    raise(cx_, call(cx_, module_at(cx_, {"JSON"_sym, "GeneratorError"_sym}), "new"_sym, {message, culprit}));
  }

  Context& cx_;
  const GeneratorOptions& options_;
  int64_t depth_;
  State* state_;
  bool escapes_more_ = false;
  bool has_uniform_indent_ = false;
  bool is_compact_ = false;
  Output out_;
};

}  // namespace

String& generate(Context& cx, Value value, const GeneratorOptions& options, State* state, bool is_itself) {
  Generator generator(cx, options, state);
  is_itself ? generator.write_itself(value) : generator.write(value);
  return generator.finish();
}

}  // namespace carmine::json
