#include <carmine/program.h>

#include <cstdio>

#include "core/loading/loading.h"
#include "core/process/process.h"
#include "core/process/signals.h"
#include "core/string/encodings.h"
#include "embed/lifetime.h"
#include "embed/main_source.h"
#include "embed/preparation.h"
#include "support/ascii.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/concurrency/visit.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

// Code from -e or standard input was typed in the locale's encoding, but the C locale does not get to refuse UTF-8.
Encoding source_encoding(Context& cx, const Program& program, std::string_view text) {
  if (!program.source_encoding.empty()) return encoding_option(cx, program.source_encoding);
  if (program.path != "-e" && program.path != "-") return Encoding::Utf8;
  const Encoding locale = locale_encoding(cx);
  return locale == Encoding::UsAscii && !ascii::is_ascii(text) ? Encoding::Utf8 : locale;
}

// A pipe cannot be read twice, so its stream is handed back what followed `__END__`.
Value open_data(Context& cx, String& path, std::string_view text, size_t offset) {
  Module& files = cx.builtin(Builtin::File);
  const bool is_input = path.view() == "-";
  const bool can_reread = !is_input && call(cx, files, "file?"_sym, {path}).is_truthy();
  const Value data = is_input ? get_constant(cx, cx.builtin(Builtin::Object), "STDIN"_sym)
                              : call(cx, files, "new"_sym, {can_reread ? path : String::ascii(cx, "/dev/null")});
  can_reread ? call(cx, data, "seek"_sym, {Value::fixnum(static_cast<int64_t>(offset))})
             : call(cx, data, "ungetbyte"_sym, {String::create(cx, text.substr(offset))});
  return data;
}

Unit& compile_main(Context& cx, const Program& program, const Script& script) {
  String& path = String::create(cx, program.path);
  const std::string_view text = std::string_view(script.text).substr(script.start);
  const auto [unit, data_offset] = compile_source(
      cx, {text, source_encoding(cx, program, text), path, script.first_line, line_loop_of(program), !program.source});
  if (program.source) return unit;
  if (program.path != "-") unit.real_path = real_path_of(cx, path);
  if (!data_offset) return unit;
  const Value data = open_data(cx, path, script.text, script.start + *data_offset);
  call(cx, data, "set_encoding"_sym, {encoding_object(cx, unit.encoding)});
  set_constant(cx, cx.builtin(Builtin::Object), "DATA"_sym, data);
  return unit;
}

void run_main(Context& cx, const Program& program) {
  if (program.owns_process) install_default_signal_handlers(cx);
  prepare_for(cx, program);
  const Script script = program.source   ? Script{*program.source}
                        : program.script ? *program.script
                                         : Script{read_source(cx, String::create(cx, program.path))};
  for (const std::string& feature : program.required_features)
    call(cx, cx.main_object, "require"_sym, {String::create(cx, feature)});
  cx.main_unit = &compile_main(cx, program, script);
  run_program(cx, *cx.main_unit);
}

}  // namespace

int execute(const Program& program) {
  join_heap(program.owns_process);
  const Lifetime lifetime(program.owns_process, false);
  Context& cx = lifetime.cx;
  const Visit visit(cx);
  const Value error = finishes(cx, [&] { run_main(cx, program); }) ? nil : cx.fiber->unwind.value;
  const int status = cx.stop_reason == StopReason::Exit ? cx.stop_status : finish_program(cx, error);
  if (program.prints_parser_summary) std::fputs(summarize_compilation(cx).c_str(), stderr);
  return status;
}

}  // namespace carmine
