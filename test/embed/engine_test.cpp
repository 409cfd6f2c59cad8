#include <carmine/carmine.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace carmine {
namespace {

int run(Engine& engine, const char* source) { return engine.run({.path = "test", .source = source}); }

TEST(Engine, ReturnsTheExitStatus) {
  Engine engine;
  EXPECT_EQ(run(engine, "exit 6 * 7"), 42);
}

TEST(Engine, SharesNothingWithAnother) {
  Engine first;
  Engine second;
  EXPECT_EQ(run(first, "class Integer; def +(other) = 9; end; $mark = Mark = 1; exit 1 + 1"), 9);
  EXPECT_EQ(run(second, "exit $mark || defined?(Mark) ? 0 : 1 + 1"), 2);
}

// The other engine's collections stop this one anywhere: in calls, in fiber switches, and while it waits.
TEST(Engine, RunsWhileAnotherCollectsConstantly) {
  Engine engine;
  Engine::allow_other_threads();
  std::atomic<int> collections = 0;
  const std::jthread collector([&](const std::stop_token& stop) {
    Engine other;
    for (; !stop.stop_requested(); ++collections) run(other, "GC.start; sleep 0.0005");
  });
  const char* const source = R"ruby(
    def tree(depth, label:) = depth == 0 ? "leaf #{label}" : [tree(depth - 1, label:), "node #{depth}", yield_back { tree(depth - 1, label:) }]
    def yield_back(&block) = [block][0].call
    work = lambda do |id|
      fiber = Fiber.new { loop { Fiber.yield tree(6, label: id) } }
      expected = tree(6, label: id).inspect
      Array.new(30) { fiber.resume }.all? { |each| each.inspect == expected }
    end
    exit Array.new(3) { |id| Thread.new(id, &work) }.map(&:value).all? && work.call(-1)
  )ruby";
  do {
    ASSERT_EQ(run(engine, source), 0);
  } while (collections < 300);
}

}  // namespace
}  // namespace carmine
