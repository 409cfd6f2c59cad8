# frozen_string_literal: true

require "fileutils"

module SpecRunner
  # Known failures, as MSpec keeps them: `fails(reason):description` in a file for each spec file.
  class Tags
    LONGEST_REASON = 100

    def initialize(folder)
      @folder = folder
    end

    def new_failures(outcome) = outcome.failures.reject { |example| known(outcome).include?(example.description) }
    def no_longer_failing(outcome) = known(outcome) - outcome.failures.map(&:description)

    def update(outcome)
      path = path_for(outcome)
      return FileUtils.rm_f(path) if outcome.failures.empty?

      FileUtils.mkdir_p(File.dirname(path))
      File.write(path, outcome.failures.uniq(&:description).map { |example| "fails(#{brief(example.reason)}):#{example.description}\n" }.join)
    end

    private

    def path_for(outcome) = File.join(@folder, outcome.path.sub(/_spec\.rb\z/, "_tags.txt"))

    def known(outcome)
      path = path_for(outcome)
      File.exist?(path) ? File.readlines(path, chomp: true, encoding: "BOM|UTF-8").filter_map { |line| line[/\Afails(?:\([^)]*\))?:(.*)/, 1] } : []
    end

    # Without what changes from one run or machine to the next, and the parentheses that would end it.
    def brief(reason) = reason.gsub(/0x\h{8,}/, "0x…").gsub(%r{(?<![\w.\\])(\\?/(?:[\w.+-]|\\[.-])+){2,}}, "…").tr("()", "[]")[0, LONGEST_REASON].strip
  end
end
