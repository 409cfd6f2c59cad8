// A shop's till, whose discounts are Ruby plug-ins. Each plug-in has a confined engine of its own, so one that is
// broken, slow or greedy loses only its own say.
//
// Usage: pricing PLUG_IN.rb…
#include <carmine/carmine.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <list>
#include <numeric>
#include <sstream>

namespace {

using namespace std::chrono_literals;

struct Item {
  int total() const { return cents * count; }

  std::string name;
  int cents;
  int count;
};

struct Order {
  int total() const {
    return std::transform_reduce(items.begin(), items.end(), 0, std::plus(), std::mem_fn(&Item::total));
  }

  std::string customer;
  std::vector<Item> items;
};

struct Rule {
  std::string title;
  carmine::Yield<std::optional<int>(Order)> discount_for;
};

class PlugIn {
 public:
  explicit PlugIn(const std::filesystem::path& path) : name_(path.filename()) {
    ruby_.define_class<Item>("Item")
        .reader("name", &Item::name)
        .reader("cents", &Item::cents)
        .reader("count", &Item::count)
        .method("total", &Item::total);
    ruby_.define_class<Order>("Order")
        .reader("customer", &Order::customer)
        .reader("items", &Order::items)
        .method("total", &Order::total);
    ruby_.define("discount", [this](std::string title, decltype(Rule::discount_for) block) {
      rules_.push_back({std::move(title), std::move(block)});
    });

    std::ifstream file(path);
    std::ostringstream source;
    if (!(source << file.rdbuf())) std::cout << name_ << " is empty or cannot be read\n";
    ruby_.set_deadline(time_limit);
    if (const auto loaded = ruby_.eval(source.str(), name_); !loaded) std::cout << loaded.error().full_message();
  }

  // Prints each discount, and returns their sum.
  int apply(const Order& order) {
    int sum = 0;
    for (const Rule& rule : rules_) {
      ruby_.set_deadline(time_limit);
      try {
        const int cents = std::clamp(rule.discount_for(order).value_or(0), 0, order.total() - sum);
        if (cents > 0) std::cout << "  " << rule.title << ": -" << cents << '\n';
        sum += cents;
      } catch (const carmine::Error& error) {
        std::cout << "  " << rule.title << " (" << name_ << ") failed: " << error.message() << '\n';
      }
    }
    return sum;
  }

 private:
  static constexpr auto time_limit = 500ms;

  std::string name_;
  carmine::Engine ruby_{
      {.output = [](std::string_view text) { std::clog << text; }, .heap_cap = 16 << 20, .is_confined = true}};
  std::vector<Rule> rules_;
};

}  // namespace

int main(int count, char** arguments) {
  std::list<PlugIn> plug_ins(arguments + 1, arguments + count);
  const Order orders[] = {{"member", {{"tea", 450, 3}, {"teapot", 3900, 1}}}, {"guest", {{"cup", 800, 2}}}};
  for (const Order& order : orders) {
    int total = order.total();
    std::cout << order.customer << ": " << total << '\n';
    for (PlugIn& plug_in : plug_ins) total = std::max(0, total - plug_in.apply(order));
    std::cout << "  to pay: " << total << '\n';
  }
}
