# frozen_string_literal: true

require "io/console"
require "io/console/size"
require "pty"

it "changes a terminal's mode for a block, however that ends" do
  PTY.open do |master, slave|
    [slave.noecho(&:echo?), slave.raw { slave.cooked(&:echo?) }].should == [false, true]
    -> { slave.raw { raise IOError } }.should_raise IOError
    slave.echo?.should == true
    slave.console_mode = slave.console_mode.raw
    master.write("\r")
    [slave.getch, slave.getch(min: 0), slave.echo?].should == ["\r", nil, false]
  end
end

it "has a window size and a name" do
  PTY.open do |master, slave|
    master.winsize = [24, 132]
    [slave.winsize, slave.ttyname].should == [[24, 132], slave.path]
  end
  IO.default_console_size.size.should == 2
  IO.pipe { |reader, _writer| -> { reader.winsize }.should_raise Errno::ENOTTY }
end

it "moves the cursor, and asks where it is" do
  PTY.open do |master, slave|
    slave.goto(1, 2).cursor_up(-3).erase_line(2)
    master.read(14).should == "\e[2;3H\e[3B\e[2K"
    terminal = Thread.new { master.read(4).tap { master.write("\e[5;7R") } }
    [slave.cursor, terminal.value].should == [[4, 6], "\e[6n"]
  end
end

it "asks for a password without showing it" do
  PTY.open do |master, slave|
    asker = Thread.new { slave.getpass("? ") }
    Thread.pass while slave.echo?
    master.write("secret\n")
    [asker.value, master.read(4)].should == ["secret", "? \r\n"]
  end
end

it "gives a StringIO the reading methods, and denies those of Windows" do
  require "stringio"
  StringIO.new("é").getch.should == "é"
  $stdin.respond_to?(:pressed?).should == false
end
