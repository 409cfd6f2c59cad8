# frozen_string_literal: true

require_relative "../../support/subprocess"

it "hides a half-loaded class from other threads" do
  source = "class Slow\n  $started << true\n  $proceed.pop\n  def self.ready = true\nend\n"
  in_folder_with("slow.rb" => source) do |folder|
    $started = Queue.new
    $proceed = Queue.new
    Object.autoload :Slow, "#{folder}/slow.rb"
    loader = Thread.new { Slow.ready }
    $started.pop
    waiter = Thread.new { Slow.ready }
    Thread.pass until waiter.stop?
    Object.autoload?(:Slow).should == "#{folder}/slow.rb"
    $proceed << true
    [loader.value, waiter.value, Object.autoload?(:Slow)].should == [true, true, nil]
  end
end
