# frozen_string_literal: true

require_relative "../support/gem_sandbox"
require_relative "../support/gem_server"

def build_with_extconf(box, name, version, extconf)
  box.build_gem(name, version, files: { "ext/extconf.rb" => "require 'mkmf'\n#{extconf}" }, settings: "spec.extensions = ['ext/extconf.rb']")
end

GemSandbox.open do |box|
  it "installs, documents, lists, runs and uninstalls a gem" do
    box.run("gem", "install", "--local", box.build_gem("teapot", "1.0"))
    box.run("gem", "install", "--local", "--document=ri", box.build_gem("teapot", "2.0"))
    File.exist?(box.path("gems/doc/teapot-2.0/ri/Teapot/cdesc-Teapot.ri")).should == true
    box.run("gem", "list", "--local", "teapot").should == "teapot (2.0, 1.0)\n"
    box.run("teapot", "_1.0_", "pour").should == "1.0 #{RUBY_ENGINE} pour\n"
    box.run("gem", "uninstall", "--all", "--executables", "teapot")
    Dir.glob("gems/{bin,gems,specifications}/*", base: box.folder).should == []
  end

  it "knows the default and bundled gems by the versions that their libraries report" do
    listed = box.run("gem", "list", "--local")
    json, psych, decimal = box.run("ruby", "-rjson", "-ryaml", "-rbigdecimal", "-e", "puts JSON::VERSION, Psych::VERSION, BigDecimal::VERSION").split
    ["json (default: #{json})", "psych (default: #{psych})", "bigdecimal (#{decimal})"].each { |line| listed.lines(chomp: true).should.include?(line) }
    listed.lines.grep_v(/\A[\w-]+ \(.*\)$/).should == []
  end

  it "installs a gem and what it needs from a server that it trusts" do
    gems = [box.build_gem("saucer", "1.1"), box.build_gem("saucer", "2.0"), box.build_gem("cup", settings: "spec.add_dependency 'saucer', '~> 1.0'")]
    GemServer.open(gems) do |server|
      box.write("server.pem" => server.certificate.to_pem)
      install = ["gem", "install", "--remote", "--clear-sources", "--source", server.url, "cup"]
      box.run_failing(*install).should.include?("certificate verify failed")
      box.run(*install, env: { "SSL_CERT_FILE" => box.path("server.pem") })
    end
    box.run("saucer").should == "1.1 #{RUBY_ENGINE}\n"
  end

  it "has what the library expects of RubyGems" do
    box.run("ruby", "-w", "-e", "require 'cgi'").should.start_with?("-e:1: warning: CGI library is removed")
  end

  next unless RUBY_ENGINE == "carmine"

  it "leaves no trace of Prism, so that libraries fall back on Ripper" do
    box.write("open.rb" => "def pour\n  if full?\n  stop\nend\n")
    box.run_failing("syntax_suggest", "open.rb").should.include?("missing `end'")
  end

  it "refuses a gem that builds a C extension, and says why" do
    gem = build_with_extconf(box, "whistle", "1.0", "create_makefile('whistle')")
    box.run_failing("gem", "install", "--local", gem).should.include?("whistle-1.0 needs a C extension, and Carmine cannot")
    Dir.glob("gems/specifications/whistle*", base: box.folder).should == []
  end

  it "refuses a gem that comes with one compiled, but not one with another shared object" do
    platform = "spec.platform = Gem::Platform::CURRENT"
    compiled = box.build_gem("spout", files: { "lib/4.0/spout.so" => "\x7FELF\0Init_spout\0" }, settings: platform)
    box.run_failing("gem", "install", "--local", compiled).should.match?(/spout-1.0-\S+ needs a C extension/)
    box.run("gem", "install", "--local", box.build_gem("lid", files: { "lib/liblid.so" => "\x7FELF\0lift\0" }, settings: platform))
  end

  it "installs a gem whose extconf.rb builds nothing on this engine" do
    extconf = "with_config('leaves') == 'green' or abort\nFile.write('Makefile', dummy_makefile($srcdir).join)"
    box.run("gem", "install", "--local", build_with_extconf(box, "strainer", "1.0", extconf), "--", "--with-leaves=green")
    box.run("strainer").should == "1.0 carmine\n"
  end

  it "installs the version of a gem whose extension is built in, and names that version when it refuses another" do
    %w[psych racc].each do |name|
      version = Gem::Specification.find_by_name(name).version.to_s
      box.run("gem", "install", "--local", build_with_extconf(box, name, version, "create_makefile('#{name}')"), env: { "GEM_HOME" => box.path(name) })
      newer = build_with_extconf(box, name, "99", "create_makefile('#{name}')")
      box.run_failing("gem", "install", "--local", newer).should.include?(%(gem "#{name}", "#{version}"))
    end
  end
end
