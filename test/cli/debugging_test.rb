# frozen_string_literal: true

require_relative "../support/subprocess"

def errors_of(*options, source) = run_ruby("--disable-gems", *options, "-e", source).errors

it "prints each exception as it is raised, but not an exit" do
  errors_of("-d", "(raise 'spilt') rescue nil\n{}.fetch(1) rescue nil\nexit").should ==
    "Exception 'RuntimeError' at -e:1 - spilt\nException 'KeyError' at -e:2 - key not found: 1\n"
end

it "follows $DEBUG while the program runs" do
  errors_of("[true, false].each { |on| $DEBUG = on; (raise on.to_s) rescue nil }").should == "Exception 'RuntimeError' at -e:1 - true\n"
end

it "says where a frozen literal was made" do
  source = "first = 'tea'\nsecond = 'tea'\nsecond << first"
  errors_of("--enable=frozen-string-literal", "--debug=frozen-string-literal", source).should.include?(%("tea", created at -e:2 ))
  errors_of("--enable=frozen-string-literal", source).should.include?('"tea" (FrozenError)')
end

it "says where a literal that will be frozen was made" do
  errors_of("-W:deprecated", "--debug-frozen-string-literal", "text = 'tea'\ntext << 'pot' << 's'").should ==
    "-e:2: warning: literal string will be frozen in the future\n-e:1: info: the string was created here\n"
end

it "hides a literal's origin from the program" do
  run_ruby("--debug=frozen", "-e", "p 'a'.instance_variables, Marshal.dump('a') == Marshal.dump(97.chr('UTF-8'))").output.should == "[]\ntrue\n"
end
