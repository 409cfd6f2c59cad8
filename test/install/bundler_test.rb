# frozen_string_literal: true

require_relative "../support/gem_sandbox"
require_relative "../support/gem_server"

GemSandbox.open do |box|
  it "installs from a path, from git and from a server over TLS" do
    repository = box.write_gem("milk", "3.0")
    [%w[init --quiet], %w[add .], %w[commit --quiet --message=First]].each { |words| box.run("git", *words, chdir: repository) }
    gems = [box.build_gem("saucer", "1.1"), box.build_gem("saucer", "2.0"), box.build_gem("cup", settings: "spec.add_dependency 'saucer', '~> 1.0'")]
    GemServer.open(gems) do |server|
      box.write("server.pem" => server.certificate.to_pem, "app/Gemfile" => <<~RUBY)
        source "#{server.url}"
        gem "cup", platforms: :ruby
        gem "milk", git: "file://#{repository}"
        gem "sugar", path: "#{box.write_gem('sugar', '4.0')}"
      RUBY
      box.environment["BUNDLE_PATH"] = "vendor bundle"
      box.run("bundle", "install", chdir: "app", env: { "SSL_CERT_FILE" => box.path("server.pem") }).should.include?("4 gems now installed")
      server.requests.grep(/\.gem\z/).sort.should == ["/gems/cup-1.0.gem", "/gems/saucer-1.1.gem"]
    end
    File.read(box.path("app/Gemfile.lock")).should.include?("saucer (1.1) sha256=#{Digest::SHA256.file(gems.first)}")
  end

  it "loads the bundle, with the gems for `platforms: :ruby`, and nothing else" do
    script = "Bundler.require; puts Cup::VERSION, Milk::VERSION, Sugar::VERSION; $stdout.flush; require 'csv'"
    output = box.run_failing("bundle", "exec", "ruby", "-e", script, chdir: "app")
    output.should.start_with?("1.0\n3.0\n4.0\n-e:1: warning: csv used to be loaded from the standard library")
    output.should.include?("cannot load such file -- csv")
  end

  it "runs a gem's command by `bundle exec` and by a binstub" do
    box.run("bundle", "exec", "saucer", "a b", chdir: "app").should == "1.1 #{RUBY_ENGINE} a b\n"
    box.run("bundle", "binstubs", "milk", chdir: "app")
    File.read(box.path("app/bin/milk")).should.start_with?("#!/usr/bin/env ruby\n")
    box.run(box.path("app/bin/milk"), env: { "BUNDLE_PATH" => box.path("app/vendor bundle") }).should == "3.0 #{RUBY_ENGINE}\n"
  end
end

GemSandbox.open do |box|
  it "resolves a Gemfile that names default and bundled gems" do
    box.write("Gemfile" => "ruby '~> 4.0'\ngem 'json', '~> 2.18'\ngem 'psych'\ngem 'bigdecimal'\ngem 'rake'\n", "Rakefile" => <<~RUBY)
      Bundler.require
      task(:default) { puts JSON.generate(Psych.safe_load("sum: '\#{BigDecimal('0.1') + BigDecimal('0.2')}'")) }
    RUBY
    box.run("bundle", "install", "--local")
    box.run("bundle", "exec", "rake").should == %({"sum":"0.3e0"}\n)
  end

  next unless RUBY_ENGINE == "carmine"

  it "says that a gem needs a C extension" do
    gem = box.build_gem("whistle", files: { "extconf.rb" => "require 'mkmf'; have_header('stdio.h')" }, settings: "spec.extensions = ['extconf.rb']")
    box.write("native/Gemfile" => "source 'file://#{box.path('no_gems')}'\ngem 'whistle'", "native/vendor/cache/whistle-1.0.gem" => File.binread(gem))
    box.run_failing("bundle", "install", "--local", chdir: "native").should.include?("whistle-1.0 needs a C extension")
  end
end
