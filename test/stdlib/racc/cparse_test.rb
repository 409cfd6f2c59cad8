# frozen_string_literal: true

require_relative "../../support/library"
require "racc/parser"
require "racc/grammarfileparser"
require "racc/parserfilegenerator"

GRAMMAR = <<~RACC
  class Sums
    prechigh
      left '*'
      left '+'
    preclow
  rule
    lines: { result = [] } | lines line { result << val[1] }
    line: sum ';' | error ';' { result = :bad } | '!' { yyaccept }
    sum: sum '+' sum { result += val[2] } | sum '*' sum { result *= val[2] } | DIGIT
  end
RACC

description = Racc::GrammarFileParser.new.parse(GRAMMAR, "sums.y")
states = Racc::States.new(description.grammar).tap(&:nfa).tap(&:dfa)
eval(Racc::ParserFileGenerator.new(states, description.params.dup).generate_parser)

class Sums
  attr_reader :errors

  def run(text, pushes: false)
    @errors = []
    @tokens = text.chars.map { |character| character.match?(/\d/) ? [:DIGIT, character.to_i] : [character, character] } << [false, "$"]
    pushes ? yyparse(@tokens, :each) : do_parse
  end

  def next_token = @tokens.shift
  def on_error(_token, value, _values) = @errors << value
end

it "parses with tokens that are pulled or pushed" do
  Racc::Parser.racc_runtime_type.should == "c"
  random = Random.new(6)
  30.times do |round|
    terms = Array.new(1 + random.rand(4)) { Array.new(1 + random.rand(3)) { random.rand(10) } }
    Sums.new.run("#{terms.map { |factors| factors.join('*') }.join('+')};", pushes: round.odd?).should == [terms.sum { |factors| factors.reduce(:*) }]
  end
end

it "recovers from an error, and reports the next only after three more tokens" do
  parser = Sums.new
  parser.run("1+*2;+;3+4;*;").should == [:bad, :bad, 7, :bad]
  parser.errors.should == %w[* *]
  parser.run("1+").should == nil
  parser.run("2;!3;").should == [2]
end
