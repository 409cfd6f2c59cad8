// ObjectSpace::WeakMap and ObjectSpace::WeakKeyMap.
#include "core/kernel/kernel.h"
#include "core/object_space/object_space.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/memory/weak_map.h"

namespace carmine {
namespace {

struct WeakMapObject : NativeObject<WeakMapObject> {
  // The keys and values, by turns.
  Array& contents(Context& cx) const {
    Array& list = Array::create(cx);
    entries.for_each([&](Value key, const WeakValue& element) {
      if (const Value value = element.get(); !value.is_undefined()) list.append(cx, std::initializer_list{key, value});
    });
    return list;
  }

  WeakMap<WeakValue> entries;
};

std::optional<Value> look_up(Context& /*cx*/, WeakMapObject& self, Value key) {
  const WeakValue* element = self.entries.find(key);
  const Value value = element != nullptr ? element->get() : undefined;
  return value.is_undefined() ? std::nullopt : std::optional(value);
}

bool has_key(Context& cx, WeakMapObject& self, Value key) { return look_up(cx, self, key).has_value(); }
size_t size(Context& cx, WeakMapObject& self) { return self.contents(cx).size() / 2; }

Value store(Context& cx, WeakMapObject& self, Value key, Value value) {
  if (look_up(cx, self, key) != value) self.entries.set(key, WeakValue(value));
  return value;
}

Value remove(Context& cx, WeakMapObject& self, Value key, Block block) {
  const std::optional<Value> value = look_up(cx, self, key);
  self.entries.erase(key);
  return value ? *value : block.given() ? yield(cx, block, {key}) : nil;
}

template <size_t Side>
Array& side(Context& cx, WeakMapObject& self) {
  const Array& contents = self.contents(cx);
  Array& list = Array::with_capacity(cx, contents.size() / 2);
  for (size_t i = Side; i < contents.size(); i += 2) list.push(cx, contents[i]);
  return list;
}

template <size_t First, size_t Count>
Value each(Context& cx, WeakMapObject& self, Block block) {
  const Array& contents = self.contents(cx);
  for (size_t i = First; i < contents.size(); i += 2) yield(cx, block, contents.elements().subspan(i, Count));
  return self;
}

String& inspect_map(Context& cx, WeakMapObject& self) {
  String& text = open_description(cx, self);
  const Array& contents = self.contents(cx);
  for (size_t i = 0; i < contents.size(); ++i) {
    const Value part = contents[i];
    text.append_bytes(cx, i == 0 ? ": " : i % 2 == 0 ? ", " : " => ");
    Piece(part.is_object() && !part.is_symbol() ? default_to_string(cx, part) : inspect(cx, part)).append_to(cx, text);
  }
  return join_text(cx, text, ">");
}

// Compares its keys by `eql?`.
class WeakKeyMap : public NativeObject<WeakKeyMap> {
 public:
  struct Entry {
    WeakValue key;
    Value value;
    Entry* next;  // With the same hash code.
  };

  Entry* find(Context& cx, Value key) const { return find(cx, key, code_of(cx, key)); }

  void set(Context& cx, Value key, Value value) {
    const Value code = code_of(cx, key);
    if (Entry* entry = find(cx, key, code)) {
      entry->value = value;
      return;
    }
    if (pruned_at_ != heap::collection_count() && chains_.size() > survivors_ + survivors_ / 2) prune();
    auto& entry = heap::make<Entry>(WeakValue(key), value, chains_.get(code));
    chains_[code] = &entry;
  }

  void clear() { chains_.clear(); }

  // Drops the entries that have lost their keys, and returns how many are left.
  size_t prune() {
    size_t count = 0;
    for (auto& [code, first] : chains_.pairs()) {
      for (Entry** link = &first; *link != nullptr;) {
        if ((*link)->key.get().is_undefined()) {
          *link = (*link)->next;
        } else {
          link = &(*link)->next;
          ++count;
        }
      }
      if (first == nullptr) chains_.erase(code);
    }
    pruned_at_ = heap::collection_count();
    survivors_ = chains_.size();
    return count;
  }

  std::optional<Value> remove(Context& cx, Value key) {
    const Value code = code_of(cx, key);
    const Entry* entry = find(cx, key, code);
    if (entry == nullptr) return std::nullopt;
    Entry** link = chains_.find(code);
    while (link != nullptr && *link != nullptr && *link != entry) link = &(*link)->next;
    if (link != nullptr && *link == entry) *link = entry->next;
    return entry->value;
  }

 private:
  static Value code_of(Context& cx, Value key) { return Value::fixnum(static_cast<int64_t>(hash_code(cx, key))); }

  Entry* find(Context& cx, Value key, Value code) const {
    for (Entry* entry = chains_.get(code); entry != nullptr; entry = entry->next)
      if (const Value known = entry->key.get(); !known.is_undefined() && eql(cx, key, known)) return entry;
    return nullptr;
  }

  IdentityMap<Entry*> chains_;
  size_t pruned_at_ = 0;
  size_t survivors_ = 0;
};

Value value_for(Context& cx, WeakKeyMap& self, Value key) {
  const WeakKeyMap::Entry* entry = self.find(cx, key);
  return entry != nullptr ? entry->value : nil;
}

Value known_key(Context& cx, WeakKeyMap& self, Value key) {
  const WeakKeyMap::Entry* entry = self.find(cx, key);
  const Value known = entry != nullptr ? entry->key.get() : nil;
  return known.is_undefined() ? nil : known;
}

bool has_equal_key(Context& cx, WeakKeyMap& self, Value key) { return self.find(cx, key) != nullptr; }

Value store_for_key(Context& cx, WeakKeyMap& self, Value key, Value value) {
  if (!key.is_object() || key.is_symbol() || key.is_integer() || key.is_float())
    raise(cx, Builtin::ArgumentError, "WeakKeyMap keys must be garbage collectable");
  self.set(cx, key, value);
  return value;
}

Value remove_key(Context& cx, WeakKeyMap& self, Value key, Block block) {
  const std::optional<Value> value = self.remove(cx, key);
  return value ? *value : block.given() ? yield(cx, block, {key}) : nil;
}

Value clear(Context& /*cx*/, WeakKeyMap& self) {
  self.clear();
  return self;
}

String& inspect_key_map(Context& cx, WeakKeyMap& self) {
  return join_text(cx, open_description(cx, self), " size=", self.prune(), ">");
}

constexpr MethodDefinition map_methods[] = {
    method<look_up>("[]"),
    method<store>("[]="),
    method<has_key>("key?", "include?", "member?"),
    method<remove>("delete"),
    method<size>("size", "length"),
    method<side<0>>("keys"),
    method<side<1>>("values"),
    method<each<0, 2>>("each", "each_pair"),
    method<each<0, 1>>("each_key"),
    method<each<1, 1>>("each_value"),
    method<inspect_map>("inspect"),
};

constexpr MethodDefinition key_map_methods[] = {
    method<value_for>("[]"),      method<store_for_key>("[]="), method<has_equal_key>("key?"),
    method<known_key>("getkey"),  method<clear>("clear"),       method<inspect_key_map>("inspect"),
    method<remove_key>("delete"),
};

}  // namespace

void define_weak_maps(Context& cx, Module& object_space) {
  Module& map = define_class(cx, object_space, "WeakMap"_sym, cx.builtin(Builtin::Object));
  map.allocator = allocate<WeakMapObject>;
  include_module(cx, map, cx.builtin(Builtin::Enumerable));
  define_methods(cx, map, map_methods);
  Module& key_map = define_class(cx, object_space, "WeakKeyMap"_sym, cx.builtin(Builtin::Object));
  key_map.allocator = allocate<WeakKeyMap>;
  define_methods(cx, key_map, key_map_methods);
}

}  // namespace carmine
