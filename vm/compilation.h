#pragma once

#include "frontend/line_loop.h"
#include "vm/calls/frame.h"

// From source to a Unit that an engine can run.
namespace carmine {

struct SourceText {
  std::string_view text;
  Encoding encoding;  // Unless a magic comment names another.
  String& path;
  int first_line = 1;
  std::optional<LineLoop> line_loop = {};
  bool is_file = false;
};

struct CompiledSource {
  Unit& unit;
  std::optional<uint32_t> data_offset;  // Just after `__END__`.
};

// Raises SyntaxError. For `eval`, `outer` is the code whose variables it sees.
CompiledSource compile_source(Context& cx, const SourceText& source, const Code* outer = nullptr);

// Null unless `precompiled` is whole, and was made from this source with the engine's options.
Unit* load_precompiled_source(Context& cx, const SourceText& source, std::string_view precompiled);

// Gives a deferred method or block its body.
void complete_method(Context& cx, Code& code);

// What the engine has parsed and compiled so far, for a person to read.
std::string summarize_compilation(Context& cx);

}  // namespace carmine
