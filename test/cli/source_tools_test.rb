# frozen_string_literal: true

# These options are Carmine's own.
require_relative "../support/subprocess"

def carmine(*arguments) = IO.popen([RbConfig.ruby, *arguments], err: %i[child out], &:read)
def load_library(*options) = carmine(*options, "--parser-summary", "-e", "require './lib'; p used")
def from_precompiled?(output) = output.include?("precompiled: 1 files")

LIBRARY = { "lib.rb" => "def used = helper\ndef helper\n  'text'.frozen?\nend\ndef unused\n  spare = 1\nend\n" }.freeze

it "checks many files, and names each that is wrong" do
  files = { "a.rb" => "1", "b.rb" => "def", "c.rb" => "1 1" }
  run_ruby("--check", "a.rb", "a.rb", files:).to_a.should == ["Syntax OK\n", "", 0]
  outcome = run_ruby("--check", "b.rb", "a.rb", "gone.rb", "c.rb", files:)
  [outcome.output, outcome.status, outcome.errors.scan(/\w+\.rb/)].should == ["", 1, %w[b.rb gone.rb c.rb]]
end

it "compiles only the methods that are called, and says so" do
  in_folder_with(LIBRARY) do
    summary = load_library
    summary.should.match?(/\Afalse\nparsed: +#{LIBRARY['lib.rb'].size + 24} bytes, 2 files, 0 evals\n/)
    summary.should.include? "2 compiled of 3"
    Dir.children(".").should == ["lib.rb"]
  end
end

it "compiles a method from the text that was loaded, whatever has become of the file" do
  files = { "lib.rb" => "\n\ndef a(b, c = 1)\n  raise 'x'\nend" }
  program = "require './lib'; File.delete('lib.rb'); p method(:a).parameters; begin; a(1); rescue; p $!.backtrace_locations[0].lineno; end"
  run_ruby("-e", program, files:).output.should == "[[:req, :b], [:opt, :c]]\n4\n"
end

it "loads a precompiled file, with its warnings" do
  in_folder_with(LIBRARY) do
    carmine("--precompile", ".").should == ""
    Dir.children(".").sort.should == ["lib.rb", "lib.rbc"]
    output = load_library("-w")
    from_precompiled?(output).should == true
    output.should.include? "lib.rb:6: warning: assigned but unused variable - spare\nfalse\n"
  end
end

it "goes back to the source when the precompiled file is stale, damaged or made with other options" do
  in_folder_with(LIBRARY) do
    carmine("--precompile", "lib.rb")
    load_library("--enable=frozen-string-literal").then { |output| [from_precompiled?(output), output.lines[0]] }.should == [false, "true\n"]
    whole = File.binread("lib.rbc")
    ["", whole.chop, whole.sub("text", "taxt")].each do |bytes|
      File.binwrite("lib.rbc", bytes)
      load_library.then { |output| [from_precompiled?(output), output.lines[0]] }.should == [false, "false\n"]
    end
    File.binwrite("lib.rbc", whole)
    File.write("lib.rb", LIBRARY["lib.rb"].sub("frozen?", "length "))
    load_library.lines[0].should == "4\n"
  end
end

it "precompiles the good files beside a bad one, as privately as their sources" do
  in_folder_with("bad.rb" => "def", "good.rb" => "1") do
    File.chmod(0o600, "good.rb")
    carmine("--precompile", ".").should.include? "bad.rb:1: syntax error"
    $?.exitstatus.should == 1
    Dir.children(".").sort.should == %w[bad.rb good.rb good.rbc]
    (File.stat("good.rbc").mode & 0o777).should == 0o600
  end
end

it "runs a precompiled block only when it is called, and knows what it captures before that" do
  source = "outer = []\nLATE = proc { |a, b = 1| [outer, a, b].each { own = _1 } }\nKIND = Class.new { def one = 1 }\n"
  in_folder_with("lib.rb" => source) do
    carmine("--precompile", "lib.rb")
    program = "require './lib'; p LATE.parameters, (Ractor.new(&LATE) rescue $!.message), LATE.call(2), KIND.new.one"
    output = carmine("--parser-summary", "-W0", "-e", program)
    from_precompiled?(output).should == true
    output.lines(chomp: true).first(4).should ==
      ["[[:opt, :a], [:opt, :b]]", '"can not isolate a Proc because it accesses outer variables (outer)."', "[[], 2, 1]", "1"]
  end
end
