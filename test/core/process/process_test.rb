# frozen_string_literal: true

require_relative "../../support/subprocess"

it "passes several words to a program without a shell" do
  IO.popen(["printf", "%s|", "a b", "$HOME; *"], &:read).should == "a b|$HOME; *|"
end

it "gives a line with shell syntax to the shell" do
  `echo a | tr a b; exit 3`.should == "b\n"
  [$?.exitstatus, $?.success?, $?.to_s].should == [3, false, "pid #{$?.pid} exit 3"]
end

it "tells a program that failed from one that is missing" do
  in_folder_with { [system("true"), system("false"), system("./absent"), $?.exitstatus].should == [true, false, nil, 127] }
  -> { spawn("true", chdir: "/dev/null/x") }.should_raise Errno::ENOTDIR, "Not a directory - /dev/null/x"
end

it "sets up a child's environment, mask, limits and descriptors" do
  in_folder_with do
    line = "echo $GREETING $HOME; umask; ulimit -n >&2"
    system({ "GREETING" => "hi", "HOME" => nil }, line, umask: 0o27, rlimit_nofile: 99, out: "log", err: %i[child out])
    File.read("log").should == "hi\n0027\n99\n"
  end
end

it "can swap a child's descriptors" do
  run_ruby("-e", "system('echo a; echo b >&2', 1 => 2, 2 => 1)").to_a.should == ["b\n", "a\n", 0]
end

it "talks both ways to a child" do
  IO.popen("sort", "r+") do |io|
    io.puts("b", "a")
    io.close_write
    io.read.should == "a\nb\n"
  end
end

it "ends a forked block with the exit handlers, and without the parent's ensure clauses" do
  script = "print 0; at_exit { print 2 }; begin; Process.wait(fork { print 1; exit 4 }); ensure; print $?.exitstatus; end"
  run_ruby("-e", script).output.should == "01242"
end

it "reports the signal that ended a child" do
  pid = spawn("sleep", "60")
  Process.kill(:TERM, pid)
  Process.wait2(pid).last.termsig.should == Signal.list["TERM"]
end

it "runs a trap before kill returns" do
  seen = []
  previous = trap("USR1") { |number| seen << Signal.signame(number) }
  Process.kill("USR1", $$)
  seen.should == ["USR1"]
  trap("USR1", previous)
end

it "runs a trap while the main thread waits" do
  run_ruby("-e", "trap(:USR2) { exit 5 }; spawn('kill -USR2 $PPID'); IO.pipe { |reader, _| reader.read }").status.should == 5
end

it "raises for a signal that has no trap" do
  run_ruby("-e", "begin; Process.kill(:INT, $$); sleep; rescue Interrupt => e; p e.signo; end").output.should == "2\n"
end

it "ends quietly when nobody reads its output" do
  IO.pipe do |reader, writer|
    IO.popen([RbConfig.ruby, "-e", "loop { puts 1 }", { err: writer }], &:gets).should == "1\n"
    writer.close
    [reader.read, $?.termsig].should == ["", Signal.list["PIPE"]]
  end
end

it "keeps ENV and the process's environment the same" do
  ENV["CARMINE_TEST"] = "a=b"
  [ENV.fetch("CARMINE_TEST"), `printenv CARMINE_TEST`, ENV.to_h["CARMINE_TEST"]].should == ["a=b", "a=b\n", "a=b"]
  ENV.delete_if { |name, _| name == "CARMINE_TEST" }
  -> { ENV.fetch("CARMINE_TEST") }.should_raise KeyError, 'key not found: "CARMINE_TEST"'
  -> { ENV["A"] = "\0" }.should_raise ArgumentError
end
