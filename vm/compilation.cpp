#include "vm/compilation.h"

#include <algorithm>
#include <chrono>

#include "compiler/precompiled/format.h"
#include "frontend/parse.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/calls/dispatch.h"
#include "vm/coverage.h"
#include "vm/errors.h"
#include "vm/interpreter/tracing.h"
#include "vm/objects/fields.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

using Clock = std::chrono::steady_clock;

struct Summary {
  uint64_t bytes;
  uint64_t files;
  uint64_t precompiled_files;
  uint64_t evals;
  uint64_t methods_seen;
  uint64_t methods_compiled;
  Clock::duration parsing;
  Clock::duration compiling;
};

template <typename Work>
auto timed(Clock::duration& total, Work work) {
  const ScopeExit stop([&total, start = Clock::now()] { total += Clock::now() - start; });
  return work();
}

Scope::Kind scope_kind(const Code& code) {
  switch (code.iseq->kind) {
    case ISeq::Kind::Program: return Scope::Kind::Program;
    case ISeq::Kind::Class: return Scope::Kind::Class;
    case ISeq::Kind::Method: return code.parent != nullptr ? Scope::Kind::Eval : Scope::Kind::Method;
    case ISeq::Kind::Block: return Scope::Kind::Block;
    default: return Scope::Kind::Eval;
  }
}

std::vector<OuterScope> scopes_around(const Code* code) {
  std::vector<OuterScope> scopes;
  for (; code != nullptr; code = code->parent) {
    OuterScope& scope = scopes.emplace_back(OuterScope{scope_kind(*code), {}});
    for (uint32_t slot = 0; slot < code->local_count; ++slot) scope.variables.push_back(code->iseq->local_name(slot));
  }
  std::ranges::reverse(scopes);
  return scopes;
}

// A little of the stack's margin is the compiler's, so that endless recursion through `eval` is no syntax error.
uintptr_t compiler_stack_limit(Context& cx) {
  check_stack(cx);
  return cx.machine_stack_limit - (32 << 10);
}

[[noreturn]] void raise_syntax_error(Context& cx, const SyntaxTree& tree, String& path) {
  if (const Diagnostic& first = tree.diagnostics.errors().front(); first.id == DiagnosticId::UnknownEncoding)
    raise(cx, Builtin::ArgumentError, first.message);
  Object& error = make_error(cx, Builtin::SyntaxError, tree.diagnostics.report(tree.source, path.view()));
  force_field(cx, error, "path"_sym, path);
  raise(cx, error);
}

const CompiledUnit& keep(Context& cx, std::string_view bytes) {
  const CompiledUnit& unit =
      CompiledUnit::at(std::memcpy(heap::allocate_bytes(bytes.size()), bytes.data(), bytes.size()));
  cx.state<Summary>().methods_compiled += unit.traits.methods_compiled;
  return unit;
}

Unit& adopt(Context& cx, std::string_view bytes, String& path, const std::vector<LineWarning>& warnings) {
  for (const LineWarning& warning : warnings)
    if (!warning.is_verbose || cx.verbose.is_truthy()) warn_at(cx, path, warning.line, join_text(cx, warning.message));
  const CompiledUnit& compiled = keep(cx, bytes);
  cx.state<Summary>().methods_seen += compiled.traits.methods_seen;
  return heap::make<Unit>(&compiled, &path.frozen_copy(cx), nullptr, compiled.traits.encoding, false);
}

int last_line_of(const SyntaxTree& tree) {
  const uint32_t end = tree.data_offset.value_or(tree.source.text().size());
  return end > 0 ? tree.source.line_at(end - 1) : 0;
}

std::string milliseconds(Clock::duration time) {
  const auto tenths = std::chrono::duration_cast<std::chrono::microseconds>(time).count() / 100;
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " ms";
}

}  // namespace

CompiledSource compile_source(Context& cx, const SourceText& source, const Code* outer) {
  if (!is_ascii_compatible(source.encoding)) raise(cx, Builtin::ArgumentError, "ASCII incompatible encoding");
  const uintptr_t stack_limit = compiler_stack_limit(cx);
  auto& summary = cx.state<Summary>();
  summary.bytes += source.text.size();
  if (!source.text.empty()) ++(outer != nullptr ? summary.evals : summary.files);
  SyntaxTree tree = timed(summary.parsing, [&] {
    return SyntaxTree(source.text, {.first_line = source.first_line,
                                    .outer_scopes = scopes_around(outer),
                                    .stack_limit = stack_limit,
                                    .is_one_liner = source.path.view() == "-e",
                                    .encoding = source.encoding,
                                    .line_loop = source.line_loop});
  });
  std::optional<CoveragePlan> plan =
      source.is_file || outer != nullptr ? plan_coverage(cx, outer != nullptr) : std::nullopt;
  const CompileOptions options{.strings = literal_strings(cx.frozen_string_literals),
                               .defers_methods = !plan,
                               .stack_limit = stack_limit,
                               .coverage = plan ? &*plan : nullptr};
  const std::string bytes =
      tree.valid() ? timed(summary.compiling, [&] { return compile(tree, options); }) : std::string();
  if (!tree.valid()) raise_syntax_error(cx, tree, source.path);
  CoveredSource* covered =
      plan ? &add_covered_source(cx, *plan, source.path, outer != nullptr, last_line_of(tree)) : nullptr;
  Unit& unit = adopt(cx, bytes, source.path, warnings_of(tree));
  if (covered != nullptr) covered->unit = &unit;
  if (cx.tracing != nullptr)
    trace_event(cx, TraceKind::ScriptCompiled,
                outer != nullptr ? Value(String::create(cx, source.text, source.encoding)) : nil, &unit);
  return {unit, tree.data_offset};
}

Unit* load_precompiled_source(Context& cx, const SourceText& source, std::string_view precompiled) {
  if (plan_coverage(cx, false)) return nullptr;
  const CompileOptions options{.strings = literal_strings(cx.frozen_string_literals),
                               .stack_limit = compiler_stack_limit(cx)};
  auto& summary = cx.state<Summary>();
  const std::optional<Precompiled> loaded =
      timed(summary.compiling, [&] { return load_precompiled(precompiled, source.text, options); });
  if (!loaded) return nullptr;
  ++summary.precompiled_files;
  Unit& unit = adopt(cx, loaded->unit, source.path, loaded->warnings);
  if (cx.tracing != nullptr) trace_event(cx, TraceKind::ScriptCompiled, nil, &unit);
  return &unit;
}

void complete_method(Context& cx, Code& code) {
  Unit& unit = *code.unit;
  const UnitTraits& traits = unit.compiled->traits;
  if (unit.completed_methods == nullptr)
    unit.completed_methods = heap::allocate_array<const CompiledUnit*>(traits.bodies_deferred);
  const CompiledUnit*& method = unit.completed_methods[code.iseq->deferred_index];
  if (method == nullptr) {
    const uintptr_t stack_limit = compiler_stack_limit(cx);
    const std::string bytes =
        timed(cx.state<Summary>().compiling, [&] { return compile_deferred(traits, *code.iseq, stack_limit); });
    if (bytes.empty()) raise_stack_overflow(cx);
    method = &keep(cx, bytes);
  }
  code.iseq = &method->program[0];
  code.local_count = code.iseq->locals.size();
}

std::string summarize_compilation(Context& cx) {
  const auto& summary = cx.state<Summary>();
  using std::to_string;
  return "parsed:      " + to_string(summary.bytes) + " bytes, " + to_string(summary.files) + " files, " +
         to_string(summary.evals) + " evals\n" + "precompiled: " + to_string(summary.precompiled_files) + " files\n" +
         "parsing:     " + milliseconds(summary.parsing) + "\n" + "compiling:   " + milliseconds(summary.compiling) +
         "\n" + "methods:     " + to_string(summary.methods_compiled) + " compiled of " +
         to_string(summary.methods_seen) + "\n";
}

}  // namespace carmine
