// Interning: one Symbol for each name, and one frozen String for each text.
#include <algorithm>

#include "support/ascii.h"
#include "vm/errors.h"
#include "vm/objects/array.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

extern "C" const char carmine_names[];

namespace carmine {
namespace {

const NameTable& built_in_names() { return *reinterpret_cast<const NameTable*>(carmine_names); }

String& text_of(String& string) { return string; }
String& text_of(DynamicSymbol& symbol) { return *symbol.name; }

// Holds its members weakly. The slots of dead ones are dropped when it is rebuilt.
template <typename Member>
class InternTable {
 public:
  Member* find(uint64_t key, std::string_view name, Encoding encoding) {
    for (size_t i = key; slot_at(i).cell != nullptr; ++i) {
      auto* member = slot_at(i).key == key ? static_cast<Member*>(slot_at(i).cell->get()) : nullptr;
      if (member != nullptr && text_of(*member).view() == name && text_of(*member).encoding() == encoding)
        return member;
    }
    return nullptr;
  }

  void add(uint64_t key, Member& member) {
    if (2 * used_ >= slots_.size()) rebuild();
    heap::WeakCell& cell = heap::WeakCell::create(&member);
    // A name that keeps dying and coming back takes its old slot again.
    for (size_t i = key; slot_at(i).cell != nullptr; ++i) {
      if (slot_at(i).key != key || slot_at(i).cell->get() != nullptr) continue;
      slot_at(i).cell = &cell;
      return;
    }
    place({key, &cell});
  }

  void list(Context& cx, Array& members) const {
    for (const Slot& slot : slots_)
      if (auto* member = slot.cell != nullptr ? static_cast<Member*>(slot.cell->get()) : nullptr)
        members.push(cx, *member);
  }

 private:
  struct Slot {
    uint64_t key;
    heap::WeakCell* cell;
  };

  Slot& slot_at(size_t index) { return slots_[index & (slots_.size() - 1)]; }

  void place(Slot slot) {
    size_t index = slot.key;
    while (slot_at(index).cell != nullptr) ++index;
    slot_at(index) = slot;
    ++used_;
  }

  void rebuild() {
    Vector<Slot> alive = std::move(slots_);
    std::erase_if(alive, [](Slot slot) { return slot.cell == nullptr || slot.cell->get() == nullptr; });
    slots_ = Vector<Slot>(std::bit_ceil(3 * alive.size() + 256));
    used_ = 0;
    for (Slot slot : alive) place(slot);
  }

  Vector<Slot> slots_ = Vector<Slot>(256);
  size_t used_ = 0;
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
  const uint64_t key = string.hash(cx);
  if (String* known = table.find(key, string.view(), string.encoding())) return *known;
  String& frozen = string.frozen_copy(cx);
  table.add(key, frozen);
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
  const uint64_t key = hash_bytes(name, cx.hash_seed);
  if (DynamicSymbol* known = table.find(key, name, encoding)) return Symbol(*known);
  String& text = String::create(cx, name, encoding);
  if (!text.is_valid())
    raise(cx, Builtin::EncodingError, "invalid symbol in encoding ", name_of(encoding), " :", inspect(cx, text));
  text.freeze();
  auto& symbol = create_object<DynamicSymbol>(cx, cx.builtin(Builtin::Symbol));
  symbol.name = &text;
  symbol.freeze();
  table.add(key, symbol);
  return Symbol(symbol);
}

}  // namespace carmine
