# frozen_string_literal: true

require_relative "../support/subprocess"

def filter(input, *arguments) = run_ruby(*arguments, input:).output

# The exit status, and every file that is there afterwards.
def edit(files, *arguments)
  in_folder_with(files) do
    system(RbConfig.ruby, *arguments, *files.keys, err: File::NULL)
    [$?.exitstatus, Dir.children(".").sort.to_h { |name| [name, File.read(name)] }]
  end
end

it "runs BEGIN and END once, around the lines" do
  filter("1\n2\n", "-ne", "sum += $_.to_i; END { print sum }; BEGIN { sum = 10 }").should == "13"
end

it "takes next and break as the loop's" do
  filter("a\nb\nc\nd\n", "-pe", "next if /a/; break if /c/").should == "b\n"
  filter("", "-cne", "next").should == "Syntax OK\n"
end

it "leaves the program's text and lines as they are" do
  run_ruby("-n", "a.rb", input: "x\n", files: { "a.rb" => "print __LINE__, DATA.read # end\n__END__\nend" }).output.should == "1end"
  filter("x\n", "-pe", "").should == "x\n"
end

it "splits and chomps" do
  filter("a:b\nc;d\n", "-F[:;]", "-lane", "print $F.reverse.join").should == "ba\ndc\n"
  filter("a\n", "-lane", "p [$-a, $-l, $-p]").should == "[true, true, false]\n"
end

it "ends records as -0 says" do
  filter("a\0b\0", "-0", "-ne", "p $_.bytes").should == "[97, 0]\n[98, 0]\n"
  filter("a\nb\n\n\nc\n", "-00", "-ne", "p $_").should == %("a\\nb\\n\\n"\n"c\\n"\n)
  filter("a\n\nb\n", "-0777ne", "p $_").should == %("a\\n\\nb\\n"\n)
  filter("a:b:", "-l072", "-pe", "").should == "a\nb\n"
  filter("a:b", "-072l", "-pe", "").should == "a:b:"
end

it "edits the current line with Kernel's methods" do
  filter("banana!\n", "-pe", "chomp; chop; gsub(/(a)n/) { $1.upcase }; sub('b', 'c')").should == "cAAa"
  filter("", "-e", "p respond_to?(:gsub, true)").should == "false\n"
end

it "edits files in place" do
  edit({ "a" => "x\n", "b" => "y\n" }, "-i", "-pe", "$_.upcase!").should == [0, { "a" => "X\n", "b" => "Y\n" }]
  edit({ "a" => "x\n" }, "-i~", "-pe", "$_ *= 2").should == [0, { "a" => "x\nx\n", "a~" => "x\n" }]
end

it "writes to the file that it has read to its end" do
  edit({ "a" => "1\n2\n" }, "-i", "-e", "print ARGF.readlines.reverse.join").should == [0, { "a" => "2\n1\n" }]
end

it "edits the file that it opened, whatever folder it is in later" do
  edit({ "a" => "x\n" }, "-i", "-pe", "Dir.chdir('..'); $_.upcase!").should == [0, { "a" => "X\n" }]
end

it "keeps an edited file's permissions" do
  in_folder_with("a" => "x") do
    File.chmod(0o751, "a")
    system(RbConfig.ruby, "-i", "-pe", "", "a")
    (File.stat("a").mode & 0o777).should == 0o751
  end
end

if RUBY_ENGINE == "carmine"
  it "leaves the file at which it fails as it was" do
    files = { "a" => "1\n", "b" => "2\n3\n" }
    { "raise" => 1, "abort" => 1, "exit! 4" => 4, "Process.kill(:TERM, $$) && sleep" => nil }.each do |failure, status|
      edit(files, "-i", "-pe", "#{failure} if /3/; $_ = 'new'").should == [status, { "a" => "new", "b" => "2\n3\n" }]
    end
  end

  it "keeps the original if its backup cannot be made" do
    edit({ "a" => "x\n" }, "-i/bak", "-pe", "$_ = 'new'").should == [1, { "a" => "x\n" }]
  end

  it "keeps the original if the output cannot be written" do
    limit = "BEGIN { trap(:XFSZ, 'IGNORE'); Process.setrlimit(:FSIZE, 1) }"
    edit({ "a" => "xyz\n" }, "-i", "-pe", limit).should == [1, { "a" => "xyz\n" }]
  end

  it "lets no forked child finish an edit" do
    edit({ "a" => "x\n" }, "-i", "-ne", "Process.wait(fork {}); raise").should == [1, { "a" => "x\n" }]
  end
end

it "skips a folder among the files to edit" do
  edit({ "a" => "x\n", "b" => "y\n" }, "-W0", "-i", "-pe", "BEGIN { ARGV.insert(1, '.').push('.') }; $_.upcase!").should ==
    [0, { "a" => "X\n", "b" => "Y\n" }]
end
