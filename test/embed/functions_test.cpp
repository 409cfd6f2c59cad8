#include <carmine/carmine.h>
#include <gtest/gtest.h>

#include <map>
#include <numeric>

namespace carmine {
namespace {

// Calls its function when it is destroyed.
std::shared_ptr<void> on_exit(const std::function<void()>& action) {
  return {nullptr, [action](void* /*unused*/) { action(); }};
}

TEST(Calls, PassKeywordsAndBlocks) {
  Engine ruby;
  ASSERT_TRUE(ruby.eval("def seen(*rest, **keywords) = [rest, keywords, block_given? && yield(1, 2)].inspect"));
  EXPECT_EQ(*ruby.call<std::string>("seen", 1, keyword<"unit">("kg"), block([](int first) { return first + 9; })),
            R"([[1], {unit: "kg"}, 10])");
  EXPECT_EQ(*ruby.call<std::string>(ruby.symbol("seen"), 1, 2, 3, 4, 5, 6, 7, 8),
            "[[1, 2, 3, 4, 5, 6, 7, 8], {}, false]");
  EXPECT_EQ(*ruby.call<std::string>("seen", block(ruby.symbol("+"))), "[[], {}, 3]");
  const Handle table = ruby.value(std::map<int, int>{{1, 2}, {3, 4}});
  EXPECT_EQ(*table.call<int>("sum", block([](int key, int value) { return key * value; })), 14);
}

TEST(Functions, TakeEveryKindOfParameter) {
  Engine ruby;
  ruby.define("all", [](int first, std::optional<int> second, const Rest<int>& rest, Keyword<"by", int> by,
                        Keyword<"plus", std::optional<int>> plus, const Yield<int(int)>& yield) {
    const int total = std::accumulate(rest.begin(), rest.end(), first + second.value_or(100)) * *by + plus->value_or(0);
    return yield ? yield(total) : total;
  });
  EXPECT_EQ(*ruby.eval<int>("all(1, by: 2)"), 202);
  EXPECT_EQ(*ruby.eval<int>("all(1, 2, 3, 4, plus: 5, by: 2) { -it }"), -25);
  EXPECT_EQ(ruby.eval("all(by: 1)").error().message(), "wrong number of arguments (given 0, expected 1+)");
  EXPECT_EQ(ruby.eval("all(1)").error().message(), "missing keyword: :by");
  EXPECT_EQ(ruby.eval("all(1, by: 1, 'to' => 2)").error().message(), "unknown keyword: \"to\"");
  EXPECT_EQ(ruby.eval("all(:one, by: 1)").error().class_name(), "TypeError");
}

TEST(Functions, AreOrdinaryMethods) {
  Engine ruby;
  const Handle tools = ruby.define_module("Tools");
  ruby.define(tools, "size_of", [](std::string_view text) { return text.size(); });
  ruby.define(tools, "to_s", [] { return "the tools"; });
  ruby.define("counter", [count = 0]() mutable { return ++count; });
  const char* const source = R"(
    alias again counter
    [counter, again, send(:counter), method(:counter).call, %w[a bc].map(&Tools.method(:size_of)), "#{Tools}",
     Tools.method(:size_of).arity, Tools.method(:size_of) == Tools.method(:to_s), 1.respond_to?(:counter)].inspect)";
  EXPECT_EQ(*ruby.eval<std::string>(source), R"([1, 2, 3, 4, [1, 2], "the tools", 1, false, false])");
}

TEST(Errors, ReachTheHostWhole) {
  Engine ruby;
  const Error error = ruby.eval("def fail_it = raise(KeyError.new('no', key: 7))\n\nfail_it", "rules.rb").error();
  EXPECT_EQ(error.class_name(), "KeyError");
  EXPECT_EQ(error.backtrace(),
            (std::vector<std::string>{"rules.rb:1:in 'Object#fail_it'", "rules.rb:3:in '<top (required)>'"}));
  EXPECT_EQ(error.full_message(),
            "rules.rb:1:in 'Object#fail_it': no (KeyError)\n\tfrom rules.rb:3:in '<top (required)>'\n");
  EXPECT_EQ(*ruby.exception_of(error).call<int>("key"), 7);
  EXPECT_EQ(ruby.compile("def").error().class_name(), "SyntaxError");
  EXPECT_EQ(ruby.eval("class Odd < Exception; def message = raise; end; raise Odd").error().class_name(), "Odd");
}

TEST(Errors, OfTheHostRaiseInRuby) {
  Engine ruby;
  ruby.define("fail_with", [](int which) {
    if (which == 0) throw std::invalid_argument("bad");
    if (which == 1) throw std::out_of_range("far");
    if (which == 2) throw Error("Errno::ENOENT", "gone");
    throw which;
  });
  EXPECT_EQ(*ruby.eval<std::string>("Array.new(4) { |i| fail_with(i) rescue $!.inspect }.join"),
            "#<ArgumentError: bad>#<IndexError: far>#<Errno::ENOENT: No such file or directory - gone>"
            "#<RuntimeError: a C++ exception of an unknown type>");
}

TEST(Errors, AndJumpsRunDestructorsAndEnsureOnTheirWay) {
  Engine ruby;
  ruby.define("guarded", [&](const Yield<void()>& yield) {
    const auto guard = on_exit([&] { ASSERT_TRUE(ruby.eval("$log << (raise rescue :destroyed)")); });
    yield();
    ADD_FAILURE() << "the block returned";
  });
  const char* const source = R"(
    $log = []
    error = RuntimeError.new
    def leave = guarded { return :returned }
    begin; guarded { begin; raise error; ensure; $log << :ensured; end }; rescue => seen; $log << seen.equal?(error); end
    $log << guarded { break :broke } << leave << catch(:tag) { guarded { guarded { throw :tag, :thrown } } }
    Thread.new { guarded { Thread.current.kill } }.join
    $log.join(" "))";
  EXPECT_EQ(*ruby.eval<std::string>(source),
            "ensured destroyed true destroyed broke destroyed returned destroyed destroyed thrown destroyed");
}

TEST(Errors, ThatAreJumpsGoOnEvenIfTheHostIgnoresThem) {
  Engine ruby;
  ruby.define("careless", [](const Handle& proc) { return proc.call("call").error().kind() == Error::Kind::Jump; });
  EXPECT_EQ(*ruby.eval<int>("catch(:out) { careless(-> { throw :out, 1 }); 2 }"), 1);
}

TEST(Errors, EndTheScriptAndNotTheHost) {
  std::string complaints;
  Engine ruby({.error_output = [&](std::string_view text) { complaints += text; }});
  for (const auto& [source, status] : std::map<std::string, int>{
           {"exit", 0}, {"exit 3", 3}, {"abort 'why'", 1}, {"exit! 4", 4}, {"Thread.new { exit! 5 }; sleep", 5}}) {
    const Error error = ruby.eval(source).error();
    EXPECT_EQ(std::pair(error.kind(), error.exit_status()), std::pair(Error::Kind::Exit, status)) << source;
  }
  EXPECT_EQ(complaints, "why\n");
  EXPECT_EQ(ruby.eval("reader, writer = IO.pipe; reader.close; writer.write('x')").error().class_name(),
            "Errno::EPIPE");
}

TEST(Errors, EndRecursionThroughTheHost) {
  Engine ruby;
  ruby.define("down", [&] { return *ruby.call("deeper"); });
  ASSERT_TRUE(ruby.eval("def deeper = down"));
  EXPECT_EQ(ruby.call("deeper").error().class_name(), "SystemStackError");
  EXPECT_EQ(ruby.eval("Fiber.new { deeper }.resume").error().class_name(), "SystemStackError");
}

TEST(Functions, InAnAbandonedFiberAreUnwoundWithTheEngine) {
  int destroyed = 0;
  {
    Engine ruby;
    ruby.define("guarded", [&](const Yield<void()>& yield) {
      const auto guard = on_exit([&] { ++destroyed; });
      yield();
    });
    ASSERT_TRUE(
        ruby.eval("leave = proc { Fiber.new { guarded { guarded { Fiber.yield } } }.resume }; leave.call; "
                  "Thread.new(&leave).join; GC.start"));
    EXPECT_EQ(destroyed, 0);
  }
  EXPECT_EQ(destroyed, 4);
}

TEST(Functions, CanBeLeftAndResumedByFibersAndThreads) {
  Engine ruby;
  ruby.define("each_label", [](int count, const Yield<void(std::string)>& yield) {
    for (int i = 0; i < count; ++i) yield("label " + std::to_string(i));
  });
  const char* const source = R"(
    labels = to_enum(:each_label, 3)
    threads = Array.new(3) { Thread.new { each_label(50) { Thread.pass; break it if it.end_with?("49") } } }
    [labels.next, GC.start, labels.next, *threads.map(&:value).uniq].join(","))";
  EXPECT_EQ(*ruby.eval<std::string>(source), "label 0,,label 1,label 49");
}

}  // namespace
}  // namespace carmine
