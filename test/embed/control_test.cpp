#include <carmine/carmine.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <future>

namespace carmine {
namespace {

using namespace std::chrono_literals;

// Each would run for ever.
constexpr const char* stubborn_scripts[] = {
    "loop {}",
    "sleep",
    "begin; nil while true; rescue Exception; retry; end",
    "begin; loop {}; ensure; loop {}; end",
    "begin; sleep; ensure; sleep; end",
    "loop { begin; sleep; ensure; next; end }",
    "while true do begin; sleep; ensure; redo; end end",
    "def again; sleep; ensure; again; again; end; again",
    "Thread.handle_interrupt(Object => :never) { loop {} }",
    "Thread.new { Thread.handle_interrupt(Object => :never) { begin; sleep; ensure; loop {}; end } }.join",
    "Array.new(3) { Thread.new { loop { Thread.new { sleep 0.001 }.join } } }.each(&:join)",
    "Enumerator.new { begin; loop {}; ensure; it << 1; end }.next; loop {}",
    "lock = Mutex.new; Thread.new { sleep 0.001 while true }; lock.synchronize { ConditionVariable.new.wait(lock) }",
    "require 'monitor'; lock = Monitor.new; lock.synchronize { lock.new_cond.wait(1000) }",
    "IO.pipe { |reader, _| reader.read }",
    "(1..).each {}",
    "(1..).lazy.select(&:zero?).first",
    R"(/^(a*)(a*)(a*)(a*)(a*)(a*)\1\2\3\4\5\6b$/.match?("a" * 2000 + "!b"))",
    "error = RuntimeError.new; def error.message = loop {}; raise error",
};

TEST(Deadline, CannotBeOutlasted) {
  Engine ruby;
  for (const char* source : stubborn_scripts) {
    ruby.set_deadline(20ms);
    EXPECT_EQ(ruby.eval(source).error().kind(), Error::Kind::Deadline) << source;
    EXPECT_EQ(ruby.eval("1").error().kind(), Error::Kind::Deadline) << source;
    ruby.clear_deadline();
    EXPECT_EQ(*ruby.eval<int>("Thread.list.size"), 1) << source;
  }
}

TEST(Deadline, PassesThroughTheHostsFunctions) {
  Engine ruby;
  ruby.define("careless", [](const Handle& proc) { return static_cast<bool>(proc.call("call")); });
  ruby.set_deadline(1h);
  EXPECT_TRUE(ruby.eval("1"));
  ruby.set_deadline(20ms);
  EXPECT_EQ(ruby.eval("loop { careless(-> { loop {} }) }").error().kind(), Error::Kind::Deadline);
}

TEST(Deadline, AlsoEndsExitHandlers) {
  bool has_begun = false;
  {
    Engine ruby;
    ruby.define("begin_it", [&] { has_begun = true; });
    ASSERT_TRUE(ruby.eval(
        "2.times { at_exit { begin_it; loop {} } }; ObjectSpace.define_finalizer($x = [], proc { loop {} })"));
    ruby.set_deadline(500ms);
  }
  EXPECT_TRUE(has_begun);
}

TEST(Host, InterruptsOrStopsFromAnotherThread) {
  Engine ruby;
  std::future<void> request;
  ruby.define("interrupt_me", [&] { request = std::async([&] { ruby.interrupt(); }); });
  ruby.define("stop_me", [&] { request = std::async([&] { ruby.stop(); }); });
  EXPECT_EQ(*ruby.eval<std::string>("begin; interrupt_me; sleep; rescue Interrupt; 'rescued'; end"), "rescued");
  EXPECT_EQ(ruby.eval("interrupt_me; loop {}").error().class_name(), "Interrupt");
  EXPECT_EQ(ruby.eval("begin; stop_me; loop {}; rescue Exception; retry; end").error().kind(), Error::Kind::Stopped);
  request.get();
  ruby.stop();
  ruby.interrupt();
  EXPECT_EQ(*ruby.eval<int>("sleep 0; 3.times.sum"), 3);
}

TEST(Host, TakesTheOutput) {
  std::string output;
  std::string errors;
  Engine ruby({.output = [&](std::string_view text) { output += text; },
               .error_output = [&](std::string_view text) { errors += text; }});
  ASSERT_TRUE(ruby.eval(
      "puts 1; p :a; STDOUT.syswrite 'b'; $stdout.write_nonblock 'c'; STDOUT.dup.print 'd' * 9000; warn 'e'"));
  EXPECT_EQ(output, "1\n:a\nbc" + std::string(9000, 'd'));
  EXPECT_EQ(errors, "e\n");
}

TEST(Host, ServesRequireFromMemory) {
  Engine ruby({.installation = ""});
  ruby.provide("shop/cart.rb", "require_relative 'tax'; $loads = $loads.to_i + 1; autoload :Late, 'shop/late'");
  ruby.provide("shop/tax.rb", "TAX = 20");
  ruby.provide("shop/late.rb", "Late = __FILE__");
  EXPECT_TRUE(*ruby.require("shop/cart"));
  EXPECT_FALSE(*ruby.require("shop/tax"));
  EXPECT_EQ(*ruby.eval<std::string>("load 'shop/cart.rb'; [TAX, $loads, Late].join(' ')"), "20 2 /(host)/shop/late.rb");
  EXPECT_EQ(ruby.require("json").error().class_name(), "LoadError");
}

TEST(HeapCap, StopsWhatKeepsTooMuch) {
  for (const char* source : {"'x' * 2**40", "'x' * 20_000_000", "list = []; loop { list << Object.new }",
                             "text = +'x'; loop { text << text }", "$all = {}; (1..).each { $all[it] = it.to_s }",
                             "('x' * 4_000_000).chars", "big = 'y' * 100_000; big.gsub(/y/) { big }",
                             "list = []; begin; loop { list << [list] }; rescue Exception; retry; end",
                             "Array.new(9) { Thread.new { list = []; loop { list << 'x' * 999 } } }.each(&:join)",
                             "Array.new(1000) { Fiber.new { text = 'x' * 99_999; Fiber.yield }.tap(&:resume) }"}) {
    Engine ruby({.heap_cap = 8 << 20});
    const Result<Handle> result = ruby.eval(source);
    ASSERT_FALSE(result) << source;
    EXPECT_EQ(result.error().kind(), Error::Kind::HeapCap) << source;
    EXPECT_EQ(ruby.eval<int>("$all = nil; 6 * 7").value_or(0), 42) << source;
  }
}

TEST(HeapCap, CountsNeitherGarbageNorOtherEngines) {
  Engine large;
  const Handle ballast = *large.eval("Array.new(40_000) { 'x' * 1000 }");
  Engine ruby({.heap_cap = 8 << 20});
  EXPECT_EQ(*ruby.eval<int>(
                "kept = Array.new(2000) { 'x' * 1000 }; 100_000.times { kept[it % 2000] = 'y' * 1000 }; kept.size"),
            2000);
}

TEST(Confinement, KeepsTheSystemOutOfReach) {
  const std::filesystem::path file = testing::TempDir() + "confinement_" + std::to_string(getpid()) + ".rb";
  std::ofstream(file) << "nil.secret";
  Engine ruby({.is_confined = true});
  ruby.set_constant("PATH", file.native());
  for (const char* source : {"File.read(PATH)",
                             "File.write(PATH, '')",
                             "open(PATH)",
                             "File.exist?(PATH)",
                             "File.delete(PATH)",
                             "IO.new(0)",
                             "IO.sysopen(PATH)",
                             "IO.readlines(PATH)",
                             "IO.pipe",
                             "IO.popen('true')",
                             "Dir.glob('*')",
                             "Dir.pwd",
                             "Dir.chdir('.')",
                             "Pathname(PATH).read",
                             "ARGV << PATH; gets",
                             "STDIN.read",
                             "STDOUT.reopen(PATH)",
                             "STDOUT.dup",
                             "File.allocate.send(:initialize, PATH)",
                             "system('true')",
                             "`true`",
                             "spawn('true')",
                             "exec('false')",
                             "fork {}",
                             "Process.kill(0, $$)",
                             "trap('INT') {}",
                             "syscall(39)",
                             "ENV['A'] = 'b'",
                             "GC.disable",
                             "ObjectSpace.each_object {}",
                             "test(?e, PATH)"})
    EXPECT_EQ(ruby.eval(source).error().class_name(), "SecurityError") << source;
  for (const char* source : {"require PATH", "load PATH", "$: << File.dirname(PATH); require File.basename(PATH)",
                             "load $:[0] + '/..' * 20 + PATH", "autoload :A, PATH; A", "require 'socket'",
                             "require 'fiddle.so'", "require 'fiddle/ffi_backend'", "require 'etc'", "require 'pty'",
                             "require 'openssl'", "require 'io/console'", "require 'objspace'", "IO::Buffer"})
    EXPECT_EQ(ruby.eval(source).error().class_name(), "LoadError") << source;
  EXPECT_EQ(ruby.eval("eval('nil.public', nil, PATH)").error().full_message().find("secret"), std::string::npos);
  EXPECT_EQ(*ruby.eval<std::string>("[ENV['PATH'], ENV.to_h].inspect"), "[nil, {}]");
  EXPECT_EQ(std::filesystem::file_size(file), 10);
  std::filesystem::remove(file);
}

TEST(Confinement, LeavesTheLanguageAndThePureLibraries) {
  std::string output;
  Engine ruby({.output = [&](std::string_view text) { output += text; }, .is_confined = true});
  const Result<Handle> result = ruby.eval(R"(
    %w[json yaml time erb digest stringio strscan zlib timeout].each { require it }
    puts JSON.generate(YAML.load("a: [1]")), ERB.new("<%= Date.new(2024, 2, 28) + 1 %>").result, File.basename("a/b")
    pp Thread.new { Set[Time.now.class] }.value)");
  ASSERT_TRUE(result) << result.error().full_message();
  EXPECT_EQ(output, "{\"a\":[1]}\n2024-02-29\nb\nSet[Time]\n");
}

}  // namespace
}  // namespace carmine
