#include "stdlib/stringio/stringio.h"

#include <fcntl.h>

#include "core/io/file/file.h"
#include "core/io/lines.h"
#include "core/io/modes.h"
#include "core/string/encodings.h"
#include "vm/calls/call.h"
#include "vm/calls/frame.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

// What a StringIO shares with its copies.
struct Cursor {
  std::string_view all() const { return string != nullptr ? string->view() : ""; }
  std::string_view rest() const { return all().substr(std::min(position, all().size())); }
  Encoding encoding() const {
    return chosen_encoding.value_or(string != nullptr ? string->encoding() : Encoding::Binary);
  }

  // Moves past `size` bytes, of which `part` is the start.
  String& take(Context& cx, std::string_view part, size_t size, Encoding its_encoding) {
    position += size;
    return String::create(cx, part, its_encoding);
  }

  String* string = nullptr;
  std::optional<Encoding> chosen_encoding;
  StreamMode mode;
  size_t position = 0;
  int64_t line_number = 0;
};

struct StringIO : NativeObject<StringIO> {
  static constexpr std::string_view type_name = "StringIO";

  Cursor& get(Context& cx) const {
    if (cursor == nullptr) raise(cx, Builtin::IOError, "not opened");
    return *cursor;
  }
  bool can_read(Context& cx) const { return get(cx).mode.readable && !is_closed_for_reading; }
  bool can_write(Context& cx) const { return get(cx).mode.writable && !is_closed_for_writing; }

  Cursor& for_reading(Context& cx) const {
    if (!can_read(cx)) raise(cx, Builtin::IOError, "not opened for reading");
    return *cursor;
  }
  Cursor& for_writing(Context& cx) const {
    if (!can_write(cx)) raise(cx, Builtin::IOError, "not opened for writing");
    return *cursor;
  }

  Cursor* cursor = nullptr;
  bool is_closed_for_reading = false;
  bool is_closed_for_writing = false;
};

String* modifiable_string(Context& cx, const Cursor& cursor) {
  if (cursor.string != nullptr && cursor.string->is_frozen()) raise(cx, Builtin::IOError, "not modifiable string");
  return cursor.string;
}

void resize_with_zeros(Context& cx, String& string, size_t size) {
  const size_t old_size = string.size();
  string.resize(cx, size);
  if (size > old_size) std::memset(string.mutable_data(cx) + old_size, 0, size - old_size);
}

Value set_encoding_by_mark(Context& cx, StringIO& self) {
  check_frozen(cx, self);
  Cursor& cursor = self.get(cx);
  const std::optional<ByteOrderMark> mark =
      self.can_read(cx) && cursor.position == 0 ? find_byte_order_mark(cursor.all()) : std::nullopt;
  if (!mark) return nil;
  cursor.position = mark->size;
  cursor.chosen_encoding = mark->encoding;
  return encoding_object(cx, mark->encoding);
}

StringIO& initialize(Context& cx, StringIO& self, std::optional<Value> text, std::optional<Value> mode_argument,
                     Keywords options) {
  const OpenMode mode = parse_open_mode(cx, mode_argument.value_or(nil), options);
  String* string = !text            ? &String::create(cx, "", default_external(cx))
                   : text->is_nil() ? nullptr
                                    : &to_str(cx, *text);
  const bool is_frozen = string != nullptr && string->is_frozen();
  if (is_frozen && mode.stream.writable) raise_system_error(cx, EACCES);
  if (string != nullptr && (mode.flags & O_TRUNC) != 0) string->resize(cx, 0);
  if (self.cursor == nullptr) self.cursor = &heap::make<Cursor>();
  *self.cursor = {string, mode.names_encoding ? mode.encoding.external : std::nullopt,
                  mode.was_given ? mode.stream : StreamMode{true, !is_frozen}};
  self.is_closed_for_reading = self.is_closed_for_writing = false;
  if (mode.honours_byte_order_mark) set_encoding_by_mark(cx, self);
  return self;
}

StringIO& initialize_copy(Context& cx, StringIO& self, Value other) {
  const Conversion conversion{"to_strio"_sym, "StringIO", [](Value result) { return result.is<StringIO>(); }};
  if (!other.is<StringIO>()) other = convert(cx, other, conversion);
  const auto& original = other.as<StringIO>();
  self.cursor = &original.get(cx);
  self.is_closed_for_reading = original.is_closed_for_reading;
  self.is_closed_for_writing = original.is_closed_for_writing;
  return self;
}

StringIO& reopen(Context& cx, StringIO& self, std::optional<Value> text, std::optional<Value> mode, Keywords options) {
  check_frozen(cx, self);
  if (text && !mode && !text->is<String>()) return initialize_copy(cx, self, *text);
  if (text) return initialize(cx, self, text, mode, options);
  Cursor& cursor = self.get(cx);
  cursor.mode.readable = cursor.mode.writable = true;
  cursor.position = cursor.line_number = 0;
  self.is_closed_for_reading = self.is_closed_for_writing = false;
  return self;
}

String* string_of(Context& cx, StringIO& self) { return self.get(cx).string; }

Value set_string(Context& cx, StringIO& self, Value text) {
  check_frozen(cx, self);
  String* string = text.is_nil() ? nullptr : &to_str(cx, text);
  self.get(cx) = {string, self.get(cx).chosen_encoding, {string != nullptr, string != nullptr && !string->is_frozen()}};
  return Value::or_nil(string);
}

void close(Context& /*cx*/, StringIO& self) { self.is_closed_for_reading = self.is_closed_for_writing = true; }

void close_read(Context& cx, StringIO& self) {
  if (!self.get(cx).mode.readable) raise(cx, Builtin::IOError, "closing non-duplex IO for reading");
  self.is_closed_for_reading = true;
}

void close_write(Context& cx, StringIO& self) {
  if (!self.get(cx).mode.writable) raise(cx, Builtin::IOError, "closing non-duplex IO for writing");
  self.is_closed_for_writing = true;
}

bool is_closed(Context& cx, StringIO& self) { return !self.can_read(cx) && !self.can_write(cx); }
bool cannot_read(Context& cx, StringIO& self) { return !self.can_read(cx); }
bool cannot_write(Context& cx, StringIO& self) { return !self.can_write(cx); }
bool is_at_end(Context& cx, StringIO& self) { return self.for_reading(cx).rest().empty(); }
size_t size(Context& cx, StringIO& self) { return self.get(cx).all().size(); }
size_t position(Context& cx, StringIO& self) { return self.get(cx).position; }
int64_t line_number(Context& cx, StringIO& self) { return self.get(cx).line_number; }
int64_t set_line_number(Context& cx, StringIO& self, int64_t number) { return self.get(cx).line_number = number; }

size_t set_position(Context& cx, StringIO& self, int64_t position) {
  if (position < 0) raise_system_error(cx, EINVAL);
  return self.get(cx).position = position;
}

int rewind(Context& cx, StringIO& self) {
  self.get(cx).position = self.get(cx).line_number = 0;
  return 0;
}

int seek(Context& cx, StringIO& self, int64_t offset, std::optional<Value> whence) {
  if (is_closed(cx, self)) raise(cx, Builtin::IOError, "closed stream");
  const int64_t origin = optional_integer(cx, whence).value_or(SEEK_SET);
  if (origin < SEEK_SET || origin > SEEK_END) raise_system_error(cx, EINVAL, "Invalid whence");
  const size_t start = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? position(cx, self) : size(cx, self);
  set_position(cx, self, static_cast<int64_t>(start + offset));
  return 0;
}

Value external_encoding(Context& cx, StringIO& self) {
  const Cursor& cursor = self.get(cx);
  return cursor.string != nullptr || cursor.chosen_encoding ? encoding_object(cx, cursor.encoding()) : nil;
}

StringIO& use_encoding(Context& cx, StringIO& self, Encoding encoding) {
  Cursor& cursor = self.get(cx);
  cursor.chosen_encoding = encoding;
  if (self.can_write(cx) && cursor.string != nullptr && !cursor.string->is_frozen())
    cursor.string->set_encoding(cx, encoding);
  return self;
}

StringIO& set_encoding(Context& cx, StringIO& self, Value external, std::optional<Value> /*internal*/,
                       std::optional<Value> /*options*/) {
  const StreamEncoding encoding = parse_stream_encoding(cx, external, nil, Keywords(), false);
  return use_encoding(cx, self, encoding.external.value_or(default_external(cx)));
}

StringIO& make_binary(Context& cx, StringIO& self) { return use_encoding(cx, self, Encoding::Binary); }

String& in_encoding(Context& cx, String& text, Encoding encoding) {
  auto is_raw = [](Encoding either) { return either == Encoding::Binary || either == Encoding::UsAscii; };
  if (text.encoding() == encoding || is_raw(encoding) || is_raw(text.encoding())) return text;
  String& converted = try_transcode(cx, text, encoding);
  if (converted.encoding() != encoding) common_encoding(cx, String::create(cx, "\xff", encoding), text);
  return converted;
}

size_t write_text(Context& cx, StringIO& self, String& given) {
  Cursor& cursor = self.for_writing(cx);
  String& text = in_encoding(cx, given, cursor.encoding());
  const size_t size = text.size();
  String* string = size > 0 ? modifiable_string(cx, cursor) : nullptr;
  if (string == nullptr) return 0;
  if (cursor.mode.appends) cursor.position = string->size();
  if (cursor.position == string->size() && string->encoding() == Encoding::UsAscii &&
      text.encoding() != Encoding::Binary) {
    string->append(cx, text);  // It takes on the encoding of any other text.
  } else if (cursor.position == string->size()) {
    string->append_bytes(cx, text.view(),
                         text.encoding() == string->encoding() ? text.known_code_range() : CodeRange::Unknown);
  } else {
    const std::string_view bytes = (&text == string ? text.duplicate(cx) : text).view();
    if (cursor.position > string->size()) resize_with_zeros(cx, *string, cursor.position);
    string->replace_bytes(cx, cursor.position, std::min(size, string->size() - cursor.position), bytes);
  }
  cursor.position += size;
  return size;
}

size_t write(Context& cx, StringIO& self, Arguments objects) {
  size_t count = 0;
  self.for_writing(cx);
  for (const Value object : objects) count += write_text(cx, self, stringify(cx, object));
  return count;
}

int truncate(Context& cx, StringIO& self, int64_t size) {
  String* string = modifiable_string(cx, self.for_writing(cx));
  if (size < 0) raise_system_error(cx, EINVAL, "negative length");
  if (string != nullptr) resize_with_zeros(cx, *string, size);
  return 0;
}

String* read(Context& cx, StringIO& self, std::optional<Value> length, String* buffer) {
  const std::optional<int64_t> limit = optional_integer(cx, length);
  if (limit.value_or(0) < 0) raise(cx, Builtin::ArgumentError, "negative length ", limit.value_or(0), " given");
  Cursor& cursor = self.for_reading(cx);
  String& bytes = deliver(cx, cursor.rest().substr(0, limit.value_or(-1)), buffer);
  if (!limit) bytes.set_encoding(cx, cursor.encoding());
  cursor.position += bytes.size();
  return bytes.empty() && limit.value_or(0) > 0 ? nullptr : &bytes;
}

String& pread(Context& cx, StringIO& self, int64_t length, Value offset_argument,
              std::optional<Value> buffer_argument) {
  if (length < 0) raise(cx, Builtin::ArgumentError, "negative string size (or size too big): ", length);
  String* buffer = buffer_argument.value_or(nil).is_nil() ? nullptr : &to_str(cx, buffer_argument.value_or(nil));
  if (length == 0) return buffer != nullptr ? *buffer : deliver(cx, "", nullptr);
  const int64_t offset = to_int64(cx, offset_argument);
  if (offset < 0) raise_system_error(cx, EINVAL, join_text(cx, "pread: Invalid offset argument: ", offset).view());
  const std::string_view all = self.for_reading(cx).all();
  if (std::cmp_greater_equal(offset, all.size())) raise(cx, Builtin::EOFError, "end of file reached");
  return deliver(cx, all.substr(offset, length), buffer);
}

Value getbyte(Context& cx, StringIO& self) {
  Cursor& cursor = self.for_reading(cx);
  return cursor.rest().empty() ? nil : Value::fixnum(static_cast<unsigned char>(cursor.all()[cursor.position++]));
}

String* getc(Context& cx, StringIO& self) {
  Cursor& cursor = self.for_reading(cx);
  if (cursor.rest().empty()) return nullptr;
  const size_t size = character_step(cursor.encoding(), cursor.rest());
  return &cursor.take(cx, cursor.rest().substr(0, size), size, cursor.encoding());
}

void put_back(Context& cx, Cursor& cursor, const std::string& bytes) {
  String* string = modifiable_string(cx, cursor);
  if (string == nullptr || bytes.empty()) return;
  if (cursor.position > string->size()) resize_with_zeros(cx, *string, cursor.position);
  const size_t overwritten = std::min(bytes.size(), cursor.position);
  string->replace_bytes(cx, cursor.position -= overwritten, overwritten, bytes);
}

void ungetbyte(Context& cx, StringIO& self, Value bytes) {
  Cursor& cursor = self.for_reading(cx);
  if (bytes.is_nil()) return;
  put_back(cx, cursor,
           bytes.is_integer() ? std::string(1, lowest_byte(cx, bytes)) : std::string(to_str(cx, bytes).view()));
}

void ungetc(Context& cx, StringIO& self, Value character) {
  Cursor& cursor = self.for_reading(cx);
  if (character.is_nil()) return;
  if (character.is_integer()) character = call(cx, character, "chr"_sym, {encoding_object(cx, cursor.encoding())});
  put_back(cx, cursor, std::string(in_encoding(cx, to_str(cx, character), cursor.encoding()).view()));
}

// Unlike an IO, this gives a paragraph with all the blank lines after it.
String* read_line(Context& cx, StringIO& io, const LineFormat& format) {
  Cursor& cursor = io.for_reading(cx);
  if (format.limit == 0) return &cursor.take(cx, "", 0, format.encoding);
  if (format.reads_paragraphs) cursor.position += std::min(cursor.rest().find_first_not_of('\n'), cursor.rest().size());
  const std::string_view rest = cursor.rest();
  if (rest.empty()) return nullptr;
  std::string_view line = rest.substr(0, format.measure(rest).value_or(SIZE_MAX));
  const std::string_view chomped = format.chomped(line);
  if (format.reads_paragraphs && line.ends_with(format.separator))
    line = rest.substr(0, std::min(rest.find_first_not_of('\n', line.size()), std::max(format.limit, line.size())));
  ++cursor.line_number;
  return &cursor.take(cx, format.chomps ? chomped : line, line.size(), format.encoding);
}

Value gets(Context& cx, StringIO& self, Arguments arguments, Keywords options) {
  const bool chomps = options.get(cx, "chomp"_sym, nil).is_truthy();
  const Value line =
      Value::or_nil(read_line(cx, self, LineFormat::parse(cx, arguments, chomps, self.get(cx).encoding())));
  return special_variables(cx).last_line = line;
}

LineReader& line_reader(Context& cx, Value /*self*/, StringIO& io, Array& arguments, bool chomps, Symbol method) {
  return LineReader::create(cx, arguments, chomps, io.get(cx).encoding(), method);
}
String* next_line(Context& cx, Value /*self*/, StringIO& io, LineReader& reader) {
  return read_line(cx, io, reader.format);
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    private_method<initialize_copy>("initialize_copy"),
    method<reopen>("reopen"),
    method<string_of>("string"),
    method<set_string>("string="),
    method<close>("close"),
    method<close_read>("close_read"),
    method<close_write>("close_write"),
    method<is_closed>("closed?"),
    method<cannot_read>("closed_read?"),
    method<cannot_write>("closed_write?"),
    method<is_at_end>("eof?", "eof"),
    method<size>("size", "length"),
    method<position>("pos", "tell"),
    method<set_position>("pos="),
    method<line_number>("lineno"),
    method<set_line_number>("lineno="),
    method<rewind>("rewind"),
    method<seek>("seek"),
    method<external_encoding>("external_encoding"),
    method<set_encoding>("set_encoding"),
    method<set_encoding_by_mark>("set_encoding_by_bom"),
    method<make_binary>("binmode"),
    method<write>("write"),
    method<truncate>("truncate"),
    method<read>("read"),
    method<pread>("pread"),
    method<getbyte>("getbyte"),
    method<getc>("getc"),
    method<ungetbyte>("ungetbyte"),
    method<ungetc>("ungetc"),
    method<gets>("gets"),
};

constexpr MethodDefinition functions[] = {method<create_stream_of_class>("new")};
constexpr MethodDefinition primitives[] = {method<line_reader>("string_io_line_reader"),
                                           method<next_line>("string_io_next_line")};

Module& include_hidden_module(Context& cx, Module& klass, Symbol name) {
  Module& module = define_module(cx, cx.builtin(Builtin::IO), name);
  cx.builtin(Builtin::IO).constants.get(name)->is_private = true;
  include_module(cx, klass, module);
  return module;
}

}  // namespace

void define_string_io(Context& cx) {
  Module& klass = define_class(cx, cx.builtin(Builtin::Object), "StringIO"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<StringIO>;
  include_module(cx, klass, cx.builtin(Builtin::Enumerable));
  // Where io/console puts `getch` and `getpass`, whichever is loaded first.
  include_hidden_module(cx, klass, "generic_readable"_sym);
  define_printing_methods(cx, include_hidden_module(cx, klass, "generic_writable"_sym));
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
