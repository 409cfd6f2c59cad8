// Times the embedding API beside mruby's, and watches what many engines leave behind. Each time is the best of several.
#include <carmine/carmine.h>
#include <mruby.h>
#include <mruby/compile.h>
#include <mruby/string.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <thread>

namespace {

constexpr int rounds = 7;
constexpr int calls = 1'000'000;

constexpr const char* definitions = R"ruby(
  def add(a, b) a + b end
  def greet(name) name + "!" end
  def ask_host(count) i = 0; i = host_add(i, 1) while i < count; i end
  def ask_host_text(count) i = 0; i += host_size("some text") / 9 while i < count; i end
  def fib(n) n < 2 ? n : fib(n - 1) + fib(n - 2) end
  Order = Struct.new(:customer, :items)
  def report(count)
    orders = Array.new(count) { |i| Order.new("customer #{i % 97}", Array.new(i % 7 + 1) { |k| [k + 1, i % 13 * 0.25] }) }
    totals = Hash.new(0)
    orders.each { |order| order.items.each { |amount, price| totals[order.customer] += amount * price } }
    totals.sort_by { |name, total| [-total, name] }.map { |name, total| "#{name}: #{total.round}" }.join(", ").size
  end
)ruby";

template <typename Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The two take turns, so that a drift in the machine's speed meets both. They have to agree on the result.
template <typename Own, typename Other>
void compare(const char* name, int repeats, Own own, Other other, int per = 1) {
  double best[] = {1e9, 1e9};
  int64_t sums[2] = {};
  for (int round = 0; round < rounds; ++round) {
    best[0] = std::min(best[0], seconds_for([&] {
                         for (int i = 0; i < repeats; ++i) sums[0] += own(i);
                       }));
    best[1] = std::min(best[1], seconds_for([&] {
                         for (int i = 0; i < repeats; ++i) sums[1] += other(i);
                       }));
  }
  if (sums[0] != sums[1]) throw std::runtime_error(std::string("the results differ: ") + name);
  const double scale = 1e6 / repeats / per;
  std::printf("| %s | %.3f | %.3f | %.2fx |\n", name, best[0] * scale, best[1] * scale, best[1] / best[0]);
}

mrb_value host_add(mrb_state* mruby, mrb_value /*self*/) {
  mrb_int left = 0;
  mrb_int right = 0;
  mrb_get_args(mruby, "ii", &left, &right);
  return mrb_fixnum_value(left + right);
}

mrb_value host_size(mrb_state* mruby, mrb_value /*self*/) {
  const char* text = nullptr;
  mrb_int size = 0;
  mrb_get_args(mruby, "s", &text, &size);
  return mrb_fixnum_value(static_cast<mrb_int>(std::string_view(text, size).size()));
}

void compare_with_mruby() {
  carmine::Engine ruby;
  ruby.define("host_add", [](int64_t left, int64_t right) { return left + right; });
  ruby.define("host_size", [](std::string_view text) { return text.size(); });
  ruby.eval(definitions).value();
  const std::unique_ptr<mrb_state, void (*)(mrb_state*)> owner(mrb_open(), mrb_close);
  mrb_state* mruby = owner.get();
  mrb_define_method(mruby, mruby->object_class, "host_add", host_add, MRB_ARGS_REQ(2));
  mrb_define_method(mruby, mruby->object_class, "host_size", host_size, MRB_ARGS_REQ(1));
  mrb_load_string(mruby, definitions);
  const mrb_value main = mrb_top_self(mruby);
  auto compare_method = [&](const char* label, const char* name, int argument, int per = 1) {
    compare(
        label, 1, [&](int) { return *ruby.call<int64_t>(name, argument); },
        [&](int) { return mrb_integer(mrb_funcall(mruby, main, name, 1, mrb_fixnum_value(argument))); }, per);
  };

  std::puts("| Work | Carmine µs | mruby µs | vs mruby |\n|---|--:|--:|--:|");
  compare(
      "Create and destroy an engine", 200, [](int) { return carmine::Engine(), 0; },
      [](int) { return mrb_close(mrb_open()), 0; });
  compare(
      "Host to Ruby, by name", calls, [&](int i) { return *ruby.call<int64_t>("add", i, 1); },
      [&](int i) { return mrb_integer(mrb_funcall(mruby, main, "add", 2, mrb_fixnum_value(i), mrb_fixnum_value(1))); });
  const carmine::Handle add = ruby.symbol("add");
  const mrb_sym other_add = mrb_intern_cstr(mruby, "add");
  compare(
      "Host to Ruby, by Symbol", calls, [&](int i) { return *ruby.call<int64_t>(add, i, 1); },
      [&](int i) {
        return mrb_integer(mrb_funcall_id(mruby, main, other_add, 2, mrb_fixnum_value(i), mrb_fixnum_value(1)));
      });
  compare(
      "Host to Ruby, with strings", calls, [&](int) { return ruby.call<std::string>("greet", "hello")->size(); },
      [&](int) {
        const int arena = mrb_gc_arena_save(mruby);
        const mrb_value text = mrb_funcall(mruby, main, "greet", 1, mrb_str_new_cstr(mruby, "hello"));
        const std::string copy(RSTRING_PTR(text), RSTRING_LEN(text));
        mrb_gc_arena_restore(mruby, arena);
        return copy.size();
      });
  compare_method("Ruby to host", "ask_host", calls, calls);
  compare_method("Ruby to host, with a string", "ask_host_text", calls, calls);
  compare_method("A script of calls", "fib", 30);
  compare_method("A script of collections and text", "report", 20'000);
}

void compare_threads() {
  auto best_for = [](int engines) {
    double best = 1e9;
    for (int round = 0; round < rounds; ++round) {
      best = std::min(
          best, seconds_for([&] {
            std::vector<std::jthread> threads(engines);
            for (std::jthread& thread : threads)
              thread = std::jthread([] { carmine::Engine().eval(std::string(definitions) + "fib(35)").value(); });
          }));
    }
    return best;
  };
  std::printf("\nTwo engines on two threads do %.2f times the work of one.\n", 2 * best_for(1) / best_for(2));
}

void watch_many_engines() {
  std::puts("\n| Engines so far | Resident MB | Descriptors |\n|--:|--:|--:|");
  for (int count = 1; count <= 10'000; ++count) {
    carmine::Engine()
        .eval("$kept = [IO.pipe, Thread.new { sleep }, [1].each.tap(&:next), /a+#{rand}/.match('a')]")
        .value();
    if (count != 1000 && count % 2500 != 0) continue;
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    std::printf("| %d | %.1f | %td |\n", count, pages * getpagesize() / 1e6,
                std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
  }
}

}  // namespace

int main() {
  compare_with_mruby();
  compare_threads();
  watch_many_engines();
}
