#include <carmine/carmine.h>
#include <gtest/gtest.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

namespace carmine {
namespace {

ptrdiff_t count_entries(const char* folder) { return std::distance(std::filesystem::directory_iterator(folder), {}); }

TEST(Program, ReturnsTheExitStatus) {
  EXPECT_EQ(execute({.path = "test", .source = "exit 6 * 7"}), 42);
  EXPECT_EQ(execute({.path = "test", .source = "at_exit { exit 1 }; exit! 2"}), 2);
}

TEST(Engine, ReadsAndSetsConstantsAndGlobals) {
  Engine ruby;
  ruby.set_constant("Math::TAU", 6.25);
  ruby.set_global("$count", 2);
  ASSERT_TRUE(ruby.eval("$count *= Math::TAU; module Shop; NAME = 'corner'; end; local = 1"));
  EXPECT_EQ(*ruby.global<double>("$count"), 12.5);
  EXPECT_EQ(*ruby.constant<std::string>("Shop::NAME"), "corner");
  EXPECT_EQ(ruby.constant("Shop::Gone").error().message(), "uninitialized constant Shop::Gone");
  EXPECT_EQ(ruby.eval("local").error().class_name(), "NameError");
}

TEST(Engine, RunsACompiledScriptOften) {
  Engine ruby;
  const CompiledScript script =
      *ruby.compile("own = (own || 0) + 1; ($procs ||= []) << -> { own }; $procs.sum(&:call)");
  for (int run = 1; run <= 5; ++run) EXPECT_EQ(*script.run<int>(), run);
}

TEST(Engine, LoadsTheLibraryItsModulesAndGems) {
  Engine ruby;
  const auto result = ruby.eval<std::string>("require 'yaml'; require 'csv'; YAML.load('[') rescue [$!.class].to_csv");
  ASSERT_TRUE(result) << result.error().full_message();
  EXPECT_EQ(*result, "Psych::SyntaxError\n");
}

TEST(Engine, SharesNothingWithAnother) {
  Engine first;
  Engine second;
  EXPECT_EQ(*first.eval<int>("class Integer; def +(other) = 9; end; $mark = Mark = 1; 1 + 1"), 9);
  EXPECT_EQ(*second.eval<int>("$mark || defined?(Mark) ? 0 : 1 + 1"), 2);
}

TEST(Engine, CallsAnotherThatCallsBackFromFibers) {
  Engine first;
  Engine second;
  first.define("other", [&](int depth) { return *second.call<std::string>("down", depth); });
  second.define("other", [&](int depth) { return *first.call<std::string>("down", depth); });
  for (Engine* each : {&first, &second})
    ASSERT_TRUE(each->eval("def down(n) = n == 0 ? GC.start.to_s : Fiber.new { n.to_s + other(n - 1) }.resume + '.'"));
  EXPECT_EQ(*first.call<std::string>("down", 5), "54321.....");
}

TEST(Engine, MovesBetweenThreadsThatBlockSignalsAndEnd) {
  std::unique_ptr<Engine> ruby = std::async([] { return std::make_unique<Engine>(); }).get();
  ASSERT_TRUE(ruby->eval("$numbers = (1..).each; def deep = deep"));
  for (int turn = 1; turn <= 3; ++turn) {
    std::jthread([&] {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_BLOCK, &all, nullptr);
      EXPECT_EQ(*ruby->eval<int>("Thread.new { GC.start }.join; $numbers.next"), turn);
      EXPECT_EQ(ruby->eval("[[]].each { it << it }.then { Array.new(999_999).inject([]) { [_1] } }.hash; deep")
                    .error()
                    .class_name(),
                "SystemStackError");
    }).join();
    ruby->collect_garbage();
  }
}

TEST(Engine, EndsItsThreadsAndClosesItsFiles) {
  const std::string path = testing::TempDir() + "engine_" + std::to_string(getpid());
  const ptrdiff_t descriptors = count_entries("/proc/self/fd");
  {
    Engine ruby;
    ruby.set_constant("PATH", path);
    ASSERT_TRUE(ruby.eval(R"(
      $log = File.open(PATH, "w")
      $open = [IO.pipe, Dir.new("/"), File.open(PATH)]
      at_exit { $log << "exit " }
      threads = [Thread.new { begin; sleep; ensure; $log << "ensure"; end },
                 Thread.new { Thread.handle_interrupt(Object => :never) { loop { sleep } } }]
      Thread.pass until threads.all?(&:stop?)
      GC.disable)"));
  }
  EXPECT_EQ(count_entries("/proc/self/fd"), descriptors);
  std::string log;
  std::getline(std::ifstream(path), log);
  EXPECT_EQ(log, "exit ensure");
  std::filesystem::remove(path);
  EXPECT_TRUE(*Engine().eval<bool>("before = GC.count; GC.start; GC.count > before"));
}

TEST(Engine, LeavesNoMemoryBehind) {
  auto heap_after = [](int engines) {
    for (int i = 0; i < engines; ++i)
      EXPECT_TRUE(Engine().eval("$kept = Array.new(2000) { it.to_s }; $fiber = [1].each.tap(&:next)"));
    return *Engine().eval<size_t>("GC.start; GC.stat(:heap_live_slots)");
  };
  const size_t before = heap_after(20);
  EXPECT_LT(heap_after(300), 10 * before);
}

TEST(Engine, LeavesTheHostsSignalsAlone) {
  auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < SIGSYS; ++signal)
      if (struct sigaction action{}; signal != SIGPWR && signal != SIGXCPU && sigaction(signal, nullptr, &action) == 0)
        all.push_back(action.sa_handler);
    return all;
  };
  const auto before = handlers();
  {
    Engine ruby;
    ASSERT_TRUE(ruby.eval("Thread.new { sleep 0.001 }.join; system('true')"));
    EXPECT_EQ(handlers(), before);
    ASSERT_TRUE(ruby.eval("trap('USR1') {}"));
  }
  EXPECT_EQ(handlers(), before);
}

// The other engine's collections stop this one anywhere: in calls, in fiber switches, and while it waits.
TEST(Engine, RunsWhileAnotherCollectsConstantly) {
  std::atomic<int> collections = 0;
  const std::jthread collector([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++collections) ASSERT_TRUE(Engine().eval("GC.start; sleep 0.0005"));
  });
  Engine engine;
  const char* const source = R"ruby(
    def tree(depth, label:) = depth == 0 ? "leaf #{label}" : [tree(depth - 1, label:), "node #{depth}", yield_back { tree(depth - 1, label:) }]
    def yield_back(&block) = [block][0].call
    work = lambda do |id|
      fiber = Fiber.new { loop { Fiber.yield tree(6, label: id) } }
      expected = tree(6, label: id).inspect
      Array.new(30) { fiber.resume }.all? { |each| each.inspect == expected }
    end
    Array.new(3) { |id| Thread.new(id, &work) }.map(&:value).all? && work.call(-1)
  )ruby";
  do {
    ASSERT_TRUE(*engine.eval<bool>(source));
  } while (collections < 300);
}

}  // namespace
}  // namespace carmine
