#include <carmine/carmine.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <unordered_map>

namespace {

struct Point {
  bool operator==(const Point&) const = default;

  int x;
  int y;
};

}  // namespace

template <>
struct carmine::Converter<Point> {
  static Handle to_ruby(Engine& ruby, Point point) { return *ruby.call("Complex", point.x, point.y); }
  static Point from_ruby(const Handle& value) { return {*value.call<int>("real"), *value.call<int>("imaginary")}; }
};

namespace carmine {
namespace {

template <typename T>
std::string inspected(Engine& ruby, const T& value) {
  return *ruby.value(value).template call<std::string>("inspect");
}

TEST(Values, GoToRuby) {
  Engine ruby;
  EXPECT_EQ(inspected(ruby, std::tuple(1, 2.5, true, nullptr, "text", std::optional<int>())),
            R"([1, 2.5, true, nil, "text", nil])");
  EXPECT_EQ(inspected(ruby, std::map<std::string, std::vector<int>>{{"a", {1, 2}}}), R"({"a" => [1, 2]})");
  EXPECT_EQ(inspected(ruby, std::pair(INT64_MIN, UINT64_MAX)), "[-9223372036854775808, 18446744073709551615]");
  EXPECT_EQ(inspected(ruby, std::vector<bool>{true, false}), "[true, false]");
  EXPECT_EQ(inspected(ruby, 1e300), "1.0e+300");
}

TEST(Values, ComeFromRuby) {
  using Table = std::unordered_map<std::string, std::optional<double>>;
  Engine ruby;
  EXPECT_EQ(*ruby.eval<Table>("{ one: 1, 'none' => nil }"), (Table{{"one", 1.0}, {"none", std::nullopt}}));
  EXPECT_EQ((*ruby.eval<std::tuple<bool, bool, uint64_t>>("[0, nil, 2**63]")),
            std::tuple(true, false, uint64_t{1} << 63));
  EXPECT_EQ(*ruby.eval<std::string>("'é'.encode('UTF-16LE')"), "é");
  EXPECT_EQ(*ruby.eval<std::string>("\"\\xff\\0\".b"), std::string("\xff\0", 2));
}

TEST(Values, AreRefusedIfTheyDoNotFit) {
  Engine ruby;
  EXPECT_EQ(ruby.eval<int>("'1'").error().message(), "no implicit conversion of String into Integer");
  EXPECT_EQ(ruby.eval<uint8_t>("256").error().message(), "integer 256 is not between 0 and 255");
  EXPECT_EQ(ruby.eval<uint64_t>("-1").error().class_name(), "RangeError");
  EXPECT_EQ(ruby.eval<int64_t>("2**200").error().class_name(), "RangeError");
  EXPECT_EQ(ruby.eval<std::vector<int>>("[1, nil]").error().class_name(), "TypeError");
  EXPECT_EQ((ruby.eval<std::pair<int, int>>("[1]").error().message()), "wrong array length (expected 2, was 1)");
  EXPECT_EQ(ruby.eval<std::function<void()>>("1").error().class_name(), "TypeError");
}

TEST(Values, SurviveARoundTrip) {
  using Sample = std::tuple<int64_t, uint64_t, int16_t, double, std::string>;
  Engine ruby;
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) {
    std::string bytes(random() % 40, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const Sample sample(static_cast<int64_t>(random()) >> i % 64, random() >> i % 64, random(),
                        std::ldexp(random(), i % 1800 - 900), bytes);
    ASSERT_EQ(*ruby.value(sample).call<Sample>("dup"), sample);
  }
}

TEST(Values, StayTextWhateverTheyHold) {
  Engine ruby;
  const std::string text = "\"#{raise}\"; exit\n";
  ruby.set_global("$text", text);
  EXPECT_EQ(*ruby.eval<std::string>("$text"), text);
  EXPECT_EQ(ruby.constant("Object; exit").error().class_name(), "NameError");
  EXPECT_EQ(ruby.call("p; exit").error().class_name(), "NoMethodError");
}

TEST(Values, OfTheHostsOwnTypesConvertInsideOthers) {
  Engine ruby;
  EXPECT_EQ(*ruby.value(std::vector<Point>{{1, 2}, {3, 4}}).call<Point>("sum"), (Point{4, 6}));
  EXPECT_EQ(ruby.eval<Point>("nil").error().class_name(), "NoMethodError");
}

TEST(Values, ThatAreFunctionsConvertBothWays) {
  Engine ruby;
  const auto twice = *ruby.eval<std::function<int(std::function<int(int)>, int)>>("->(f, x) { f.(f.(x)) }");
  EXPECT_EQ(twice([](int x) { return 3 * x; }, 5), 45);
}

TEST(Handles, KeepTheirValuesAliveOnTheHeap) {
  Engine ruby;
  std::map<int, Handle> kept;
  for (int i = 0; i < 2000; ++i) kept[i] = *ruby.value(std::to_string(i)).call("*", 20);
  ASSERT_TRUE(ruby.eval("3.times { 100_000.times { 'x' * 50 }; GC.start }"));
  for (const auto& [i, handle] : kept)
    ASSERT_EQ(*handle.call<std::string>("squeeze"),
              *ruby.value(std::to_string(i)).call("*", 20)->call<std::string>("squeeze"));
}

TEST(Handles, AreRefusedByAnotherEngine) {
  Engine first;
  Engine second;
  const Handle text = first.value("text");
  const Result<Handle> result = second.call("p", text);
  EXPECT_EQ(result.error().kind(), Error::Kind::Misuse);
  EXPECT_EQ(result.error().message(), "the handle belongs to another engine");
  EXPECT_THROW(second.set_global("$x", std::vector{text}), Error);
  second.define("foreign", [&] { return text; });
  EXPECT_EQ(second.eval("foreign").error().message(), "the handle belongs to another engine");
}

TEST(Handles, OutliveTheirEngineHarmlessly) {
  auto ruby = std::make_unique<Engine>();
  const Handle text = ruby->value("text");
  const CompiledScript script = *ruby->compile("1");
  const auto function = *ruby->eval<std::function<void()>>("-> {}");
  ruby.reset();
  EXPECT_EQ(Handle(text).call("size").error().message(), "the handle's engine has been destroyed");
  EXPECT_EQ(text.as<std::string>().error().kind(), Error::Kind::Misuse);
  EXPECT_EQ(script.run().error().kind(), Error::Kind::Misuse);
  EXPECT_THROW(function(), Error);
  EXPECT_EQ(Handle().call("to_a").error().message(), "the handle is empty");
}

}  // namespace
}  // namespace carmine
