# frozen_string_literal: true

require_relative "../../support/subprocess"

it "is there without a require, and gains the library's methods with one" do
  run_ruby("-e", "p Pathname('a').respond_to?(:find); require 'pathname'; p Pathname('a').respond_to?(:find)").output.should == "false\ntrue\n"
end

it "keeps its own copy of the text, and refuses a NUL" do
  text = +"a"
  path = Pathname.new(text)
  text << "b"
  path.to_s << "c"
  path.inspect.should == "#<Pathname:a>"
  Pathname(path).should.equal?(path)
  -> { Pathname.new("a\0") }.should_raise ArgumentError
  -> { Pathname.new(nil) }.should_raise TypeError
end

it "cancels dots only at the seam when it appends" do
  { %w[a/b ../c] => "a/c", %w[a/../b c/../d] => "a/../b/c/../d", %w[/ ../x] => "/x", %w[.. ..] => "../..", %w[a /b] => "/b",
    %w[a/ .] => "a", %w[. .] => ".", %w[a b/] => "a/b/" }.each { |(left, right), sum| (Pathname(left) + right).to_s.should == sum }
  Pathname("a").join("b", "/c", "d").to_s.should == "/c/d"
end

it "cleans a path, minding links if asked" do
  Pathname("a//b/../c/.").cleanpath.to_s.should == "a/c"
  Pathname("a//b/../c/.").cleanpath(true).to_s.should == "a/b/../c/."
  Pathname("/../a/").cleanpath(true).to_s.should == "/a/"
end

it "walks up and down, and sorts a folder's contents right after it" do
  Pathname("/a/b").ascend.map(&:to_s).should == %w[/a/b /a /]
  Pathname("a/b/").descend.map(&:to_s).should == %w[a a/b/]
  %w[a.b a/b a].map { |text| Pathname(text) }.sort.map(&:to_s).should == %w[a a/b a.b]
end

it "gives the block of sub its match" do
  Pathname("a.rb").sub(/\.(\w+)/) { "-#{$1}" }.to_s.should == "a-rb"
  Pathname("x.d/.rc").sub_ext(".c").to_s.should == "x.d/.rc.c"
end

it "finds a route that leads from any absolute path to any other" do
  random = Random.new(6)
  path = -> { Pathname("/#{Array.new(random.rand(6)) { ['a', 'b', '.', '..', ''].sample(random:) }.join('/')}") }
  300.times do
    from = path.call.cleanpath
    to = path.call
    (from + to.relative_path_from(from)).cleanpath.should == to.cleanpath
  end
  -> { Pathname("a").relative_path_from("/b") }.should_raise ArgumentError, 'different prefix: "" and "/b"'
end

it "makes, lists and removes files" do
  in_folder_with do
    folder = Pathname("x/y").mkpath(mode: 0o700)
    (folder.stat.mode & 0o777).should == 0o700
    (folder / "f.txt").write("one\ntwo\n")
    folder.children.should == [Pathname("x/y/f.txt")]
    Pathname("x").glob("**/*.txt").first.readlines(chomp: true).should == %w[one two]
    folder.children.each(&:delete)
    folder.should.empty?
    folder.unlink
    folder.exist?.should == false
  end
end
