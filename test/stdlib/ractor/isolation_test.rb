# frozen_string_literal: true

Warning[:experimental] = false
Thread.report_on_exception = false

def isolation_error_of(&) = Ractor.new(&).then { |ractor| -> { ractor.join } }.should_raise(Ractor::RemoteError).cause.tap { |error| error.should.instance_of?(Ractor::IsolationError) }

class Settings
  LIST = []
  FIXED = [1].freeze
  @@count = 0
  @names = []
  @limit = 1

  class << self
    attr_accessor :limit

    def list = LIST
    def names = @names
    def count = @@count
    def raise_limit = @limit += 1
  end
end

# Fills the inline caches before there is a second Ractor.
3.times { [Settings.list, Settings.names, Settings.raise_limit] }

it "keeps unshareable constants to the main Ractor, however often that has read them" do
  2.times do
    Settings.list.should == []
    isolation_error_of { Settings.list }.message.should.include?("constant Settings::LIST")
  end
  isolation_error_of { Settings.const_get(:LIST) }
  isolation_error_of { Settings.const_set(:OTHER, []) }
  Ractor.new { [Settings::FIXED, ENV.class] }.value.should == [[1], Object]
end

it "lets other Ractors read a class's shareable instance variables, and no more" do
  Ractor.new { Settings.limit }.value.should == 4
  isolation_error_of { Settings.names }
  isolation_error_of { Settings.instance_variable_get(:@names) }
  isolation_error_of { Settings.raise_limit }
  isolation_error_of { Settings.limit = 0 }
  [Settings.names, Settings.raise_limit].should == [[], 5]
end

it "keeps class variables to the main Ractor" do
  isolation_error_of { Settings.count }
end

it "still loads a library, and the parts of the core that load late, for another Ractor" do
  Ractor.new { [require("optparse"), Pathname("a").to_s, OptionParser.name] }.value.should == [true, "a", "OptionParser"]
end
