#include "vm/value.h"

#include <gtest/gtest.h>

#include <random>

namespace carmine {
namespace {

TEST(Value, HoldsEveryFixnum) {
  for (int64_t number : {Value::fixnum_min, int64_t{-1}, int64_t{0}, Value::fixnum_max})
    EXPECT_EQ(Value::fixnum(number).as_fixnum(), number);
  EXPECT_FALSE(Value::fits_fixnum(Value::fixnum_max + 1));
  EXPECT_FALSE(Value::fits_fixnum(Value::fixnum_min - 1));
}

TEST(Value, GivesBackEveryDoubleThatItTakesAsAFlonum) {
  std::mt19937_64 random(1);
  int taken = 0;
  for (int i = 0; i < 100'000; ++i) {
    const uint64_t bits = i < 16 ? uint64_t{static_cast<unsigned>(i)} << 60 : random();
    Value value;
    if (!Value::to_flonum(std::bit_cast<double>(bits), value)) continue;
    ++taken;
    ASSERT_TRUE(value.is_flonum());
    ASSERT_EQ(std::bit_cast<uint64_t>(value.as_flonum()), bits);
  }
  EXPECT_GT(taken, 20'000);
}

TEST(Value, IsFalseOnlyAsNilOrFalse) {
  EXPECT_FALSE(nil.is_truthy());
  EXPECT_FALSE(false_value.is_truthy());
  EXPECT_TRUE(Value::fixnum(0).is_truthy());
}

TEST(Symbol, KnowsABuiltInNameAtCompileTime) { EXPECT_EQ("initialize"_sym.text(), "initialize"); }

}  // namespace
}  // namespace carmine
