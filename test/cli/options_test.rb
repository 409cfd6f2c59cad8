# frozen_string_literal: true

require_relative "../support/subprocess"

def output_of(...) = run_ruby(...).output

def with_environment(variables)
  before = ENV.to_h
  ENV.update(variables)
  yield
ensure
  ENV.replace(before)
end

def complaint_about(...)
  outcome = run_ruby(...)
  [outcome.errors.lines.size, outcome.status].should == [1, 1]
  outcome.errors
end

it "names what is wrong with an option in one line" do
  complaint_about("-wZ").should.include? "invalid option -Z"
  complaint_about("-é").should.include? "invalid option -é"
  complaint_about("-\n").should.match?(/invalid option -\\(n|x0A)/)
  complaint_about("-E").should.include? "missing argument for -E"
  complaint_about("-Ea:b:c").should.include? "extra argument for -E: c"
  complaint_about("-Eklingon", "-e1").should.include? "unknown encoding name - klingon"
  complaint_about("-U", "-E:ascii").should.include? "default_internal already set to UTF-8"
  complaint_about("--backtrace-limit=3x").should.include? "wrong limit for backtrace length"
  complaint_about("-C", "nowhere").should.include? "Can't chdir to nowhere"
  complaint_about("-s", "-e1", "--", "-a!").should.include? "invalid name for global variable - -a!"
end

it "warns of an unknown feature or category, and runs on" do
  outcome = run_ruby("--enable=wings", "-W:gloom", "-e", "print 1")
  outcome.errors.should.match?(/unknown argument for --enable: 'wings'.*unknown warning category: 'gloom'/m)
  outcome.output.should == "1"
end

it "accepts the options of CRuby's JIT compilers" do
  run_ruby("--yjit", "--yjit-call-threshold=5", "--disable=zjit", "--parser=prism", "-e", "print 1").to_a.should == ["1", "", 0]
end

it "lets the last warning option win" do
  probe = "p [$VERBOSE, Warning[:deprecated], Warning[:performance]]"
  output_of("-w", "-W0", "-e", probe).should == "[nil, false, false]\n"
  output_of("-W:no-deprecated", "-w", "-W:performance", "-e", probe).should == "[true, true, true]\n"
  output_of("--disable-gems", "-d", "-e", "#{probe}, $DEBUG").should == "[true, false, false]\ntrue\n"
end

it "switches features by any spelling" do
  output_of("--enable", "frozen", "--disable=did_you_mean,jit", "-e", "p ''.frozen?, defined?(DidYouMean)").should == "true\nnil\n"
  output_of("--disable-all", "-e", "p defined?(Gem), respond_to?(:gem, true)").should == "nil\nfalse\n"
end

it "sets the encodings of the source, the arguments and the streams" do
  output_of("-Ke", "-e", "puts __ENCODING__, ARGV[0].encoding", "a").should == "EUC-JP\nEUC-JP\n"
  output_of("-Eiso-8859-1:utf-8", "-e", "print $stdin.read.bytes", input: "\xE9").should == "[195, 169]"
end

it "shortens reported backtraces" do
  run_ruby("--backtrace-limit", "1", "-e", "def f(n) = n == 0 ? raise('x') : f(n - 1); f(5)").errors.lines.last.should == "\t ... 5 levels...\n"
end

it "turns leading switches into global variables" do
  output_of("-s", "a.rb", "-dry-run", "-n=1=2", "--", "-x", files: { "a.rb" => "p $dry_run, $n, ARGV" }).should == %(true\n"1=2"\n["-x"]\n)
end

it "reads each folder of -I from where the command then is" do
  output_of("-Ia", "-C..", "-Ib", "-e", "p $:[0, 2].map { File.dirname(_1) == Dir.pwd }").should == "[false, true]\n"
end

it "finds a script in RUBYPATH before PATH" do
  in_folder_with("tool" => "print File.dirname($0)") do |first|
    in_folder_with("tool" => "print :second") do |second|
      with_environment("RUBYPATH" => first, "PATH" => "#{second}:#{ENV.fetch('PATH')}") { output_of("-S", "tool").should == first }
      with_environment("PATH" => "#{second}:#{ENV.fetch('PATH')}") { output_of("-S", "tool").should == "second" }
    end
  end
end

it "puts the command line before RUBYOPT, and that before RUBYLIB" do
  with_environment("RUBYOPT" => " w -I /b\t-U --enable=frozen-string-literal", "RUBYLIB" => "c::/d") do
    output_of("-W0", "-I/a", "-E:ascii", "-e", "p $:[0, 4], $VERBOSE, Encoding.default_internal.name, ''.frozen?")
      .should == %(["/a", "/b", "c", "/d"]\nnil\n"US-ASCII"\ntrue\n)
    output_of("--disable=rubyopt", "-e", "p $VERBOSE").should == "false\n"
  end
end

it "refuses an instruction in RUBYOPT" do
  with_environment("RUBYOPT" => "-wn") { complaint_about("-e1").should.include? "invalid switch in RUBYOPT: -n" }
end

it "takes the options of the shebang line" do
  output_of("-W0", "a.rb", "-x", files: { "a.rb" => "#!/usr/bin/ruby -w -s\r\np $VERBOSE, $x" }).should == "true\ntrue\n"
  output_of(input: "#!/opt/ruby-4/bin/ruby -l\nprint 1").should == "1\n"
end

it "starts at the Ruby in another kind of file" do
  letter = "Dear reader,\n#!ruby\n# encoding: ascii\np __LINE__, __ENCODING__.name, DATA.read\n__END__\nYours\n"
  output_of("-x", "a", files: { "a" => letter }).should == %(4\n"US-ASCII"\n"Yours\\n"\n)
  output_of("a", files: { "a" => "#!/bin/sh\nexit 3\n#!ruby\nprint __LINE__" }).should == "4"
  complaint_about("a", files: { "a" => "#!/bin/sh\n" }).should.include? "no Ruby script found in input (LoadError)"
end

it "leaves on standard input what follows the program there" do
  output_of(input: "p DATA.equal?(STDIN), gets\n__END__\nrest\n").should == %(true\n"rest\\n"\n)
end

it "shows a new $0 as the process's title" do
  output_of("-e", "$0 = 'worker'; print File.read('/proc/self/cmdline')[/[^\\0]*/], Process.argv0").should == "worker-e"
end

it "converts and freezes the arguments" do
  output_of("-Eiso-8859-1:utf-8", "-e", "p ARGV[0].bytes, ARGV[0].frozen?", "\xE9").should == "[195, 169]\ntrue\n"
  output_of("-Eascii", "-e", "p ARGV.map { _1.encoding == Encoding::BINARY }", "a", "é").should == "[false, true]\n"
end

it "takes options as the system hands them on from a #! line with CRLF" do
  run_ruby("-W0\r", "--disable-gems\r", "-e", "p $VERBOSE, defined?(Gem)").to_a.should == ["nil\nnil\n", "", 0]
end

it "reads no program from standard input after --verbose" do
  output_of("--verbose", input: "print 1").should == ""
  output_of("--verbose", "-", input: "print $VERBOSE").should == "true"
end

it "checks the syntax for --dump=syntax" do
  output_of("--dump=syntax", "-e", "abort").should == "Syntax OK\n"
end

it "gives no file the number of a closed standard stream" do
  in_folder_with do
    system(RbConfig.ruby, "-e", "File.open('log', 'w') { _1.print(_1.fileno > 2, STDIN.read) }; puts 1", in: :close, out: :close)
    [File.read("log"), $?.exitstatus].should == ["true", 0]
  end
end

it "underlines a failing call unless that is switched off" do
  underlines = ->(*options) { run_ruby(*options, "a.rb", files: { "a.rb" => "nil.brew\n" }).errors.include?("^^^^") }
  [underlines.(), underlines.("-rerror_highlight"), underlines.("--disable=error_highlight"), underlines.("--disable-gems")]
    .should == [true, true, false, false]
end
