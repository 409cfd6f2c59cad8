#pragma once

#include "core/string/transcoding/codec.h"
#include "core/string/transcoding/wire.h"
#include "vm/binding.h"

namespace carmine {

// What `encode` and `Encoding::Converter.new` take besides the encodings.
struct TranscodingOptions {
  // The constants of Encoding::Converter.
  enum Flag : uint32_t {
    InvalidReplace = 0x2,
    InvalidMask = 0xf,
    UndefinedReplace = 0x20,
    UndefinedAsReference = 0x30,
    UndefinedMask = 0xf0,
    UniversalNewline = 0x100,
    CrlfNewline = 0x1000,
    CrNewline = 0x2000,
    LfNewline = 0x4000,
    XmlText = 0x8000,
    XmlAttribute = 0x10000,
    PartialInput = 0x20000,
    AfterOutput = 0x40000,
    XmlQuotes = 0x100000,
    Newlines = UniversalNewline | CrlfNewline | CrNewline | LfNewline,
    Decorators = Newlines | XmlText | XmlAttribute | XmlQuotes,
  };

  static TranscodingOptions parse(Context& cx, Keywords keywords);
  bool has(uint32_t any) const { return (flags & any) != 0; }

  uint32_t flags = 0;
  String* replacement = nullptr;
  Value fallback;
};

// A step that changes text and not its encoding.
struct Decorator {
  TranscodingOptions::Flag flag;
  std::string_view name;
};

inline constexpr Decorator decorators[] = {
    {TranscodingOptions::XmlText, "xml_text_escape"},
    {TranscodingOptions::XmlAttribute, "xml_attr_content_escape"},
    {TranscodingOptions::XmlQuotes, "xml_attr_quote"},
    {TranscodingOptions::CrlfNewline, "crlf_newline"},
    {TranscodingOptions::CrNewline, "cr_newline"},
    {TranscodingOptions::LfNewline, "lf_newline"},
    {TranscodingOptions::UniversalNewline, "universal_newline"},
};

// An encoding as a program gave it. An unknown name is an error only once a converter is needed.
struct EncodingRequest {
  static EncodingRequest of(Context& cx, Value encoding_or_name);
  static EncodingRequest of(Encoding encoding) { return {encoding, name_of(encoding)}; }

  std::optional<Encoding> encoding;
  std::string_view name;
};

// Converts a stream one character at a time. It lives on the stack or in the collected heap.
class Transcoder {
 public:
  enum class Status : uint8_t { InputEmpty, OutputFull, Finished, Invalid, Incomplete, Undefined };

  // The step of the path at which a conversion stopped, and why.
  struct Problem {
    Encoding from = Encoding::Binary;
    Encoding to = Encoding::Binary;
    String* bytes = nullptr;
    String* look_ahead = nullptr;
  };

  // Two empty names give one that only decorates. Raises Encoding::ConverterNotFoundError.
  Transcoder(Context& cx, const EncodingRequest& from, const EncodingRequest& to, const TranscodingOptions& options);

  // Takes from `input` and adds to `output()`, until that is longer than `limit`.
  // Without `is_last`, it holds back the start of a character.
  Status convert(Context& cx, std::string_view& input, bool is_last, size_t limit = SIZE_MAX);
  // Adds text in any encoding to the output.
  void insert(Context& cx, String& text);
  void set_replacement(Context& cx, String& text);
  String& replacement(Context& cx);

  String& output() { return *output_; }
  // Taken from the input, but yet to be converted.
  String& held_input() { return *held_; }
  // The encodings that Ruby says the text goes through. Empty if it only decorates.
  std::span<const Encoding> path() const { return {path_, path_size_}; }
  uint32_t flags() const { return flags_; }
  Status status() const { return status_; }
  bool has_failed() const { return status_ >= Status::Invalid; }
  const Problem& problem() const { return problem_; }
  // The exception for the present problem.
  Object& make_failure(Context& cx) const;

 private:
  void find_path();
  Status run(Context& cx, std::string_view& input, bool is_last, size_t limit);
  bool convert_plain_stretch(Context& cx, std::string_view& input, size_t limit);
  bool convert_character(Context& cx, uint32_t code);
  bool handle_invalid(Context& cx, std::string_view& input, const Wire::Reading& reading);
  bool handle_undefined(Context& cx, size_t step, std::optional<uint32_t> unicode, String& character);
  void write_decorated(Context& cx, char c);
  void write_ascii(Context& cx, std::string_view text);
  String& in_base_encoding(Context& cx, String& text);

  Wire source_;
  Wire target_;
  Codec* decoder_;
  Codec* encoder_;
  uint32_t flags_;
  Encoding path_[7] = {};
  size_t path_size_ = 0;
  String* output_;
  String* held_;
  String* replacement_ = nullptr;
  Status status_ = Status::InputEmpty;
  Problem problem_;
  bool has_started_ = false;
  bool has_finished_ = false;
  bool follows_return_ = false;
};

}  // namespace carmine
