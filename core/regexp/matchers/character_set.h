#pragma once

#include <array>
#include <bitset>
#include <cstring>
#include <memory>

#include "core/regexp/matchers/alphabet.h"
#include "frontend/regexp/syntax.h"

namespace carmine {

// Bytes, and the end of the text as one more.
inline constexpr size_t end_of_text = 256;
using ByteSet = std::bitset<end_of_text + 1>;

// The same, quicker to look in and slower to combine.
using ByteTable = std::array<bool, end_of_text + 1>;
ByteTable to_table(const ByteSet& bytes);

// What one character may be.
class CharacterSet {
 public:
  // Of the characters that take several bytes.
  enum class Coverage : uint8_t { None, Some, All };

  // `node` is a Character, an Any or a Set. Ignoring case, it has the characters that fold as a member does.
  // `alphabet` must outlive it.
  CharacterSet(const regexp::Node& node, const Alphabet& alphabet);

  // Those of a Set's members, each once. Classes such as `\W`, which know only ASCII, count for nothing.
  static std::vector<const unicode::CaseExpansion*> long_foldings_in(const regexp::Node& set, const Alphabet& alphabet);

  Coverage coverage() const { return coverage_; }
  // Whether a member can start with the byte. In UTF-8 the later bytes count too, so that unless the coverage is
  // `Some`, a run of such bytes is a run of members.
  bool has_byte(uint8_t byte) const { return table_[byte]; }
  const ByteSet& bytes() const { return bytes_; }
  // Where the run of such bytes ends.
  const uint8_t* skip_bytes(const uint8_t* position, const uint8_t* end) const {
    if (only_missing_byte_ >= 0) {
      const void* found = std::memchr(position, only_missing_byte_, end - position);
      return found != nullptr ? static_cast<const uint8_t*>(found) : end;
    }
    while (position < end && table_[*position]) ++position;
    return position;
  }

  // The length of the member at `position`, or 0 if there is none.
  size_t match(const uint8_t* position, const uint8_t* end) const {
    if (position == end || !table_[*position]) return 0;
    return *position < first_lead_byte_ ? 1 : match_multibyte(position, end);
  }

 private:
  // A node with its properties looked up.
  struct Member {
    Member(const regexp::Node& node, const Alphabet& alphabet);
    Member(regexp::Kind kind, uint32_t code) : kind(kind), first(code), last(code) {}
    // Those below `limit`, which is at most 256.
    ByteSet low_codes(uint32_t limit) const;
    bool contains(uint32_t code) const;
    // As if classes such as `\w` and `\W` were empty.
    bool names(uint32_t code) const;
    // Leaves out such classes among its own children, and ignores its own negation.
    bool lists(uint32_t code) const;
    ByteSet lead_bytes() const;
    Coverage coverage() const;

    regexp::Kind kind;
    bool is_negated = false;
    bool is_ascii_only = false;
    uint32_t first;
    uint32_t last;
    const Alphabet* alphabet = nullptr;  // Of a Property.
    Alphabet::Class property;
    std::vector<Member> children;
  };

  static constexpr size_t answer_count = 256;

  static Member members_of(const regexp::Node& node, const Alphabet& alphabet);
  void add_other_cases();
  bool contains(uint32_t code) const;
  void fill_tables();
  size_t match_multibyte(const uint8_t* position, const uint8_t* end) const;

  ByteTable table_{};
  uint32_t first_lead_byte_;  // Those below it are whole characters.
  ByteSet bytes_;
  const Alphabet& alphabet_;
  Member members_;
  int only_missing_byte_ = -1;
  Coverage coverage_ = Coverage::None;
  bool folds_ = false;  // Outside ASCII, and as it matches.
  // The latest answers for characters of several bytes: twice the next code, plus one for a member.
  mutable std::unique_ptr<uint64_t[]> answers_;
};

}  // namespace carmine
