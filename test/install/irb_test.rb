# frozen_string_literal: true

require_relative "../support/gem_sandbox"
require "io/console"
require "pty"

# A program in a pseudo-terminal, and the little of a terminal that Reline asks questions of.
class Terminal
  ESCAPE = /\e\[[\d;?]*[a-zA-Z]/
  PASTE_MODE = "\e[?2004h" # Reline switches it on when it starts to read a new input.

  def self.open(box, *command)
    environment = box.environment.merge("TERM" => "xterm-256color")
    PTY.open do |master, slave|
      master.winsize = [24, 100]
      pid = spawn(environment, "setsid", "--ctty", *command, 0 => slave, 1 => slave, 2 => slave, chdir: box.folder, unsetenv_others: true)
      slave.close
      yield terminal = new(master, pid)
    ensure
      terminal&.close
    end
  end

  def initialize(master, pid)
    @master = master
    @pid = pid
    @unread = +""
  end

  # Gives what was written up to the end of `text`, which colours may interrupt.
  def expect(text)
    pattern = Regexp.new(text.chars.map { |character| Regexp.escape(character) }.join("(?:#{ESCAPE})*"))
    read_more(text) until (found = pattern.match(@unread.scrub))
    Testing.check(true) { nil }
    @unread = found.post_match
    found.pre_match + found[0]
  end

  def type(keys) = @master.write(keys)

  # Between inputs the terminal is not raw, and would take a control key for itself.
  def type_at(prompt, keys)
    expect(PASTE_MODE)
    expect(prompt)
    type(keys)
  end

  def exit_status
    Process.wait2(@pid).last.exitstatus.tap { @pid = nil }
  end

  def close
    Process.kill(:KILL, @pid) && Process.wait(@pid) if @pid
  end

  private

  def read_more(wanted)
    @master.wait_readable(30) or raise Errno::EIO
    @unread << @master.readpartial(4096).force_encoding("UTF-8")
    type("\e[1;1R") while @unread.b.include?("\e[6n") && (@unread = @unread.b.sub("\e[6n", "").force_encoding("UTF-8"))
  rescue Errno::EIO
    raise Testing::Failure, "expected #{wanted.inspect} in #{@unread.inspect}"
  end
end

GemSandbox.open do |box|
  Terminal.open(box, "irb") do |irb|
    it "colours the input and the result" do
      irb.type_at("irb(main):001> ", "[6 * 7, 'thé']")
      irb.expect("\e[34m\e[1m6")
      irb.type("\r")
      irb.expect("=> ")
      irb.expect(%([42, "thé"])).should.start_with?("[\e[34m\e[1m42\e[0m, \e[31m")
    end

    it "indents an unfinished input, and lets an earlier line of it be edited" do
      irb.type_at(":002> ", "def double(n)\r")
      irb.expect(":003*   ")
      irb.type("n * 3\r")
      irb.expect(":004* ")
      irb.type("end\e[A\C-e\x7F2\e[B\C-e\r")
      irb.expect("=> :double")
      irb.type_at(":005> ", "double(21)\r")
      irb.expect("=> 42")
    end

    it "offers completions, and takes one on Tab" do
      irb.type_at(":006> ", "'tea'.capi")
      irb.expect("'tea'.capitalize!")
      irb.type("\t\r")
      irb.expect('=> "Tea"')
    end

    it "reports an error, and goes on" do
      irb.type_at(":007> ", "doubel(1)\r")
      irb.expect("Did you mean?  double")
    end

    it "interrupts a running input on Control-C" do
      irb.type_at(":008> ", "puts :busy.upcase; loop { }\r")
      irb.expect("BUSY")
      irb.type("\C-c")
      irb.expect("IRB::Abort")
    end

    it "ends on Control-D, and saves its history" do
      irb.type_at(":009> ", "\C-d")
      irb.exit_status.should == 0
      File.read(box.path("home/.irb_history")).should.include?("def double(n)\\\n  n * 2\\\n")
    end
  end

  it "opens on binding.irb, where locals can be read and changed" do
    box.write("brew.rb" => "def brew(cups)\n  binding.irb\n  puts \"poured \#{cups}\"\nend\nbrew(2)\n")
    Terminal.open(box, "ruby", "brew.rb") do |program|
      program.expect("brew.rb @ line 2")
      program.expect("=> 2:   binding.irb")
      program.type_at(":001> ", "cups += 40\r")
      program.expect("=> 42")
      program.type_at(":002> ", "\C-d")
      program.expect("poured 42")
      program.exit_status.should == 0
    end
  end
end
