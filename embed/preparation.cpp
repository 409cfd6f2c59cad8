#include "embed/preparation.h"

#include <algorithm>
#include <cstdio>

#include "core/exception/exception.h"
#include "core/io/file/file.h"
#include "core/loading/gems.h"
#include "core/loading/loading.h"
#include "core/process/process.h"
#include "core/regexp/regexp.h"
#include "core/string/encodings.h"
#include "support/ascii.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/debugging.h"
#include "vm/globals.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

Value top_constant(Context& cx, Symbol name) { return get_constant(cx, cx.builtin(Builtin::Object), name); }

Value set_name(Context& cx, Symbol /*variable*/, Value name) {
  String& text = to_str(cx, name).frozen_copy(cx);
  c_string(cx, text);
  return text;
}

Value set_name_and_title(Context& cx, Symbol variable, Value name) {
  const Value text = set_name(cx, variable, name);
  set_process_title(cx, text.as<String>());
  return text;
}

void name_program(Context& cx, const Program& program) {
  String& name = String::create(cx, program.path).frozen_copy(cx);
  define_global(cx, "$0"_sym, name, program.owns_process ? set_name_and_title : set_name);
  alias_global(cx, "$PROGRAM_NAME"_sym, "$0"_sym);
  set_field(cx, top_constant(cx, "Process"_sym), "argv0"_sym, name);
}

void set_encodings(Context& cx, const Program& program) {
  if (!program.external_encoding.empty()) set_default_external(cx, encoding_option(cx, program.external_encoding));
  if (program.internal_encoding.empty()) return;
  set_default_internal(cx, encoding_option(cx, program.internal_encoding));
  for (const Symbol stream : {"STDIN"_sym, "STDOUT"_sym, "STDERR"_sym})
    call(cx, top_constant(cx, stream), "set_encoding"_sym, {nil});
}

// `-long-name=value` sets `$long_name`.
void set_switch(Context& cx, std::string_view word) {
  const size_t equals = word.find('=');
  std::string name(word.substr(0, equals));
  if (!std::ranges::all_of(name, [](char c) { return c == '-' || ascii::continues_name(c); }))
    raise(cx, Builtin::NameError, "invalid name for global variable - ", name);
  name[0] = '$';
  std::ranges::replace(name, '-', '_');
  const Value value = equals == std::string_view::npos
                          ? true_value
                          : Value(external_string(cx, word.substr(equals + 1), default_external(cx)));
  global_named(cx, intern(cx, name)).set(cx, value);
}

void pass_arguments(Context& cx, const Program& program) {
  auto& arguments = top_constant(cx, "ARGV"_sym).as<Array>();
  bool takes_switches = program.takes_switches;
  for (const std::string& word : program.arguments) {
    takes_switches &= word.size() > 1 && word[0] == '-';
    if (!takes_switches) {
      arguments.push(cx, external_string(cx, word, default_external(cx)).frozen_copy(cx));
    } else if (word == "--") {
      takes_switches = false;
    } else {
      set_switch(cx, word);
    }
  }
}

// Passes by the variable's setter, which would warn that it is deprecated.
void preset_global(Context& cx, Symbol name, Value value) { global_named(cx, name).variable->value = value; }

void preset_separator(Context& cx, Symbol name, const std::optional<std::string>& bytes) {
  const Encoding encoding = bytes == "\n" ? Encoding::UsAscii : Encoding::Binary;
  preset_global(cx, name, bytes ? Value(deduplicate(cx, String::create(cx, *bytes, encoding))) : nil);
}

void prepare_lines(Context& cx, const Program& program) {
  define_global(cx, "$-a"_sym, Value::boolean(program.splits_lines), read_only);
  define_global(cx, "$-l"_sym, Value::boolean(program.chomps_lines), read_only);
  define_global(cx, "$-p"_sym, Value::boolean(program.prints_lines), read_only);
  preset_separator(cx, "$/"_sym, program.record_separator);
  preset_separator(cx, "$\\"_sym, program.output_separator);
  if (!program.field_separator.empty())
    preset_global(cx, "$;"_sym, Regexp::create(cx, String::create(cx, program.field_separator)));
  if (program.backup_suffix) global_named(cx, "$-i"_sym).set(cx, String::create(cx, *program.backup_suffix));
  if (program.loops_over_lines) load_extension(cx, {.folder = "stdlib/line_loop/"});
}

void set_warnings(Context& cx, const Program& program) {
  cx.verbose = program.warning_level == 0 ? nil : Value::boolean(program.warning_level > 1);
  warning_switch(cx, "deprecated"_sym) = program.warning_level > 1;
  for (const auto& [name, is_on] : program.warning_categories) {
    if (const Symbol category = intern(cx, name); std::ranges::count(warning_categories, category) > 0) {
      warning_switch(cx, category) = is_on;
    } else {
      std::fprintf(stderr, "carmine: warning: unknown warning category: '%s'\n", name.c_str());
    }
  }
  preset_global(cx, "$DEBUG"_sym, Value::boolean(program.debugs));
  notes_literal_origins(cx) = program.debugs || program.notes_literal_origins;
  use_source_excerpts(cx, program.uses_gems && program.highlights_errors);
  if (program.backtrace_limit) backtrace_limit(cx) = *program.backtrace_limit;
}

void fill_load_path(Context& cx, const Program& program) {
  auto& load_path = get_global(cx, "$LOAD_PATH"_sym).as<Array>();
  for (const std::string& folder : program.load_path) load_path.push(cx, expand_path(cx, String::create(cx, folder)));
  for (const std::string& folder : program.library_path) load_path.push(cx, String::create(cx, folder));
  if (program.installation.empty()) return;
  set_installation(cx, program.installation);
  if (program.uses_gems) offer_gems(cx, program.suggests_names);
}

}  // namespace

Encoding encoding_option(Context& cx, std::string_view name) {
  const std::optional<Encoding> encoding = find_encoding(cx, name);
  if (!encoding) raise(cx, Builtin::RuntimeError, "unknown encoding name - ", name);
  return *encoding;
}

void prepare_for(Context& cx, const Program& program) {
  cx.frozen_string_literals = program.frozen_string_literals;
  name_program(cx, program);
  set_warnings(cx, program);
  set_encodings(cx, program);
  pass_arguments(cx, program);
  prepare_lines(cx, program);
  fill_load_path(cx, program);
}

}  // namespace carmine
