#pragma once

#include "frontend/regexp/syntax.h"

namespace carmine::regexp {

// Such as "alpha". Every encoding has these.
bool is_posix_class(std::string_view name);

// After an error the parser is at the end of its text, so every rule soon returns.
class Parser {
 public:
  // Once a pattern has a named group, plain parentheses do not capture.
  Parser(std::u32string_view text, Encoding encoding, const ParseOptions& options, bool captures_only_names);

  Tree parse();
  bool has_plain_captures() const { return has_plain_captures_; }

 private:
  static constexpr int end_of_text = -1;

  // What `\w`, `\b` and `[[:alpha:]]` cover: `(?d)`, `(?a)` and `(?u)`.
  enum class Repertoire : uint8_t { Default, Ascii, Unicode };

  struct Mode {
    bool ignores_case;
    bool is_extended;
    bool is_multiline;
    Repertoire repertoire;
  };

  int peek(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? static_cast<int>(text_[position_ + ahead]) : end_of_text;
  }
  bool at_end() const { return position_ >= text_.size(); }
  int next() { return at_end() ? end_of_text : static_cast<int>(text_[position_++]); }
  bool accept(int code) { return peek() == code && next() == code; }
  Node fail(const std::string& message);
  void warn(std::string message);
  bool descend();
  Node make(Kind kind) const { return {.kind = kind, .ignores_case = mode_.ignores_case}; }
  Node character(uint32_t code) const;
  static Node wrap(Kind kind, Node child);
  // Reads at most so many digits, and stops growing at a value that nothing accepts.
  std::optional<uint32_t> read_number(int base, size_t most_digits = SIZE_MAX);
  // Up to and past `closing`, as bytes. Nothing if that is missing.
  std::optional<std::string> read_until(int closing);

  // parser.cpp
  Node parse_alternation();
  Node parse_sequence();
  void skip_comments();
  void parse_atom(std::vector<Node>& nodes);
  bool parse_repeat(Node& target);
  std::optional<Node> parse_interval();
  void warn_of_nested_repeat(const Node& inner, const Node& outer);

  // groups.cpp
  Node parse_group();
  Node parse_group_kind();
  Node parse_body();
  Node parse_capture();
  std::string read_group_name(int closing);
  Node parse_named_capture(int closing);
  Node parse_look_around(Kind kind, bool is_negated);
  Node parse_conditional();
  Node parse_options();
  void parse_reference(Node& node, int closing);
  void resolve(Node& node);
  void resolve_reference(Node& node);
  std::optional<int> look_behind_length(const Node& node, bool is_negated) const;

  // escapes.cpp
  void parse_escape(std::vector<Node>& nodes);
  std::optional<Node> parse_class_escape();
  Node parse_property(bool is_negated);
  void parse_escaped_characters(std::vector<Node>& nodes);
  void parse_unicode_escape(std::vector<Node>& nodes);
  uint32_t parse_escaped_byte();
  uint32_t parse_modified_byte(int modifier);
  uint32_t complete_character(uint32_t first_byte);
  void fix_encoding(Encoding encoding);

  // sets.cpp
  Node parse_set();
  Node parse_set_members(bool is_first);
  void parse_set_member(std::vector<Node>& members);
  void parse_range(std::vector<Node>& members);
  std::optional<Node> parse_posix_bracket();

  std::u32string_view text_;
  size_t position_ = 0;
  Encoding encoding_;
  const ParseOptions& options_;
  Mode mode_;
  int depth_ = 0;
  bool captures_only_names_;
  bool has_plain_captures_ = false;
  bool has_property_ = false;
  Tree tree_;
};

}  // namespace carmine::regexp
