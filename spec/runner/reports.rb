# frozen_string_literal: true

require "cgi/escape"
require_relative "outcome"

module SpecRunner
  # The results of a run, in each of their forms.
  class Reports
    FOLDERS_SHOWN = 10

    def initialize(outcomes)
      @outcomes = outcomes
      @suites = Tally.by(outcomes, &:suite)
      @folders = Tally.by(outcomes, &:folder)
      @total = Tally.of("total", outcomes)
    end

    def text
      furthest = @folders.select { |folder| folder.missing > 0 }.max_by(FOLDERS_SHOWN, &:missing)
      [rows(@folders), rows([*@suites, @total]), *("Furthest from complete:\n#{rows(furthest)}" if furthest.any?)].join("\n")
    end

    def json
      files = @outcomes.map do |outcome|
        { path: outcome.path, score: outcome.score, expected: outcome.expected, seconds: outcome.seconds.round(3), failures: outcome.failures.map(&:to_h) }
      end
      "#{as_json(total: @total.to_h, suites: @suites.map(&:to_h), folders: @folders.map(&:to_h), files: files)}\n"
    end

    def junit
      suites = @outcomes.map do |outcome|
        cases = outcome.examples.map do |example|
          failure = %(<failure message="#{escape(example.reason)}"/>) if example.reason
          %(<testcase classname="#{escape(outcome.path)}" name="#{escape(example.description)}">#{failure}</testcase>\n)
        end
        %(<testsuite name="#{escape(outcome.path)}" tests="#{cases.size}" failures="#{outcome.failures.size}" time="#{outcome.seconds.round(3)}">\n#{cases.join}</testsuite>\n)
      end
      %(<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n#{suites.join}</testsuites>\n)
    end

    def html
      <<~HTML
        <!DOCTYPE html>
        <meta charset="utf-8">
        <title>ruby/spec: #{@total.percent}%</title>
        <style>body { font: 15px sans-serif; max-width: 60em; margin: 2em auto } meter { width: 12em } dd { color: #666 }</style>
        <h1>ruby/spec: #{@total.score} of #{@total.expected} (#{@total.percent}%)</h1>
        #{@suites.map { |suite| "<p>#{gauge(suite)}</p>" }.join("\n")}
        <h2>Folders</h2>
        #{@folders.map { |folder| "<details><summary>#{gauge(folder)}</summary><dl>#{failures_in(folder)}</dl></details>" }.join("\n")}
      HTML
    end

    private

    def rows(tallies) = tallies.map { |tally| format("%-36s %6d / %6d %6.1f%%\n", tally.name, tally.score, tally.expected, tally.percent) }.join
    def escape(text) = CGI.escapeHTML(text)
    def gauge(tally) = %(<meter max="100" value="#{tally.percent}"></meter> #{escape(tally.name)}: #{tally.score} of #{tally.expected})

    def failures_in(folder)
      @outcomes.select { |outcome| outcome.folder == folder.name }.flat_map do |outcome|
        outcome.failures.map { |example| "<dt>#{escape(outcome.path)}: #{escape(example.description)}<dd>#{escape(example.reason)}" }
      end.join
    end

    # The runner must work on a Ruby that has no json extension.
    def as_json(value)
      case value
      when Hash then "{#{value.map { |key, element| "#{as_json(key)}:#{as_json(element)}" }.join(',')}}"
      when Array then "[#{value.map { |element| as_json(element) }.join(',')}]"
      when Numeric then value.to_s
      else %("#{value.to_s.gsub(/["\\[:cntrl:]]/) { |character| format('\\u%04x', character.ord) }}")
      end
    end
  end
end
