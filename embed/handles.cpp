// Handles, and the conversions of plain values.
#include "core/string/encodings.h"
#include "embed/runtime.h"
#include "support/scope_exit.h"
#include "vm/binding.h"

namespace carmine {
namespace {

using detail::Word;

static_assert(detail::false_word == false_value.bits() && detail::nil_word == nil.bits() &&
              detail::true_word == true_value.bits() && detail::word_of_small_integer(-7) == Value::fixnum(-7).bits());

// The collector does not look into the host's memory, so each handle has a word in one of these.
struct Roots {
  Roots* previous;
  Word words[255];
};

void add_roots(Runtime& runtime) {
  join_heap();
  // Copying a handle must not unwind, whichever engine has reached its cap.
  const ScopeExit restore([outer = std::exchange(running_engine, nullptr)] { running_engine = outer; });
  Roots*& latest = runtime.cx.state<Roots*>();
  latest = &heap::make<Roots>(latest);
  for (Word& word : latest->words) word = reinterpret_cast<Word>(std::exchange(runtime.free_root, &word));
}

Array& array_of(Runtime& runtime, std::span<const Handle> elements) {
  Array& array = Array::with_capacity(runtime.cx, elements.size());
  for (const Handle& element : elements) array.push(runtime.cx, Value::from_bits(element.word()));
  return array;
}

void check_all(const Runtime& runtime, std::span<const Handle> handles) {
  for (const Handle& handle : handles) runtime.value_of(handle);
}

// Runs `body` on the handle's engine and value.
template <typename Body>
auto examine(const Handle& handle, Body body) {
  Runtime& runtime = Runtime::of(handle);
  decltype(body(runtime.cx, nil)) result{};
  runtime.enter([&] { result = body(runtime.cx, runtime.value_of(handle)); });
  return result;
}

__int128_t integer_within(const Handle& handle, __int128_t least, __int128_t most) {
  return examine(handle, [&](Context& cx, Value value) {
    const Value integer = to_integer(cx, value);
    const std::optional<__int128_t> number = integer_to_int128(integer);
    if (number && *number >= least && *number <= most) return *number;
    raise(cx, Builtin::RangeError, "integer ", integer_to_string(cx, integer), " is not between ",
          static_cast<int64_t>(least), " and ", static_cast<uint64_t>(most));
  });
}

std::vector<Handle> hold_all(Runtime& runtime, const Handle& array) {
  std::vector<Handle> handles;
  const std::span<const Value> values = runtime.value_of(array).as<Array>().elements();
  handles.reserve(values.size());
  for (const Value value : values) handles.push_back(runtime.hold(value));
  return handles;
}

}  // namespace

Engine& Handle::no_engine() const {
  throw_misuse(anchor_ == nullptr ? "the handle is empty" : "the handle's engine has been destroyed");
}

namespace detail {

Word* take_root(Anchor& anchor, Word word) {
  auto& runtime = static_cast<Runtime&>(anchor);
  if (runtime.engine == nullptr) return nullptr;
  if (runtime.free_root == nullptr) add_roots(runtime);
  Word* root = std::exchange(runtime.free_root, reinterpret_cast<Word*>(*runtime.free_root));
  *root = word;
  return root;
}

void release(Anchor& anchor, Word* root) noexcept {
  auto& runtime = static_cast<Runtime&>(anchor);
  if (root != nullptr && runtime.engine != nullptr)
    *root = reinterpret_cast<Word>(std::exchange(runtime.free_root, root));
  if (runtime.references == 0) delete &runtime;
}

Handle make_signed(Engine& engine, int64_t number) {
  Runtime& runtime = Runtime::of(engine);
  if (Value::fits_fixnum(number)) return runtime.hold(Value::fixnum(number));
  return runtime.allocate([&] { return make_wide_integer(runtime.cx, number); });
}

Handle make_unsigned(Engine& engine, uint64_t number) {
  Runtime& runtime = Runtime::of(engine);
  if (number <= INT64_MAX) return make_signed(engine, static_cast<int64_t>(number));
  return runtime.allocate([&] { return make_wide_integer(runtime.cx, number); });
}

Handle make_double(Engine& engine, double number) {
  Runtime& runtime = Runtime::of(engine);
  if (Value flonum; Value::to_flonum(number, flonum)) return runtime.hold(flonum);
  return runtime.allocate([&] { return box_float(runtime.cx, number); });
}

Handle make_text(Engine& engine, std::string_view text) {
  Runtime& runtime = Runtime::of(engine);
  return runtime.allocate([&] { return Value(String::create(runtime.cx, text)); });
}

Handle make_list(Engine& engine, std::span<const Handle> elements) {
  Runtime& runtime = Runtime::of(engine);
  check_all(runtime, elements);
  return runtime.allocate([&] { return Value(array_of(runtime, elements)); });
}

Handle make_table(Engine& engine, std::span<const Handle> keys_and_values) {
  Runtime& runtime = Runtime::of(engine);
  check_all(runtime, keys_and_values);
  return runtime.produce([&] {
    Hash& hash = Hash::create(runtime.cx, keys_and_values.size() / 2);
    for (size_t i = 0; i < keys_and_values.size(); i += 2)
      hash.set(runtime.cx, runtime.value_of(keys_and_values[i]), runtime.value_of(keys_and_values[i + 1]));
    return Value(hash);
  });
}

int64_t signed_of(const Handle& value, int64_t least, int64_t most) {
  return static_cast<int64_t>(integer_within(value, least, most));
}

uint64_t unsigned_of(const Handle& value, uint64_t most) {
  return static_cast<uint64_t>(integer_within(value, 0, most));
}

double double_of(const Handle& value) {
  if (const Value plain = Value::from_bits(value.word()); plain.is_flonum()) return plain.as_flonum();
  return examine(value, to_double);
}

std::string text_of(const Handle& value) {
  Runtime& runtime = Runtime::of(value);
  if (const auto* string = runtime.value_of(value).try_as<String>(); string && string->encoding() <= Encoding::UsAscii)
    return std::string(string->view());
  return examine(value, [](Context& cx, Value given) {
    String& string = given.is_symbol() ? stringify(cx, given) : to_str(cx, given);
    return std::string(
        (string.encoding() == Encoding::Binary ? string : try_transcode(cx, string, Encoding::Utf8)).view());
  });
}

std::vector<Handle> elements_of(const Handle& value, std::optional<size_t> size) {
  Runtime& runtime = Runtime::of(value);
  return hold_all(runtime, runtime.produce([&] {
    Array& array = to_ary(runtime.cx, runtime.value_of(value));
    if (size && array.size() != *size)
      raise(runtime.cx, Builtin::ArgumentError, "wrong array length (expected ", *size, ", was ", array.size(), ")");
    return Value(array);
  }));
}

std::vector<Handle> keys_and_values_of(const Handle& value) {
  Runtime& runtime = Runtime::of(value);
  return hold_all(runtime, runtime.produce([&] {
    Array& parts = Array::create(runtime.cx);
    to_hash(runtime.cx, runtime.value_of(value)).for_each([&](Value key, Value its_value) {
      parts.push(runtime.cx, key);
      parts.push(runtime.cx, its_value);
    });
    return Value(parts);
  }));
}

}  // namespace detail
}  // namespace carmine
