# frozen_string_literal: true

require_relative "../../support/subprocess"

it "requires a file once, under any of its names" do
  in_folder_with("once.rb" => "($loads ||= []) << __FILE__") do |folder|
    File.symlink("once.rb", "link.rb")
    $LOAD_PATH << folder
    [require("once"), require("once.rb"), require("./once"), require("#{folder}/x/../once"), require("link")].should == [true, false, false, false, false]
    $LOADED_FEATURES.delete("#{folder}/once.rb")
    [require("once"), load("once.rb")].should == [true, true]
    $loads.should == ["#{folder}/once.rb"] * 3
  end
end

it "tries again after a failure" do
  in_folder_with("fails.rb" => "raise IOError") { 2.times { -> { require "./fails" }.should_raise IOError } }
  -> { require "no/such" }.should_raise(LoadError, "cannot load such file -- no/such").path.should == "no/such"
end

it "makes a second thread wait for the first to finish loading" do
  in_folder_with("slow.rb" => "sleep 0.05; SLOW = 1") do
    Array.new(2) { Thread.new { [require("./slow"), SLOW] } }.map(&:value).sort_by(&:inspect).should == [[false, 1], [true, 1]]
  end
end

it "autoloads a constant on first use" do
  in_folder_with("later.rb" => "class Later; def self.name_twice = name * 2; end") do |folder|
    Object.autoload(:Later, "#{folder}/later")
    [Object.autoload?(:Later), Later.name_twice, Object.autoload?(:Later)].should == ["#{folder}/later", "LaterLater", nil]
  end
end

it "loads into a wrapping module" do
  in_folder_with("wrapped.rb" => "WRAPPED = 1") do
    load "./wrapped.rb", (wrapper = Module.new)
    [wrapper::WRAPPED, defined?(WRAPPED)].should == [1, nil]
  end
end

it "describes its installation" do
  File.executable?(RbConfig.ruby).should == true
  RbConfig::CONFIG["ruby_version"].should == "4.0.0"
  $LOAD_PATH.should.include? RbConfig::CONFIG["rubylibdir"]
end

it "follows the links in a folder of the load path, also after the folder has been replaced" do
  in_folder_with do |folder|
    %w[old new].each do |name|
      Dir.mkdir(name)
      File.write("#{name}/linked_#{name}.rb", "$linked = __FILE__")
      File.symlink(name, "#{name}_link")
      $LOAD_PATH.unshift("#{folder}/#{name}_link")
      require "linked_#{name}"
      $linked.should == "#{folder}/#{name}/linked_#{name}.rb"
      $LOAD_PATH.shift
    end
  end
end

it "requires an extension again after it was forgotten" do
  run_ruby("-e", "2.times { p require('io/console'); $\".reject! { _1.include?('console') } }").output.should == "true\ntrue\n"
end

it "has the whole of Pathname, whether the library or the class is named first" do
  run_ruby("-rpathname", "-e", "p Pathname('a') + 'b', Pathname.respond_to?(:mktmpdir)").output.should == "#<Pathname:a/b>\ntrue\n"
  run_ruby("-e", "p require('pathname.so'), Pathname('a'), require('pathname')").output.should == "false\n#<Pathname:a>\ntrue\n"
end

it "does not take a broken C extension for a missing file" do
  in_folder_with("native.so" => "") { -> { require "./native" }.should_raise(LoadError, /native\.so/).path.should == nil }
end

it "names a loaded file by its full path, unless it was only found in the working directory" do
  in_folder_with("named.rb" => "$loaded_as = __FILE__") do
    ["./named.rb", "named.rb"].map { |name| load(name) && $loaded_as }.should == [File.expand_path("named.rb"), "named.rb"]
  end
end

it "tells apart loaded files of one name in different folders" do
  in_folder_with("twin.rb" => "") do |folder|
    Dir.mkdir(".inner")
    File.write(".inner/twin.rb", "")
    $LOAD_PATH << folder
    [require(".inner/twin"), require("twin"), require(".inner/../twin"), require(".inner//twin")].should == [true, true, false, false]
    -> { require "inner/twin" }.should_raise LoadError
  end
end

it "knows a file again through a linked folder" do
  in_folder_with("linked.rb" => "$folder = __dir__") do |folder|
    File.symlink(".", "link")
    [require("#{folder}/link/linked"), $folder, require("#{folder}/linked")].should == [true, folder, false]
  end
end

it "gives `require` one line of a backtrace, with RubyGems or without" do
  files = { "where.rb" => "puts caller", "main.rb" => "Gem::Version if defined?(Gem)\nrequire './where'" }
  run_ruby("main.rb", files:).output.should == "main.rb:2:in 'Kernel#require'\nmain.rb:2:in '<main>'\n"
end
