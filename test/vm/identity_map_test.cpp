#include "vm/memory/identity_map.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "vm/memory/heap.h"

namespace carmine {
namespace {

TEST(IdentityMap, AgreesWithAListUnderRandomChanges) {
  const heap::ThreadScope scope;
  IdentityMap<int64_t> map;
  std::vector<std::pair<int64_t, int64_t>> model;
  std::mt19937 random(2);
  for (int64_t step = 0; step < 20'000; ++step) {
    const auto key = static_cast<int64_t>(random() % 300);
    const auto known = std::ranges::find(model, key, &std::pair<int64_t, int64_t>::first);
    ASSERT_EQ(map.get(Value::fixnum(key), -1), known != model.end() ? known->second : -1);
    if (known == model.end()) {
      model.emplace_back(key, map[Value::fixnum(key)] = step);
    } else {
      ASSERT_TRUE(map.erase(Value::fixnum(key)));
      model.erase(known);
    }
  }
  std::vector<std::pair<int64_t, int64_t>> listed;
  for (const auto& [key, value] : map.pairs()) listed.emplace_back(key.as_fixnum(), value);
  EXPECT_EQ(listed, model);
}

}  // namespace
}  // namespace carmine
