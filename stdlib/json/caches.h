#pragma once

#include <algorithm>

#include "stdlib/json/words.h"
#include "vm/objects/hash.h"
#include "vm/objects/string.h"

// What the parser remembers from one object, and one document, to the next.
namespace carmine::json {

// Documents use few names, over and over, so most need no new String.
class NameCache {
 public:
  static constexpr size_t longest_name = 64;

  class Entry {
   public:
    // Whether the text starts with this name in quotes. It has to be a little longer than that.
    bool starts(std::string_view source) const {
      if (source.size() < quoted_size_ + sizeof head_) return false;
      if ((((load_word(&source[0]) ^ head_[0]) & mask_[0]) | ((load_word(&source[8]) ^ head_[1]) & mask_[1])) != 0)
        return false;
      return quoted_size_ <= sizeof head_ ||
             (source.substr(1, text->size()) == text->view() && source[quoted_size_ - 1] == '"');
    }
    size_t quoted_size() const { return quoted_size_; }

    String* text = nullptr;
    Value symbol;
    Entry* successor = nullptr;  // The name that came next the last time. It probably will again.

   private:
    friend NameCache;

    size_t quoted_size_ = 0;
    uint64_t head_[2] = {};
    uint64_t mask_[2] = {};
  };

  // `quoted` has no escapes.
  Entry& find(Context& cx, std::string_view quoted) {
    const std::string_view name = quoted.substr(1, quoted.size() - 2);
    Entry& entry = entries_[hash_bytes(name, 0) % std::size(entries_)];
    if (entry.text != nullptr && entry.text->view() == name) return entry;
    String& text = String::create(cx, name);
    text.freeze();
    entry = {};
    entry.text = &text;
    entry.quoted_size_ = quoted.size();
    std::memset(entry.mask_, 0xff, quoted.copy(reinterpret_cast<char*>(entry.head_), sizeof entry.head_));
    return entry;
  }

  // Its successor is the first name of the last document.
  Entry start;

 private:
  Entry entries_[1024];
};

// An object often has the very names of an earlier one. Copying a table of those saves hashing them.
class LayoutCache {
 public:
  // `members` are names and values in turn. Null unless such names have come twice before.
  Hash* try_build(Context& cx, std::span<const Value> members) {
    const Hash* model = slot_for(members).model;
    if (model == nullptr || model->size() != members.size() / 2) return nullptr;
    for (size_t i = 0; i < model->size(); ++i)
      if (model->entry_at(i).key != members[2 * i]) return nullptr;
    Hash& hash = model->duplicate(cx);
    const std::span<Value> words = hash.words();
    for (size_t i = 0; i < members.size() / 2; ++i) words[3 * i + 1] = members[2 * i + 1];
    return &hash;
  }

  // Of an object that had to be built afresh, and had no name twice.
  void remember(Context& cx, std::span<const Value> members, const Hash& hash) {
    if (hash.size() > most_members) return;
    uint64_t signature = 0;
    for (size_t i = 0; i < members.size(); i += 2) signature = mix(signature ^ members[i].bits());
    Slot& slot = slot_for(members);
    if (std::exchange(slot.last_signature, signature) != signature) return;
    // It must not keep a document's values alive.
    Hash& model = hash.duplicate(cx);
    for (size_t i = 0; i < model.size(); ++i) model.set_value_at(cx, i, nil);
    model.freeze();
    slot.model = &model;
  }

 private:
  static constexpr size_t most_members = 256;

  struct Slot {
    const Hash* model;
    uint64_t last_signature;
  };

  Slot& slot_for(std::span<const Value> members) {
    return slots_[mix(members[0].bits() + members[members.size() - 2].bits() + members.size()) % std::size(slots_)];
  }

  Slot slots_[256] = {};
};

}  // namespace carmine::json
