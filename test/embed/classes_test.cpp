#include <carmine/carmine.h>
#include <gtest/gtest.h>

namespace carmine {
namespace {

struct Size {
  int width = 1;
};

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const { return 0; }
  Shape& grow(int by) {
    size.width += by;
    return *this;
  }

  Size size;
  std::shared_ptr<int> token;  // Its count of uses tells how many shapes are alive.
};

struct Labelled {
  virtual ~Labelled() = default;

  std::string label = "plain";
};

// Its Shape does not lie at its start.
struct Square : Labelled, Shape {
  explicit Square(int width) { size.width = width; }
  int area() const override { return size.width * size.width; }
};

void define_shapes(Engine& ruby) {
  ruby.define_module("Geometry");
  ruby.define_class<Size>("Geometry::Size").attribute("width", &Size::width);
  ruby.define_class<Shape>("Shape")
      .method("area", &Shape::area)
      .method("grow", &Shape::grow)
      .reader("size", &Shape::size);
  ruby.define_class<Square, Shape>("Square")
      .constructor<int>()
      .copyable()
      .attribute("label", &Square::label)
      .method("each_side",
              [](const Square& self, Keyword<"times", int> times, const Yield<void(int)>& yield) {
                for (int i = 0; i < *times; ++i) yield(self.size.width);
              })
      .class_method("unit", [] { return Square(1); });
}

TEST(Classes, HaveConstructorsMethodsAndAttributes) {
  Engine ruby;
  define_shapes(ruby);
  const char* const source = R"(
    square = Square.new(2)
    copy = square.dup
    square.label += "er"
    square.size.width = 3
    [square.grow(1).equal?(square), square.area, square.label, copy.area, Square.unit.area, Square.superclass,
     square.to_enum(:each_side, times: 2).to_a].inspect)";
  EXPECT_EQ(*ruby.eval<std::string>(source), R"([true, 16, "plainer", 4, 1, Shape, [4, 4]])");
}

TEST(Classes, CanBeInheritedInRuby) {
  Engine ruby;
  define_shapes(ruby);
  const auto shape =
      *ruby.eval<std::shared_ptr<Shape>>("Class.new(Square) { def initialize = (@own = 1; super(5)) }.new");
  EXPECT_EQ(shape->area(), 25);
  EXPECT_EQ(*ruby.value(shape).call("class")->call<std::string>("name"), "Square");
}

TEST(Classes, RefuseWhatWouldCrash) {
  Engine ruby;
  define_shapes(ruby);
  ruby.define("area_of", [](const Shape& shape) { return shape.area(); });
  EXPECT_EQ(ruby.eval("Square.allocate.area").error().message(), "uninitialized Square");
  EXPECT_EQ(ruby.eval("Shape.new").error().message(), "Shape has no constructor");
  EXPECT_EQ(ruby.eval("Square.unit.size.dup").error().message(), "can't copy Geometry::Size");
  EXPECT_EQ(ruby.eval("Square.new(1).send(:initialize, 2)").error().message(), "already initialized");
  EXPECT_EQ(ruby.eval("area_of(Square.unit.size)").error().message(),
            "wrong argument type Geometry::Size (expected Shape)");
  EXPECT_EQ(ruby.eval("area_of(nil)").error().class_name(), "TypeError");
  EXPECT_EQ(ruby.eval("Square.unit.freeze.grow(1)").error().class_name(), "FrozenError");
  EXPECT_EQ(ruby.eval("Marshal.dump(Square.unit)").error().class_name(), "TypeError");
  EXPECT_EQ(ruby.call("p", Labelled()).error().kind(), Error::Kind::Misuse);
  EXPECT_THROW(ruby.define_class<Labelled>("String"), Error);
}

TEST(Classes, DestroyEachObjectOnce) {
  const auto token = std::make_shared<int>();
  const auto shared = std::make_shared<Square>(3);
  Square borrowed(4);
  {
    Engine ruby;
    define_shapes(ruby);
    ruby.define("make", [&] {
      auto square = std::make_unique<Square>(2);
      square->token = token;
      return square;
    });
    ruby.set_global("$shared", shared);
    ruby.set_global("$borrowed", std::ref(borrowed));
    ASSERT_TRUE(ruby.eval("$kept = Array.new(100) { make.size }; 5000.times { make }; $borrowed.grow(1)"));
    ruby.collect_garbage();
    EXPECT_GE(token.use_count(), 101);
    EXPECT_LT(token.use_count(), 200);  // The collector is conservative.
    EXPECT_EQ(*ruby.eval<int>("$kept.sum(&:width)"), 200);
    EXPECT_TRUE(*ruby.global("$shared")->call<bool>("==", shared));
  }
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_EQ(shared.use_count(), 1);
  EXPECT_EQ(borrowed.area(), 25);
}

TEST(Classes, AndFunctionsAreDestroyedWithTheEngineEvenInACycle) {
  const auto token = std::make_shared<int>();
  {
    Engine ruby;
    const Handle list = *ruby.eval("[]");
    ASSERT_TRUE(list.call("push", [token, list] { return list; }));
  }
  EXPECT_EQ(token.use_count(), 1);
}

}  // namespace
}  // namespace carmine
