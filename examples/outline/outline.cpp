// Usage: outline < FILE
//
// Lists the classes, modules and methods of a Ruby file, each with the comment on the line above it.
#include <carmine/frontend.h>

#include <iostream>
#include <iterator>
#include <map>

int main() {
  using namespace carmine;
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  const SyntaxTree tree(text);
  if (!tree.valid()) {
    std::cerr << tree.diagnostics.report(tree.source, "-");
    return 1;
  }

  std::map<int, Text> comments;
  for (const SourceRange comment : tree.comments)
    comments[tree.source.line_at(comment.begin)] = tree.source.text(comment);

  walk(tree.body, [&](Node& node) {
    auto show = [&](Text name) {
      const int line = tree.source.line_at(node.range.begin);
      std::cout << line << ": " << name_of(node.kind) << ' ' << name;
      if (comments.contains(line - 1)) std::cout << "  " << comments[line - 1];
      std::cout << '\n';
    };
    if (auto* klass = node_cast<ClassNode>(&node)) show(tree.source.text(klass->path->range));
    if (auto* module = node_cast<ModuleNode>(&node)) show(tree.source.text(module->path->range));
    if (auto* method = node_cast<DefNode>(&node)) show(method->name);
    return !node.is<DefNode>();  // What a method defines when it runs is no part of the outline.
  });
}
