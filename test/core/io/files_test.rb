# frozen_string_literal: true

require_relative "../../support/subprocess"

it "takes paths apart" do
  paths = ["/", "a", "//a//b.tar.gz//", ".profile", "a.b/c", ""]
  paths.map { |path| File.dirname(path) }.should == ["/", ".", "/a", ".", "a.b", "."]
  paths.map { |path| File.basename(path, ".*") }.should == ["/", "a", "b.tar", ".profile", "c", ""]
  paths.map { |path| File.extname(path) }.should == ["", "", ".gz", "", "", ""]
end

it "expands any relative path to one that is clean and names the same place" do
  random = Random.new(3)
  200.times do
    parts = Array.new(random.rand(8)) { ["a", "b.", "..", ".", "..."].sample(random:) }
    expected = parts.each_with_object(%w[x y]) { |part, names| part == ".." ? names.pop : part == "." || names.push(part) }
    File.expand_path(File.join(".", parts), "/x/y").should == "/#{expected.join("/")}"
  end
end

it "refuses a path with a NUL in it" do
  -> { File.read("a\0b") }.should_raise ArgumentError, "path name contains null byte"
end

it "names the path in an error" do
  in_folder_with { -> { File.open("absent") }.should_raise Errno::ENOENT, "No such file or directory @ rb_sysopen - absent" }
end

it "reports and changes a file's status" do
  in_folder_with("a" => "12345") do
    File.chmod(0o640, "a")
    File.utime(0, Time.at(1, 5, :nsec), "a")
    File.symlink("a", "link")
    File.stat("link").then { |status| [status.size, status.mode, status.mtime.nsec] }.should == [5, 0o100640, 5]
    [File.ftype("link"), File.realpath("link"), File.size?("absent")].should == ["link", File.realpath("a"), nil]
  end
end

it "globs in order, past hidden folders and links" do
  in_folder_with do
    %w[b b/c .hidden].each { |name| Dir.mkdir(name) }
    %w[a.rb b/c/d.rb b/e.txt .hidden/f.rb z.rb].each { |name| File.write(name, "") }
    File.symlink("..", "b/up")
    Dir["**/*.rb"].should == %w[a.rb b/c/d.rb z.rb]
    Dir["{z,a}.r[a-c]"].should == %w[z.rb a.rb]
    Dir.glob("*/", base: "b").should == %w[c/ up/]
    Dir.glob("**/f.rb", File::FNM_DOTMATCH).should == %w[.hidden/f.rb]
    Dir.children("b").sort.should == %w[c e.txt up]
  end
end

it "matches patterns as the equivalent Regexp does" do
  random = Random.new(5)
  pieces = { "*" => ".*", "?" => ".", "a" => "a", "é" => "é", "[!a]" => "[^a]", "\\*" => "\\*" }
  1000.times do
    pattern = Array.new(random.rand(6)) { pieces.keys.sample(random:) }
    name = Array.new(random.rand(6)) { %w[a é * /].sample(random:) }.join
    File.fnmatch?(pattern.join, name).should == /\A#{pieces.values_at(*pattern).join}\z/.match?(name)
  end
end

it "goes back to the old directory when a chdir block raises" do
  in_folder_with do |folder|
    -> { Dir.chdir("/") { raise "out" } }.should_raise RuntimeError, "out"
    Dir.pwd.should == folder
  end
end

it "lets one holder at a time lock a file" do
  in_folder_with("lock" => "") do
    first, second = Array.new(2) { File.open("lock") }
    first.flock(File::LOCK_EX)
    second.flock(File::LOCK_EX | File::LOCK_NB).should == false
    waiter = Thread.new { second.flock(File::LOCK_EX) }
    first.close
    waiter.value.should == 0
  end
end

it "knows its place in a file whose CRLFs it converts" do
  random = Random.new(1)
  lines = Array.new(5000) { ("x" * random.rand(40)) + ["\r\n", "\n"].sample(random:) }
  in_folder_with("text" => lines.join) do
    File.open("text", "rt") do |file|
      offset = 0
      lines.all? { |line| file.gets == line.delete("\r") && file.pos == (offset += line.size) }.should == true
    end
    File.open("text", "r+t") { |file| 10.times { file.gets }.then { file.write("!") } }
    File.binread("text").index("!").should == lines.first(10).sum(&:size)
  end
end
