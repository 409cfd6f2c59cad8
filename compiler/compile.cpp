#include "compiler/compile.h"

#include "compiler/generator/generator.h"
#include "compiler/precompiled/format.h"

namespace carmine {
namespace {

std::string compile_body(SyntaxTree& tree, const CompileOptions& options, const DefNode* method) {
  Compilation compilation{tree, options};
  const ISeq::Kind kind = tree.scope->kind == Scope::Kind::Eval ? ISeq::Kind::Eval : ISeq::Kind::Program;
  const SourceRange range{0, static_cast<uint32_t>(tree.source.text().size())};
  const uint32_t program =
      method != nullptr ? Generator(compilation, nullptr, *method->scope, ISeq::Kind::Method, method->name)
                              .generate(method->body, range)
                        : Generator(compilation, nullptr, *tree.scope, kind, "<main>").generate(tree.body, range);
  if (compilation.writer.is_too_large()) tree.diagnostics.add(DiagnosticId::SourceTooLong, {});
  if (!tree.valid()) return {};
  return compilation.writer.finish(
      program, {.encoding = tree.encoding, .strings = compilation.strings, .methods_seen = tree.method_count});
}

}  // namespace

std::string compile(SyntaxTree& tree, const CompileOptions& options) { return compile_body(tree, options, nullptr); }

std::string compile_deferred(const UnitTraits& unit, const ISeq& method, uintptr_t stack_limit) {
  if (unit.is_precompiled) return decode_unit(method.deferred_body.text(), unit, stack_limit);
  SyntaxTree tree(method.deferred_body.text(),
                  {.first_line = method.position.line, .stack_limit = stack_limit, .encoding = unit.encoding});
  if (!tree.valid()) return {};
  return compile_body(
      tree, {.strings = unit.strings, .first_offset = method.position.range.begin, .stack_limit = stack_limit},
      &tree.body->as<StatementsNode>().statements[0]->as<DefNode>());
}

std::vector<LineWarning> warnings_of(const SyntaxTree& tree) {
  std::vector<LineWarning> warnings;
  for (const Diagnostic& warning : tree.diagnostics.warnings())
    warnings.push_back(
        {tree.source.line_at(warning.range.begin), warning.severity == Severity::Verbose, warning.message});
  return warnings;
}

}  // namespace carmine
