# frozen_string_literal: true

it "reads as much of an Integer as there is" do
  [" -1_2x".to_i, "1__2".to_i, "_1".to_i, "0x1f".to_i(16), "0b11".to_i(16), "017".to_i(0)].should == [-12, 1, 0, 31, 0xb11, 15]
  ("9" * 40).to_i.should == (10**40) - 1
end

it "wants nothing but an Integer in Integer()" do
  [" 0b1_1\n", "-0o17", "017", "0d19", "+7"].map { |text| Integer(text) }.should == [3, -15, 15, 19, 7]
  ["", "1_", "0x_1", "08", "1 2", "- 1", "1.0", "1\0"].each { |text| Integer(text, exception: false).should == nil }
  -> { Integer("12a") }.should_raise ArgumentError, 'invalid value for Integer(): "12a"'
  -> { Integer(12, 8) }.should_raise ArgumentError, "base specified for non string value"
end

it "reads Floats leniently and strictly" do
  ["1_0.5e1x", ".5", "1e", "0x10", "inf", "1e-400"].map(&:to_f).should == [105.0, 0.5, 1.0, 0.0, 0.0, 0.0]
  ["0x1.8p1", "1.", " -2E+2 "].map { |text| Float(text) }.should == [3.0, 1.0, -200.0]
  ["", ".", "1e", "1._0", "nan", "1f"].each { |text| Float(text, exception: false).should == nil }
  "1e99999999999999999999".to_f.should == Float::INFINITY
end

it "reads Rationals exactly" do
  ["0.1", "-3/6x", "1.5e2", "25e-2", "x"].map(&:to_r).should == [1/10r, -1/2r, 150r, 1/4r, 0r]
  Rational("1/3", "2").should == 1/6r
  -> { Rational("1/0") }.should_raise ZeroDivisionError
  Rational("1/x", exception: false).should == nil
end

it "reads Complex numbers" do
  ["1+2i", "-i", "2.5j", "1/2-3/4i", "3x"].map { |text| text.to_c.rect }.should == [[1, 2], [0, -1], [0, 2.5], [1/2r, -3/4r], [3, 0]]
  Complex("2@1").should == Complex.polar(2, 1)
  ["1+", "1.", "1+2"].each { |text| Complex(text, exception: false).should == nil }
end

it "refuses a wide encoding even with exception: false" do
  -> { Integer("1".encode("UTF-16LE"), exception: false) }.should_raise Encoding::CompatibilityError
end

it "takes an exponent straight after the point only in a Float" do
  ["5.e2".to_f, "5.e2".to_r, "5.e2".to_c].should == [500.0, 5r, Complex(5, 0)]
end

it "reads a hexadecimal Float that has only a point" do
  %w[-0x. -0x.p1 -0x.g -0x -0x1p -0x.8].map { |text| text.to_f.to_s }.should == %w[-0.0 -0.0 -0.0 0.0 0.0 -0.5]
  %w[0x. -0x.p1 0x.g 0x1p].map { |text| Float(text, exception: false)&.to_s }.should == ["0.0", "-0.0", nil, nil]
end
