// Removing from a string's ends, and padding them.
#include "core/string/editing/selectors.h"
#include "support/ascii.h"
#include "vm/globals.h"

namespace carmine {
namespace {

// The bytes that stay.
struct Kept {
  size_t start;
  size_t end;
};

// Makes the two methods of a function that says what stays, such as `strip` and `strip!`.
template <auto Function>
struct Trim;

template <typename... Parameters, Kept (*Function)(Context&, String&, Parameters...)>
struct Trim<Function> {
  static String& copy(Context& cx, String& self, Parameters... parameters) {
    const Kept kept = Function(cx, self, parameters...);
    return self.substring(cx, kept.start, kept.end - kept.start);
  }

  static String* in_place(Context& cx, String& self, Parameters... parameters) {
    check_frozen(cx, self);
    const Kept kept = Function(cx, self, parameters...);
    if (kept.end - kept.start == self.size()) return nullptr;
    self.keep_only(cx, kept.start, kept.end - kept.start);
    return &self;
  }
};

// Where the ASCII character `wanted` starts if it ends at `end`, and otherwise `end`.
size_t before(String& string, size_t end, char wanted) {
  const size_t unit = unit_length(string.encoding());
  if (end < unit) return end;
  if (unit == 1) return string.data()[end - 1] == wanted ? end - 1 : end;
  char bytes[longest_character];
  encode_character(string.encoding(), wanted, bytes);
  return end % unit == 0 && string.view().substr(end - unit, unit) == std::string_view(bytes, unit) ? end - unit : end;
}

size_t before_newline(String& string, size_t end) {
  const size_t start = before(string, end, '\n');
  return start == end ? end : before(string, start, '\r');
}

bool has_suffix(Context& cx, String& string, String& suffix) {
  common_encoding(cx, string, suffix);
  return suffix.is_valid() && string.view().ends_with(suffix.view()) &&
         is_character_boundary(string, string.size() - suffix.size());
}

// The size of the line ending that `chomp` would remove.
size_t chomped_size(Context& cx, String& string, String& separator) {
  size_t end = string.size();
  if (end == 0 || separator.size() > end) return 0;
  if (separator.empty()) {
    while (before_newline(string, end) < end) end = before_newline(string, end);
  } else if (before(separator, separator.size(), '\n') == 0) {
    end = before(string, before(string, end, '\n'), '\r');
  } else if (has_suffix(cx, string, separator)) {
    end -= separator.size();
  }
  return string.size() - end;
}

Kept chomp(Context& cx, String& self, std::optional<Value> argument) {
  const Value separator = argument ? *argument : get_global(cx, "$/"_sym);
  const size_t removed = separator.is_nil() ? 0 : chomped_size(cx, self, to_str(cx, separator));
  return {0, self.size() - removed};
}

Kept chop(Context& /*cx*/, String& self) {
  const size_t end = before_newline(self, self.size());
  return {0, end < self.size() || self.empty() ? end : previous_boundary(self.encoding(), self.view(), end)};
}

Kept delete_prefix(Context& cx, String& self, String& prefix) {
  return {starts_with_any(cx, self, {prefix}) ? prefix.size() : 0, self.size()};
}

Kept delete_suffix(Context& cx, String& self, String& suffix) {
  return {0, self.size() - (suffix.is_valid() && has_suffix(cx, self, suffix) ? suffix.size() : 0)};
}

template <bool Left, bool Right, typename Strips>
Kept strip_while(Context& cx, String& self, bool by_bytes, Strips strips) {
  Kept kept{0, self.size()};
  auto at = [&](size_t offset) {
    return by_bytes ? Character{static_cast<uint8_t>(self.data()[offset]), 1} : character_at(cx, self, offset);
  };
  while (Left && kept.start < kept.end && strips(at(kept.start).code)) kept.start += at(kept.start).length;
  if (Right && is_dummy(self.encoding()))
    raise(cx, Builtin::CompatibilityError, "incompatible encoding with this operation: ", name_of(self.encoding()));
  if (Right && !self.is_valid())
    raise(cx, Builtin::CompatibilityError, "invalid byte sequence in ", name_of(self.encoding()));
  while (Right && kept.end > kept.start) {
    const size_t last = by_bytes ? kept.end - 1 : previous_boundary(self.encoding(), self.view(), kept.end);
    if (!strips(at(last).code)) break;
    kept.end = last;
  }
  return kept;
}

template <bool Left, bool Right>
Kept strip(Context& cx, String& self, Arguments selectors) {
  if (selectors.empty()) {
    const bool by_bytes = has_single_byte_characters(self) || (self.encoding() == Encoding::Utf8 && self.is_valid());
    return strip_while<Left, Right>(cx, self, by_bytes,
                                    [](uint32_t code) { return code == 0 || ascii::is_space(static_cast<int>(code)); });
  }
  const Selection set(cx, self, selectors);
  return strip_while<Left, Right>(cx, self, set.works_on_bytes(self),
                                  [&](uint32_t code) { return set.contains(code); });
}

void append_padding(Context& cx, String& result, String& padding, size_t count) {
  if (count == 0) return;
  const size_t start = result.size();
  const size_t length = character_count(cx, padding);
  const size_t size = count / length * padding.size() + byte_offset_of(cx, padding, count % length);
  result.append_bytes(cx, padding.view().substr(0, size));
  while (result.size() - start < size)
    result.append_bytes(cx, result.view().substr(start, size - (result.size() - start)));
}

struct Margins {
  size_t total() const { return left + right; }

  size_t left;
  size_t right;
};

// `left_halves` halves of what is missing go to the left.
Margins margins_of(Context& cx, String& string, int64_t width, size_t left_halves) {
  const auto length = static_cast<int64_t>(character_count(cx, string));
  const size_t missing = std::max(width, length) - length;
  if (missing > String::max_size) raise(cx, Builtin::ArgumentError, "argument too big");
  return {missing * left_halves / 2, missing - missing * left_halves / 2};
}

String& pad_with_ascii(Context& cx, String& string, Margins margins, char filler) {
  const size_t size = string.size() + margins.total();
  String& result = String::with_capacity(cx, size, string.encoding());
  result.resize(cx, size);
  char* const bytes = result.mutable_data(cx);
  std::fill_n(bytes, margins.left, filler);
  copy_bytes(bytes + margins.left, string.view());
  std::fill_n(bytes + size - margins.right, margins.right, filler);
  result.set_code_range(joined(string.known_code_range(), CodeRange::Ascii));
  return result;
}

template <size_t LeftHalves>
String& justify(Context& cx, String& self, int64_t width, std::optional<Value> filler) {
  String* padding = filler ? &to_str(cx, *filler) : nullptr;
  if (is_ascii_compatible(self.encoding()) && (padding == nullptr || (padding->size() == 1 && padding->is_ascii())))
    return pad_with_ascii(cx, self, margins_of(cx, self, width, LeftHalves),
                          padding != nullptr ? *padding->data() : ' ');
  if (padding == nullptr) padding = &ascii_in(cx, " ", self.encoding());
  const Encoding encoding = common_encoding(cx, self, *padding);
  if (padding->empty()) raise(cx, Builtin::ArgumentError, "zero width padding");
  const Margins margins = margins_of(cx, self, width, LeftHalves);
  if (margins.total() == 0) return self.duplicate(cx);
  String& result = String::with_capacity(cx, self.size() + margins.total(), encoding);
  append_padding(cx, result, *padding, margins.left);
  result.append_bytes(cx, self.view());
  append_padding(cx, result, *padding, margins.right);
  return result;
}

constexpr MethodDefinition methods[] = {
    method<Trim<chomp>::copy>("chomp"),
    method<Trim<chomp>::in_place>("chomp!"),
    method<Trim<chop>::copy>("chop"),
    method<Trim<chop>::in_place>("chop!"),
    method<Trim<delete_prefix>::copy>("delete_prefix"),
    method<Trim<delete_prefix>::in_place>("delete_prefix!"),
    method<Trim<delete_suffix>::copy>("delete_suffix"),
    method<Trim<delete_suffix>::in_place>("delete_suffix!"),
    method<Trim<strip<true, true>>::copy>("strip"),
    method<Trim<strip<true, true>>::in_place>("strip!"),
    method<Trim<strip<true, false>>::copy>("lstrip"),
    method<Trim<strip<true, false>>::in_place>("lstrip!"),
    method<Trim<strip<false, true>>::copy>("rstrip"),
    method<Trim<strip<false, true>>::in_place>("rstrip!"),
    method<justify<0>>("ljust"),
    method<justify<1>>("center"),
    method<justify<2>>("rjust"),
};

}  // namespace

void define_string_trimming(Context& cx) { define_methods(cx, Builtin::String, methods); }

}  // namespace carmine
