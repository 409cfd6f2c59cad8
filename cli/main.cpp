#include <carmine/carmine.h>
int main(int count, char** arguments) {
  carmine::Program program{.path = arguments[1]};
  if (program.path == "-e") program.source = arguments[2];
  for (int i = program.source ? 3 : 2; i < count; ++i) program.arguments.emplace_back(arguments[i]);
  return carmine::Engine().run(program);
}
