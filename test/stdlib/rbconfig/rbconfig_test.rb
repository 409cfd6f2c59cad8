# frozen_string_literal: true

require "rbconfig"
require "rbconfig/sizeof"

it "gives the sizes and limits of C's types" do
  RbConfig::SIZEOF.values_at("int", "long", "void*").should == %w[i l! J].map { |code| [0].pack(code).size }
  RbConfig::LIMITS.values_at("UINT64_MAX", "INT16_MIN", "DBL_MAX").should == [(2**64) - 1, -32_768, Float::MAX]
end

it "expands anew what depends on a changed value" do
  unexpanded = { "a" => +"1", "b" => +"$(a)/2", "c" => +"$(b)/3", "d" => +"4" }
  expanded = {}
  RbConfig.fire_update!("a", +"0", unexpanded, expanded).should == %w[a b c]
  expanded["a"].should == "0"
  expanded["c"].should == "0/2/3" if RUBY_ENGINE == "carmine"
end
