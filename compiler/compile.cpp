#include "compiler/compile.h"

#include "compiler/generator/generator.h"

namespace carmine {

std::string compile(SyntaxTree& tree, const CompileOptions& options) {
  Compilation compilation{tree, options};
  const bool is_eval = tree.scope->kind == Scope::Kind::Eval;
  Generator generator(compilation, nullptr, *tree.scope, is_eval ? ISeq::Kind::Eval : ISeq::Kind::Program, "<main>");
  const uint32_t program = generator.generate(tree.body, {0, static_cast<uint32_t>(tree.source.text().size())});
  return tree.valid() ? compilation.writer.finish(program, tree.traits.encoding_name) : std::string();
}

}  // namespace carmine
