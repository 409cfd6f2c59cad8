#pragma once

#include <array>
#include <bitset>
#include <cstring>

#include "frontend/regexp/syntax.h"
#include "frontend/regexp/unicode/properties.h"

namespace carmine {

// Bytes, and the end of the text as one more.
inline constexpr size_t end_of_text = 256;
using ByteSet = std::bitset<end_of_text + 1>;

// The same, quicker to look in and slower to combine.
using ByteTable = std::array<bool, end_of_text + 1>;
ByteTable to_table(const ByteSet& bytes);

// What one character of UTF-8 or single-byte text may be.
class CharacterSet {
 public:
  // Of the characters that take several bytes.
  enum class Coverage : uint8_t { None, Some, All };

  // `node` is a Character, an Any or a Set. Nothing if it needs case folding outside ASCII.
  static std::optional<CharacterSet> of(const regexp::Node& node, Encoding encoding);

  Coverage coverage() const { return coverage_; }
  // Whether a member can have the byte. Unless the coverage is `Some`, a run of such bytes is a run of members.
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
    return *position < 0x80 || !is_utf8_ ? 1 : match_multibyte(position, end);
  }

 private:
  // A node with its properties looked up.
  struct Member {
    Member(const regexp::Node& node, bool is_utf8);
    // Those below `limit`, which is at most 256.
    ByteSet low_codes(uint32_t limit) const;
    bool contains(uint32_t code) const;
    Coverage coverage() const;

    regexp::Kind kind;
    bool is_negated;
    bool is_ascii_only;
    uint32_t first;
    uint32_t last;
    regexp::Property property;
    std::vector<Member> children;
  };

  CharacterSet(Member members, bool is_utf8) : members_(std::move(members)), is_utf8_(is_utf8) {}
  void add_other_cases();
  void fill_tables();
  size_t match_multibyte(const uint8_t* position, const uint8_t* end) const;

  ByteTable table_{};
  ByteSet bytes_;
  Member members_;
  int only_missing_byte_ = -1;
  Coverage coverage_ = Coverage::None;
  bool is_utf8_;
};

}  // namespace carmine
