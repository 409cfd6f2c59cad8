#pragma once

#include "vm/binding.h"

namespace carmine::json {

struct GeneratorOptions {
  // Null for none.
  String* indent = nullptr;
  String* space = nullptr;
  String* space_before = nullptr;
  String* object_newline = nullptr;
  String* array_newline = nullptr;
  Value as_json = false_value;
  int64_t max_nesting = 100;  // 0 for no limit.
  int64_t depth = 0;
  int64_t buffer_initial_length = 1024;  // Only kept: the buffer sizes itself.
  std::optional<bool> allows_duplicate_key;
  bool allows_nan = false;
  bool is_ascii_only = false;
  bool is_script_safe = false;
  bool is_strict = false;
};

struct State : NativeObject<State> {
  static constexpr std::string_view type_name = "JSON/Generator/State";

  GeneratorOptions options;
};

// `state` is what `to_json` methods are given; if it is null, one is made for them. With `is_itself`, `value` is
// written as the core type that it is, although its class may have another `to_json`.
String& generate(Context& cx, Value value, const GeneratorOptions& options, State* state, bool is_itself = false);
State& create_state(Context& cx, const GeneratorOptions& options);

}  // namespace carmine::json
