# frozen_string_literal: true

require "etc"
require "optparse"
require "rbconfig"
require_relative "execution"
require_relative "reports"
require_relative "tags"

module SpecRunner
  # The `spec/run` command.
  class Main
    SUITES = File.join(ENV.fetch("XDG_CACHE_HOME") { File.join(Dir.home, ".cache") }, "carmine/suites")
    REVISIONS = { specs: %w[spec 0f44fd58], mspec: %w[mspec dffcdf7d] }.freeze
    BAR_WIDTH = 40

    def initialize(arguments)
      @options = { specs: "#{SUITES}/spec", mspec: "#{SUITES}/mspec", baseline: File.expand_path("../baseline.tsv", __dir__), jobs: Etc.nprocessors, timeout: 60.0 }
      @paths = option_parser.parse(arguments, into: @options)
      @options[:tags] ||= File.expand_path("../tags", __dir__) unless @options[:target]
      abort "--jobs must be at least 1." if @options[:jobs] < 1
      abort "--update-tags needs --tags for another target." if @options[:"update-tags"] && !@options[:tags]
    rescue OptionParser::ParseError => e
      abort "#{e.message}. See spec/run --help."
    end

    # Returns whether the failures are just the known ones.
    def run
      REVISIONS.each_key { |checkout| require_checkout(checkout) }
      outcomes = execute(selected_files)
      reports = Reports.new(outcomes)
      puts reports.text
      %i[json junit html].each { |form| File.write(@options[form], reports.public_send(form)) if @options[form] }
      File.write(@options[:record], outcomes.map { |outcome| "#{outcome.path}\t#{outcome.passed}\n" }.join) if @options[:record]
      @options[:tags] ? compare_with_tags(outcomes) : outcomes.all? { |outcome| outcome.score == outcome.expected }
    end

    private

    def option_parser
      OptionParser.new("Usage: spec/run [options] [PATH…]\n\nA PATH is a file or folder of ruby/spec, such as core/array.\n") do |parser|
        parser.on("--target RUBY", "Test this executable instead of Carmine.")
        parser.on("--jobs COUNT", Integer, "Run so many files at once.")
        parser.on("--timeout SECONDS", Float, "Give a file so long. The default is 60.")
        parser.on("--specs FOLDER", "The checkout of ruby/spec.")
        parser.on("--mspec FOLDER", "The checkout of MSpec.")
        parser.on("--baseline FILE", "The files to run, and how many examples each should pass.")
        parser.on("--record FILE", "Write what the target passes as a new baseline.")
        parser.on("--tags FOLDER", "The known failures. The default, for Carmine only, is spec/tags.")
        parser.on("--update-tags", "Rewrite the known failures of the files that ran.")
        %w[json junit html].each { |form| parser.on("--#{form} FILE", "Also write that kind of report.") }
      end
    end

    def require_checkout(checkout)
      folder = @options[checkout] = File.expand_path(@options[checkout])
      name, revision = REVISIONS[checkout]
      abort <<~TEXT unless File.directory?(folder)
        There is no checkout of ruby/#{name}. To get it:
          git clone https://github.com/ruby/#{name} #{folder}
          git -C #{folder} checkout #{revision}
      TEXT
    end

    def selected_files
      baseline = File.readlines(@options[:baseline], chomp: true, encoding: "BOM|UTF-8").grep_v(/\A(#|\z)/).to_h do |line|
        path, count = line.split("\t")
        [path, Integer(count)]
      end
      return baseline if @paths.empty?

      @paths.map { |path| path.delete_prefix("#{@options[:specs]}/").chomp("/") }.flat_map do |wanted|
        files = baseline.select { |path, _| path == wanted || path.start_with?("#{wanted}/") }
        files.empty? ? abort("The baseline has no file in #{wanted}.") : files.to_a
      end.to_h
    end

    def execute(files)
      target = @options[:target] || RbConfig.ruby
      execution = Execution.new(target: target.include?("/") ? File.expand_path(target) : target, **@options.slice(:specs, :mspec, :timeout))
      done = 0
      execution.run_all(files, jobs: @options[:jobs]) { show_progress(done += 1, files.size) }
    end

    def show_progress(done, total)
      return unless $stderr.tty?

      $stderr.print done == total ? "\r\e[K" : "\r[#{('#' * (BAR_WIDTH * done / total)).ljust(BAR_WIDTH)}] #{done}/#{total} files"
    end

    def compare_with_tags(outcomes)
      tags = Tags.new(@options[:tags])
      outcomes.each { |outcome| tags.update(outcome) } if @options[:"update-tags"]
      surprises = outcomes.flat_map do |outcome|
        tags.new_failures(outcome).map { |example| "FAILS  #{outcome.path}: #{example.description}\n       #{example.reason[0, 300]}" } +
          tags.no_longer_failing(outcome).map { |description| "PASSES #{outcome.path}: #{description} (tagged; use --update-tags)" }
      end
      puts "", surprises if surprises.any?
      surprises.empty?
    end
  end
end

exit SpecRunner::Main.new(ARGV).run
