#include "compiler/compile.h"

#include <gtest/gtest.h>

#include <random>

#include "compiler/iseq.h"
#include "frontend/parse.h"
#include "test/support/consistency.h"

namespace carmine {
namespace {

TEST(Compiler, GivesSlotsEntryPointsAndCatchTables) {
  SyntaxTree tree("def f(a, b = 1) = (g { a } rescue b)", {});
  const std::string bytes = compile(tree, {});
  EXPECT_EQ(disassemble(program_in(bytes).child(0)), R"(== method f (line 1, stack 2)
slots: 0:a 1:b
entry with 0 optional: 0000
entry with 1 optional: 0002
catch break 0002...0003 -> 0003 depth 0
catch rescue 0002...0003 -> 0004 depth 0
catch rescue-running 0004...0011 depth 0
0000 PushInteger 1
0001 SetLocal 1:b
0002 Call g/0 self child 0  ; line 1
0003 Return
0004 Pick 0
0005 Call rescues/1 self primitive
0006 JumpIf 0008
0007 Jump 0011
0008 GetLocal 1:b
0009 Slide 1
0010 Return
0011 Reraise
0012 Return

== block (line 1, stack 1)
0000 GetLocal 0:a up 1  ; line 1
0001 Return
)");
}

// Each `@` becomes another form.
std::string random_code(std::mt19937& random, int depth) {
  static constexpr std::string_view leaves[] = {"1",           "a",          "nil", "(b && return)", "(b && break)",
                                                "(b && next)", "(b && redo)"};
  static constexpr std::string_view forms[] = {
      "[@, *@]",
      "f(@, k: @)",
      "f(@) { |x| @ }",
      "(@ ? @ : @)",
      "(a.b[@] ||= @)",
      "(a&.b += @)",
      "(a, (b.c, *d) = @)",
      "(@; @)",
      "\"#{@}\"",
      "(while @ do @ end)",
      "begin; @; rescue X => e; @; else; @; ensure; @; end",
      "begin; @; rescue; retry if @; end",
      "(case @ when 1, 2 then @ else @ end)",
      "(case @; in [1, *] | nil then @; in {k:} if @ then @; end)",
      "defined?(a.f(@))",
      "(@ && @ || @)",
      "(for c, d in @ do @ end)",
      "(@ in [1] | 2 | {k: 3})",
      "(@ rescue @)",
  };
  if (depth == 0) return std::string(leaves[random() % std::size(leaves)]);
  std::string code;
  for (char c : forms[random() % std::size(forms)])
    code += c == '@' ? random_code(random, static_cast<int>(random() % depth)) : std::string(1, c);
  return code;
}

TEST(Compiler, KeepsTheStackBalancedOnEveryPath) {
  std::mt19937 random(4);
  for (int i = 0; i < 2000; ++i) {
    const std::string source = "def f(a, b) g { " + random_code(random, 5) + " } end";
    SyntaxTree tree(source, {});
    ASSERT_TRUE(tree.valid()) << tree.diagnostics.report(tree.source, "test");
    ASSERT_EQ(find_inconsistency(source), "") << source;
  }
}

}  // namespace
}  // namespace carmine
