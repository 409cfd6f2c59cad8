#include <gtest/gtest.h>

#include <random>

#include "frontend/regexp/syntax.h"
#include "frontend/regexp/unicode/properties.h"

namespace carmine::regexp {
namespace {

TEST(RegexpParser, ResolvesOptionsAndNames) {
  const Tree tree = parse(R"((a)(?<x>b)(?i)\k<x>)", Encoding::Utf8);
  ASSERT_EQ(tree.error, "");
  EXPECT_EQ(tree.group_count, 1);
  const Node& reference = tree.root.children.back();
  EXPECT_EQ(reference.kind, Kind::BackReference);
  EXPECT_EQ(reference.groups, std::vector{1});
  EXPECT_TRUE(reference.ignores_case);
}

TEST(RegexpParser, NoticesWhatTiesAPatternToAnEncoding) {
  EXPECT_EQ(parse(R"(\u0041)", Encoding::UsAscii).fixed_encoding, std::nullopt);
  EXPECT_EQ(parse(R"(\u00e9)", Encoding::UsAscii).fixed_encoding, Encoding::Utf8);
  EXPECT_EQ(parse(R"(\xe9)", Encoding::UsAscii).fixed_encoding, Encoding::Binary);
}

TEST(RegexpParser, LimitsEveryKindOfNesting) {
  for (const std::string& source : {std::string(99, '('), std::string(99, '['), "a" + std::string(99, '*')})
    EXPECT_EQ(parse(source, Encoding::Utf8, {.most_depth = 20}).error, "parse depth limit over") << source;
}

TEST(RegexpParser, AcceptsInAGroupWhatItAcceptsAlone) {
  constexpr std::string_view pieces[] = {"a", "(", ")", "[a", "]", "|", "*", "{2}", "\\d", "-", "(?:", "(?<=", "&&"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string source;
    for (size_t count = random() % 7; count > 0; --count) source += pieces[random() % std::size(pieces)];
    if (!parse(source, Encoding::Utf8).error.empty()) continue;
    ++accepted;
    EXPECT_EQ(parse("(?:" + source + ")", Encoding::Utf8).error, "") << source;
  }
  EXPECT_GT(accepted, 500);
}

TEST(UnicodeProperty, HoldsFromTheFirstCodeOfARunToItsLast) {
  const std::optional<Property> upper = Property::find("lu");
  ASSERT_TRUE(upper.has_value());
  EXPECT_TRUE(upper->contains('A') && upper->contains('Z'));
  EXPECT_FALSE(upper->contains('@') || upper->contains('['));
  EXPECT_FALSE(Property::find("nothing").has_value());
}

}  // namespace
}  // namespace carmine::regexp
