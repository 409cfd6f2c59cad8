# frozen_string_literal: true

require_relative "../support/library"

# These need CRuby's internals or its C API. `kconv` is a file of the nkf gem.
LEFT_OUT = %w[continuation debug error_highlight kconv mkmf nkf prism rbs repl_type_completor typeprof].freeze

# What CRuby has only in C, so that no staged file tells of it.
EXTENSIONS = %w[
  cgi/escape digest/bubblebabble digest/md5 digest/rmd160 digest/sha1 erb/escape etc fcntl io/console io/nonblock io/wait pty
  racc/cparse rbconfig rbconfig/sizeof stringio strscan zlib
].freeze

# In a child, so that no library helps or hinders another. Gives the error's message, or "".
def failure_to_load(feature)
  IO.pipe do |reader, writer|
    child = fork do
      $stderr.reopen(File::NULL)
      require feature
    rescue Exception => e # rubocop:disable Lint/RescueException
      writer.print e.full_message(highlight: false)
    ensure
      exit!(true)
    end
    writer.close
    reader.read + (Process.wait2(child).last.success? ? "" : "it crashed")
  end
end

def failures_to_load(features) = (features - LEFT_OUT).to_h { |feature| [feature, failure_to_load(feature)] }.reject { |_, text| text.empty? }

LIBRARY = RbConfig::CONFIG["rubylibdir"]

it "loads every top-level library and extension" do
  features = Dir.glob("{*,net/*,random/*}.rb", base: LIBRARY).map { |file| file.delete_suffix(".rb") }
  features.size.should > 40
  failures_to_load(features + EXTENSIONS).should == {}
end

it "loads every bundled gem" do
  folders = Dir.glob("#{File.dirname(LIBRARY)}/gems/*/gems/*/lib")
  features = folders.map do |folder|
    name = File.basename(File.dirname(folder))[/.*(?=-)/]
    [name, name.tr("-", "/"), "#{name}/#{name}"].find { |path| File.file?("#{folder}/#{path}.rb") } || name
  end
  features.size.should > 30
  failures_to_load(features).should == {}
end
