# frozen_string_literal: true

# MSpec's configuration inside the Ruby under test. It writes a line for each example as soon as that has run:
# its description, and why it failed if it did.
require "mspec"

# MSpec knows these for the engines that it has heard of.
if RUBY_ENGINE == "carmine"
  def fixnum_max = 2**62 - 1
  def fixnum_min = -2**62
end

class Recorder
  def initialize(path)
    @results = File.open(path, "wb").tap { |file| file.sync = true }
    @pid = Process.pid
    %i[before exception after finish].each { |action| MSpec.register(action, self) }
  end

  def before(_example)
    @running = true
    @reason = nil
  end

  def exception(failure)
    reason = failure.message.b.gsub(/\s+/n, " ")
    @running ? @reason ||= reason : record(failure.description, reason)
  end

  def after(example)
    record(example.description, @reason)
    @running = false
  end

  def finish = write("finished")

  private

  def record(description, reason) = write([description, *reason].map { |text| text.b.dump }.join("\t"))

  # A spec's forked child must not report too.
  def write(line)
    @results.write("#{line}\n") if Process.pid == @pid
  end
end

Recorder.new(ENV.delete("SPEC_RESULTS"))
