# frozen_string_literal: true

require "stringio"

it "copies through filters, not through the streams behind them" do
  filter = Struct.new(:to_io) do
    def readpartial(size, buffer) = buffer.replace(to_io.readpartial(size).upcase)
    def write(text) = to_io.write(text.reverse)
  end
  output = StringIO.new
  IO.copy_stream(filter.new(StringIO.new("abc")), filter.new(output)).should == 3
  output.string.should == "CBA"
end
