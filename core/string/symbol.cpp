#include <algorithm>

#include "core/string/string.h"
#include "support/ascii.h"
#include "vm/objects/proc.h"

namespace carmine {
namespace {

constexpr std::string_view operators[] = {
    "+",   "-", "*",  "/",   "%", "**", "+@", "-@", "~", "!", "==", "!=", "=~",  "!~",
    "===", "<", "<=", "<=>", ">", ">=", "<<", ">>", "&", "|", "^",  "[]", "[]=", "`"};

// The length of the identifier at the start of `text`.
size_t identifier_length(Encoding encoding, std::string_view text) {
  if (text.empty() || !ascii::starts_name(text[0])) return 0;
  size_t length = 0;
  while (length < text.size() && ascii::continues_name(text[length]))
    length += character_step(encoding, text.substr(length));
  return length;
}

// What follows the `$` of `$~`, `$1` or `$-w`.
bool is_special_global(Encoding encoding, std::string_view name) {
  if (name.size() == 1) return std::string_view("~*$?!@/\\;,.=:<>\"&`'+0123456789").find(name[0]) != not_found;
  if (name.starts_with('-'))
    return ascii::continues_name(name[1]) && character_step(encoding, name.substr(1)) == name.size() - 1;
  return !name.empty() && name[0] != '0' && std::ranges::all_of(name, ascii::is_digit);
}

// Whether `:name` reads as this name.
bool is_plain_name(Encoding encoding, std::string_view name) {
  const size_t sigil = name.starts_with("@@") ? 2 : name.starts_with('@') || name.starts_with('$') ? 1 : 0;
  const size_t length = identifier_length(encoding, name.substr(sigil));
  const std::string_view suffix = name.substr(sigil + length);
  if (length > 0) return suffix.empty() || (sigil == 0 && (suffix == "?" || suffix == "!" || suffix == "="));
  if (name.starts_with('$')) return is_special_global(encoding, suffix);
  return std::ranges::find(operators, name) != std::end(operators);
}

// A built-in Symbol has no String of its own, so the first one made for it is kept.
struct BuiltInNames {
  IdentityMap<String*> strings;
};

String& name(Context& cx, Symbol self) {
  if (!self.is_static_symbol()) return *self.as<DynamicSymbol>().name;
  String*& known = cx.state<BuiltInNames>().strings[self];
  if (known == nullptr) {
    known = &String::ascii(cx, self.text());
    known->freeze();
  }
  return *known;
}

String& to_s(Context& cx, Symbol self) {
  String& text = self.is_static_symbol() ? String::ascii(cx, self.text()) : name(cx, self).duplicate(cx);
  text.chill(String::Chill::OfSymbol);
  return text;
}

Symbol to_sym(Context& /*cx*/, Symbol self) { return self; }
Proc& to_lambda(Context& cx, Symbol self) { return Proc::of_symbol(cx, self); }
bool is_equal(Context& /*cx*/, Value self, Value other) { return self == other; }
bool is_empty(Context& /*cx*/, Symbol self) { return self.text().empty(); }
size_t size(Context& cx, Symbol self) { return character_count(cx, name(cx, self)); }
EncodingObject& encoding(Context& cx, Symbol self) { return encoding_object(cx, encoding_of(self)); }
Symbol succ(Context& cx, Symbol self) { return intern(cx, successor(cx, name(cx, self))); }
bool starts_with(Context& cx, Symbol self, Arguments prefixes) { return starts_with_any(cx, name(cx, self), prefixes); }
bool ends_with(Context& cx, Symbol self, Arguments suffixes) { return ends_with_any(cx, name(cx, self), suffixes); }

Value slice(Context& cx, Symbol self, Value first, std::optional<Value> second) {
  return slice_string(cx, name(cx, self), first, second);
}

std::optional<int> order(Context& cx, Symbol self, Value other) {
  return other.is_symbol() ? std::optional(compare_strings(name(cx, self), name(cx, Symbol(other)))) : std::nullopt;
}

std::optional<int> casecmp(Context& cx, Symbol self, Value other) {
  return other.is_symbol() ? compare_ignoring_ascii_case(cx, name(cx, self), name(cx, Symbol(other))) : std::nullopt;
}

std::optional<bool> is_casecmp(Context& cx, Symbol self, Value other) {
  return other.is_symbol() ? equal_ignoring_case(cx, name(cx, self), name(cx, Symbol(other))) : std::nullopt;
}

template <CaseChange Change>
Symbol changed(Context& cx, Symbol self, Arguments options) {
  return intern(cx, change_case(cx, name(cx, self), Change, options));
}

Array& list_all(Context& cx, Value /*self*/) { return all_symbols(cx); }

String& inspect_symbol(Context& cx, Symbol symbol) {
  String& text = name(cx, symbol);
  const bool is_plain = is_displayable(cx, text) && is_plain_name(text.encoding(), text.view());
  String& body = is_plain ? text : quote_string(cx, text);
  String& result = String::with_capacity(cx, body.size() + 1, body.encoding());
  result.append_bytes(cx, ":", CodeRange::Ascii);
  result.append(cx, body);
  return result;
}

constexpr MethodDefinition singleton_methods[] = {method<list_all>("all_symbols")};

constexpr MethodDefinition methods[] = {
    method<name>("name"),
    method<to_s>("to_s", "id2name"),
    method<to_sym>("to_sym", "intern"),
    method<to_lambda>("to_proc"),
    method<inspect_symbol>("inspect"),
    method<is_equal>("==", "==="),
    method<order>("<=>"),
    method<casecmp>("casecmp"),
    method<is_casecmp>("casecmp?"),
    method<is_empty>("empty?"),
    method<size>("length", "size"),
    method<encoding>("encoding"),
    method<succ>("succ", "next"),
    method<slice>("[]", "slice"),
    method<starts_with>("start_with?"),
    method<ends_with>("end_with?"),
    method<changed<CaseChange::Upcase>>("upcase"),
    method<changed<CaseChange::Downcase>>("downcase"),
    method<changed<CaseChange::Capitalize>>("capitalize"),
    method<changed<CaseChange::Swapcase>>("swapcase"),
};

}  // namespace

bool is_plain_label(Context& cx, Symbol symbol) {
  String& text = name(cx, symbol);
  const std::string_view suffix = text.view().substr(identifier_length(text.encoding(), text.view()));
  return suffix.size() < text.size() && (suffix.empty() || suffix == "?" || suffix == "!") && is_displayable(cx, text);
}

void define_symbol(Context& cx) {
  define_methods(cx, Builtin::Symbol, methods);
  define_singleton_methods(cx, Builtin::Symbol, singleton_methods);
  undefine_new(cx, Builtin::Symbol);
}

}  // namespace carmine
