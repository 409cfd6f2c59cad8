# frozen_string_literal: true

require_relative "../support/subprocess"

it "runs a file with its arguments" do
  run_ruby("a.rb", "x", "-y", files: { "a.rb" => "p $0, __FILE__, ARGV" }).output.should == %("a.rb"\n"a.rb"\n["x", "-y"]\n)
end

it "joins several -e as lines" do
  run_ruby("-e", "a = 1", "-ep a, __LINE__").output.should == "1\n2\n"
end

it "reads the program from standard input" do
  run_ruby(input: "p __FILE__").output.should == %("-"\n)
end

it "requires -r from the folders of -I" do
  run_ruby("-I", "nowhere:.", "-rlib", "-e", "p LIB", files: { "lib.rb" => "LIB = 7" }).output.should == "7\n"
end

it "prints its version" do
  run_ruby("-v").output.should == "#{RUBY_DESCRIPTION}\n"
  run_ruby("-v", "-e", "p $VERBOSE").output.should == "#{RUBY_DESCRIPTION}\ntrue\n"
end

it "refuses an unknown option" do
  outcome = run_ruby("--nonsense")
  outcome.errors.should.include? "invalid option --nonsense"
  outcome.status.should == 1
end

it "runs files with a byte order mark, CRLF and no final newline" do
  run_ruby("a.rb", files: { "a.rb" => "\uFEFFtext = <<~END\r\n  é\r\nEND\r\np text.bytes" }).output.should == "[195, 169, 10]\n"
end

it "gives what follows __END__ as DATA" do
  run_ruby("a.rb", files: { "a.rb" => "print DATA.read\n__END__\nrest\n" }).output.should == "rest\n"
end

it "reports a syntax error with its file and line, and runs nothing" do
  outcome = run_ruby("a.rb", files: { "a.rb" => "puts 1\nx = (1 + )\n" })
  outcome.errors.should.match?(/a\.rb:2: syntax errors? found \(SyntaxError\)/)
  outcome.to_a.values_at(0, 2).should == ["", 1]
end

it "reports an uncaught exception after the output so far" do
  run_ruby("a.rb", files: { "a.rb" => "def fail_now = raise('no')\nprint 'so far'\n[1].each { fail_now }" }).to_a.should == ["so far", <<~TEXT, 1]
    a.rb:1:in 'Object#fail_now': no (RuntimeError)
    \tfrom a.rb:3:in 'block in <main>'
    \tfrom a.rb:3:in 'Array#each'
    \tfrom a.rb:3:in '<main>'
  TEXT
end

it "reports a missing file" do
  outcome = run_ruby("nope.rb")
  outcome.errors.should.end_with? ": No such file or directory -- nope.rb (LoadError)\n"
  outcome.status.should == 1
end

it "reports endless recursion briefly" do
  outcome = run_ruby("a.rb", files: { "a.rb" => "def again = again\nprint 'so far'\nagain" })
  outcome.errors.should.start_with? "a.rb:1:in 'Object#again': stack level too deep (SystemStackError)\n"
  outcome.errors.lines.size.should == 14
  outcome.to_a.values_at(0, 2).should == ["so far", 1]
end

it "runs exit handlers last first, and lets them set the status" do
  run_ruby("-e", "at_exit { print 1; exit 4 }; at_exit { print $!.status }; exit 3").to_a.should == ["31", "", 4]
end

it "runs each example" do
  examples = File.expand_path("../../examples", __dir__)
  run_ruby("#{examples}/calculator.rb").output.should.include? "1/3 + 1/6 = 1/2\n"
  run_ruby("#{examples}/primes.rb").output.should.include? "2305567963945518424753102147331756070\n"
  run_ruby("#{examples}/word_count.rb", "a.txt", files: { "a.txt" => "Ruby, ruby gems" }).output.should == "ruby            2 ##\ngems            1 #\n"
end

if RUBY_ENGINE == "carmine"
  it "dumps each stage without running the program" do
    source = "total = 1; begin; exit 9; rescue; end"
    run_ruby("--dump=tokens", "-e", source).output.should.include? "total"
    run_ruby("--dump=ast", "-e", source).output.should.include? "Rescue"
    outcome = run_ruby("--dump=insns", "-e", source)
    outcome.output.should.match?(/total.*catch|catch.*total/mi)
    outcome.status.should == 0
  end
end
