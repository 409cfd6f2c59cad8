# frozen_string_literal: true

require_relative "../support/subprocess"

unless File.directory?(RbConfig::CONFIG["rubylibdir"])
  it("needs Ruby's library, which this build was not given") { -> { require "optparse" }.should_raise LoadError }
  return
end

RUNNER = File.expand_path("../../spec/runner/main.rb", __dir__)

# Stands in for MSpec: each "spec" is Ruby that writes the results itself.
FAKE_MSPEC = <<~'RUBY'
  results = File.open(ENV.fetch("SPEC_RESULTS"), "w").tap { |file| file.sync = true }
  define_method(:report) { |*texts| results.puts(texts.map(&:dump).join("\t")) }
  load ARGV.last
  results.puts "finished"
RUBY

def with_checkout(specs)
  in_folder_with("baseline.tsv" => "# A comment.\n#{specs.keys.map { |name| "core/#{name}\t2\n" }.join}") do |folder|
    %w[bin core].each { |name| Dir.mkdir(name) }
    File.write("bin/mspec-run", FAKE_MSPEC)
    specs.each { |name, source| File.write("core/#{name}", source) }
    options = ["--specs", folder, "--mspec", folder, "--baseline", "#{folder}/baseline.tsv", "--tags", "#{folder}/tags"]
    yield ->(*arguments) { run_ruby(RUNNER, *options, *arguments) }, folder
  end
end

it "says how to get a missing checkout" do
  run_ruby(RUNNER, "--specs", "/no/such/folder").errors.should.include? "git clone"
end

it "caps each file's score, and counts a crash or a hang as all failed" do
  specs = { "many_spec.rb" => "3.times { |n| report n.to_s }", "crash_spec.rb" => "report 'a'; Process.kill(:KILL, $$)", "hang_spec.rb" => "report 'a'; sleep" }
  with_checkout(specs) do |run, _folder|
    outcome = run.call("--timeout", "3")
    outcome.output.should.match?(%r{^total +2 / +6 +33\.3%$})
    outcome.output.should.match?(/crashed with SIGKILL.*timed out/m)
    outcome.status.should == 1
  end
end

it "fails on a new failure, and on a tagged example that passes" do
  with_checkout("a_spec.rb" => "report 'works'; report 'breaks (badly)', 'Expected (1) to be 2'") do |run, _folder|
    [run.call.status, run.call("--update-tags").status, run.call("core").status].should == [1, 0, 0]
    File.read("tags/core/a_tags.txt").should == "fails(Expected [1] to be 2):breaks (badly)\n"
    File.write("core/a_spec.rb", "report 'works'; report 'breaks (badly)'")
    run.call.output.should.include? "PASSES core/a_spec.rb: breaks (badly)"
  end
end

it "writes reports in which an example's text stays text" do
  with_checkout("a_spec.rb" => %(report '<b>', '"x"')) do |run, folder|
    run.call(*%w[json junit html record].flat_map { |form| ["--#{form}", "#{folder}/#{form}"] })
    File.read("json").should.include? '"failures":[{"description":"<b>","reason":"\u0022x\u0022"}]'
    File.read("junit").should.include? 'name="&lt;b&gt;"><failure message="&quot;x&quot;"/>'
    File.read("html").should.include? "&lt;b&gt;<dd>&quot;x&quot;"
    File.read("record").should == "core/a_spec.rb\t0\n"
  end
end
