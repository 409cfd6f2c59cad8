// `split`, `partition` and `rpartition`.
#include "core/regexp/search.h"
#include "core/string/characters.h"
#include "support/ascii.h"
#include "vm/binding.h"
#include "vm/globals.h"

namespace carmine {
namespace {

class Splitter {
 public:
  Splitter(Context& cx, String& subject, int64_t limit)
      : cx_(cx), subject_(subject), fields_(Array::create(cx)), limit_(limit) {}

  void split_on_whitespace() {
    start_ = skip_while(0, true);
    while (has_room()) {
      const size_t end = skip_while(start_, false);
      if (end == subject_.size()) return;
      cut(end, skip_while(end, true));
    }
  }

  void split_on_string(String& separator) {
    for (size_t offset = 0; has_room() && (offset = find_substring(subject_, separator, start_)) != not_found;)
      cut(offset, offset + separator.size());
  }

  void split_into_characters() {
    while (has_room() && start_ < subject_.size()) {
      const size_t end = start_ + character_length_at(subject_, start_);
      cut(end, end);
    }
  }

  // An empty match where a field starts does not end that field.
  void split_on_regexp(Regexp& separator) {
    Search search(cx_, separator, subject_);
    while (has_room() && start_ < subject_.size() && search.find(start_)) {
      const bool is_idle = static_cast<size_t>(search.whole().end) == start_;
      if (is_idle && !search.find(start_ + character_length_at(subject_, start_))) return;
      cut(std::max<size_t>(search.whole().begin, start_), search.whole().end);
      for (size_t i = 1; i < search.groups().size(); ++i)
        if (search.groups()[i].matched()) fields_.push(cx_, search.group(i));
    }
  }

  Array& finish() {
    if (!subject_.empty()) cut(subject_.size(), subject_.size());
    size_t size = fields_.size();
    while (limit_ == 0 && size > 0 && fields_[size - 1].as<String>().empty()) --size;
    fields_.resize(cx_, size);
    return fields_;
  }

 private:
  bool has_room() const { return limit_ <= 0 || cuts_ + 1 < limit_; }

  void cut(size_t end, size_t next_start) {
    fields_.push(cx_, subject_.substring(cx_, start_, end - start_));
    start_ = next_start;
    ++cuts_;
  }

  size_t skip_while(size_t offset, bool blank) {
    const std::string_view text = subject_.view();
    if (unit_length(subject_.encoding()) == 1) {
      while (offset < text.size() && ascii::is_space(text[offset]) == blank) ++offset;
      return offset;
    }
    while (offset < text.size() && ascii::is_space(static_cast<int>(character_at(cx_, subject_, offset).code)) == blank)
      offset += character_length_at(subject_, offset);
    return offset;
  }

  Context& cx_;
  String& subject_;
  Array& fields_;
  int64_t limit_;
  int64_t cuts_ = 0;
  size_t start_ = 0;
};

// Nil for whitespace.
Value default_separator(Context& cx) {
  const Value separator = get_global(cx, "$;"_sym);
  if (!separator.is_nil()) warn_deprecated(cx, join_text(cx, "$; is set to non-nil value"));
  return separator;
}

bool is_one_space(Context& cx, String& text) {
  return text.size() == unit_length(text.encoding()) && character_at(cx, text, 0).code == ' ';
}

Array& split(Context& cx, Value /*self*/, String& subject, Value pattern, int64_t limit) {
  if (limit != static_cast<int>(limit))
    raise(cx, Builtin::RangeError, "integer ", limit, " too big to convert to 'int'");
  Splitter splitter(cx, subject, limit);
  if (limit == 1) return splitter.finish();
  const Value separator = pattern.is_nil() ? default_separator(cx) : to_pattern(cx, pattern);
  if (!subject.is_valid()) raise_invalid_bytes(cx, subject.encoding());
  auto* text = separator.try_as<String>();
  if (text != nullptr && !text->is_valid()) raise_invalid_bytes(cx, text->encoding());
  if (text != nullptr) common_encoding(cx, subject, *text);
  if (separator.is<Regexp>()) {
    splitter.split_on_regexp(separator.as<Regexp>());
  } else if (text == nullptr || is_one_space(cx, *text)) {
    splitter.split_on_whitespace();
  } else if (text->empty()) {
    splitter.split_into_characters();
  } else {
    splitter.split_on_string(*text);
  }
  return splitter.finish();
}

template <bool FromEnd>
Array& partition(Context& cx, String& self, Value argument) {
  String* text = argument.is<Regexp>() ? nullptr : try_to_str(cx, argument);
  if (text == nullptr && !argument.is<Regexp>())
    raise(cx, Builtin::TypeError, "type mismatch: ", real_class_of(cx, argument), " given");
  Search search(cx, text != nullptr ? *text : argument, self);
  const bool found =
      (text == nullptr || text->is_valid()) && (FromEnd ? search.find_backward(self.size()) : search.find(0));
  if (text == nullptr) search.publish();
  const int64_t edge = FromEnd ? 0 : static_cast<int64_t>(self.size());
  const GroupSpan middle = found ? search.whole() : GroupSpan{edge, edge};
  return Array::of(cx, {self.substring(cx, 0, middle.begin),
                        found && text != nullptr ? text->duplicate(cx) : text_of(cx, self, middle),
                        self.substring(cx, middle.end, self.size() - middle.end)});
}

Value assign_default_separator(Context& cx, Symbol name, Value value) {
  if (value.is_nil()) return nil;
  const Value separator = value.is<Regexp>() ? value : Value::or_nil(try_to_str(cx, value));
  if (separator.is_nil()) raise(cx, Builtin::TypeError, "value of ", name, " must be String or Regexp");
  warn_deprecated(cx, join_text(cx, "non-nil '", name, "' is deprecated"));
  return separator;
}

constexpr MethodDefinition methods[] = {method<partition<false>>("partition"), method<partition<true>>("rpartition")};
constexpr MethodDefinition primitives[] = {method<split>("regexp_split")};

}  // namespace

void define_splitting(Context& cx) {
  define_methods(cx, Builtin::String, methods);
  define_primitives(cx, primitives);
  define_global(cx, "$;"_sym, nil, assign_default_separator);
  alias_global(cx, "$-F"_sym, "$;"_sym);
}

}  // namespace carmine
