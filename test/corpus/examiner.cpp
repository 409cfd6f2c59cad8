// Answers for Carmine in compare.rb. For each request, "SIZE\n" and so many bytes of source, it writes "SIZE\n" and
// the verdict: `valid` and a line for each warning, `invalid` and the report, or `fault` and what is wrong with
// Carmine.
#include <iostream>

#include "test/support/consistency.h"

int main() {
  for (size_t size = 0; std::cin >> size && std::cin.ignore();) {
    std::string source(size, '\0');
    std::cin.read(source.data(), static_cast<std::streamsize>(size));
    const carmine::SyntaxTree tree(source);
    std::string verdict = tree.valid() ? "valid\n" : "invalid\n" + tree.diagnostics.report(tree.source, "source");
    if (tree.valid())
      for (const carmine::LineWarning& warning : warnings_of(tree))
        verdict.append(std::to_string(warning.line)).append(": ").append(warning.message).append("\n");
    if (const std::string fault = carmine::find_inconsistency(source); !fault.empty()) verdict = "fault\n" + fault;
    std::cout << verdict.size() << '\n' << verdict << std::flush;
  }
}
