# frozen_string_literal: true

require "pty"

it "runs a command on a terminal that controls it" do
  reader, writer, pid = PTY.spawn({ "WORD" => "got" }, "sh", "-c", 'read -r line </dev/tty; echo "$WORD $line"; read -r line; exit 3')
  writer.puts "this"
  [reader.gets, reader.gets, PTY.check(pid)].should == ["this\r\n", "got this\r\n", nil]
  writer.puts
  error = -> { Thread.pass until PTY.check(pid, true) }.should_raise PTY::ChildExited, "pty - exited: #{pid}"
  error.status.exitstatus.should == 3
end

it "raises if there is no such program" do
  -> { PTY.spawn("/no/such/program") }.should_raise Errno::ENOENT
end

it "closes both sides after a block" do
  PTY.open { |sides| sides }.map(&:closed?).should == [true, true]
end
