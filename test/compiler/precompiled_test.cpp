#include <gtest/gtest.h>

#include "test/support/consistency.h"

namespace carmine {
namespace {

constexpr std::string_view source = "def a(b, c: 2)\n  d = case b when 1 then 'e' end\nend\nf { 1.5 }";

std::string precompiled(std::string_view text, const CompileOptions& options = {}) {
  SyntaxTree tree(text);
  return precompile(tree, options);
}

TEST(Precompiled, KeepsTheWarningsAndLeavesMethodsUndecoded) {
  const std::string bytes = precompiled(source);
  const Precompiled loaded = load_precompiled(bytes, source, {}).value_or(Precompiled{});
  ASSERT_EQ(loaded.warnings.size(), 1U);
  EXPECT_EQ(loaded.warnings[0].line, 2);
  EXPECT_EQ(loaded.warnings[0].message, "assigned but unused variable - d");
  EXPECT_TRUE(program_in(loaded.unit).child(0).is_deferred());
  EXPECT_EQ(find_inconsistency(source), "");
}

TEST(Precompiled, IsRefusedOnceAnyBitOrItsLengthHasChanged) {
  const std::string bytes = precompiled(source);
  EXPECT_FALSE(load_precompiled(bytes + '\0', source, {}));
  for (size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_FALSE(load_precompiled(bytes.substr(0, i), source, {})) << i;
    std::string damaged = bytes;
    damaged[i] = static_cast<char>(damaged[i] ^ 1 << i % 8);
    EXPECT_FALSE(load_precompiled(damaged, source, {})) << i;
  }
}

TEST(Precompiled, IsRefusedFromAnotherCompiler) {
  std::string bytes = precompiled(source);
  ++bytes[offsetof(PrecompiledHeader, compiler)];
  const uint64_t checksum = checksum_of_precompiled(bytes);
  std::memcpy(bytes.data(), &checksum, sizeof checksum);
  EXPECT_FALSE(load_precompiled(bytes, source, {}));
}

TEST(Precompiled, IsRefusedForAnotherSourceOrOptionsThatMatter) {
  constexpr CompileOptions frozen{.strings = LiteralStrings::Frozen};
  constexpr std::string_view decided = "# frozen_string_literal: false\n'a'";
  EXPECT_FALSE(load_precompiled(precompiled("1"), "2", {}));
  EXPECT_FALSE(load_precompiled(precompiled("'a'"), "'a'", frozen));
  EXPECT_TRUE(load_precompiled(precompiled("'a'", frozen), "'a'", frozen));
  EXPECT_TRUE(load_precompiled(precompiled(decided), decided, frozen));
}

}  // namespace
}  // namespace carmine
