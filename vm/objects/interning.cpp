// Interning: one Symbol for each name, and one frozen String for each text.
#include "support/ascii.h"
#include "vm/errors.h"
#include "vm/memory/weak_table.h"
#include "vm/objects/array.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

extern "C" const char carmine_names[];

namespace carmine {
namespace {

const NameTable& built_in_names() { return *reinterpret_cast<const NameTable*>(carmine_names); }

String& text_of(String& string) { return string; }
String& text_of(DynamicSymbol& symbol) { return *symbol.name; }

// Holds its members weakly, each tagged with its hash.
template <typename Member>
class InternTable {
 public:
  Member* find(uint64_t hash, std::string_view name, Encoding encoding) {
    auto matches = [&](heap::WeakSlot slot) {
      if (slot.tag != tag_for(hash)) return false;
      const String& text = text_of(*static_cast<Member*>(slot.block));
      return text.view() == name && text.encoding() == encoding;
    };
    return static_cast<Member*>(table_.find(hash, matches).block);
  }

  void add(uint64_t hash, Member& member) { table_.add({tag_for(hash), &member}); }

  void list(Context& cx, Array& members) const {
    for (const heap::WeakSlot slot : table_.slots())
      if (slot.block != nullptr) members.push(cx, *static_cast<Member*>(slot.block));
  }

 private:
  static uint64_t tag_for(uint64_t hash) { return hash | uint64_t{1} << 63; }
  static uint64_t hash_of(heap::WeakSlot slot) { return slot.tag; }

  heap::WeakTable<hash_of> table_;
};

}  // namespace

std::string_view Symbol::text() const {
  if (!is_static_symbol()) return as<DynamicSymbol>().name->view();
  return built_in_names().text_of(built_in_names().slot_for(bits() >> 8));
}

Encoding encoding_of(Symbol symbol) {
  return symbol.is_static_symbol() ? Encoding::UsAscii : symbol.as<DynamicSymbol>().name->encoding();
}

String& deduplicate(Context& cx, String& string) {
  auto& table = cx.state<InternTable<String>>();
  const uint64_t hash = string.hash(cx);
  if (String* known = table.find(hash, string.view(), string.encoding())) return *known;
  String& frozen = string.frozen_copy(cx);
  table.add(hash, frozen);
  return frozen;
}

Array& all_symbols(Context& cx) {
  Array& symbols = Array::create(cx);
  const NameTable& names = built_in_names();
  for (const NameTable::Slot& slot : std::span(reinterpret_cast<const NameTable::Slot*>(&names + 1), names.mask + 1))
    if (slot.key != 0 && ascii::is_ascii(names.text_of(slot))) symbols.push(cx, Symbol::built_in(names.text_of(slot)));
  cx.state<InternTable<DynamicSymbol>>().list(cx, symbols);
  return symbols;
}

Symbol intern(Context& cx, std::string_view name, Encoding encoding) {
  if (name.empty() || (is_ascii_compatible(encoding) && ascii::is_ascii(name))) {
    encoding = Encoding::UsAscii;
    const NameTable::Slot& slot = built_in_names().slot_for(NameTable::key_of(name));
    if (slot.key != 0 && built_in_names().text_of(slot) == name)
      return Symbol(Value::from_bits(slot.key << 8 | Value::symbol_tag));
  }
  auto& table = cx.state<InternTable<DynamicSymbol>>();
  const uint64_t hash = hash_bytes(name, cx.hash_seed);
  if (DynamicSymbol* known = table.find(hash, name, encoding)) return Symbol(*known);
  String& text = String::create(cx, name, encoding);
  if (!text.is_valid())
    raise(cx, Builtin::EncodingError, "invalid symbol in encoding ", name_of(encoding), " :", inspect(cx, text));
  text.freeze();
  auto& symbol = create_object<DynamicSymbol>(cx, cx.builtin(Builtin::Symbol));
  symbol.name = &text;
  symbol.freeze();
  table.add(hash, symbol);
  return Symbol(symbol);
}

}  // namespace carmine
