# frozen_string_literal: true

require "prism"

# One small change to a source, outside its comments and the contents of its strings.
class Mutation
  UNTOUCHED = %i[COMMENT EMBDOC_BEGIN EMBDOC_LINE EMBDOC_END STRING_CONTENT WORDS_SEP EOF __END__].freeze
  KINDS = [%i[delete], %i[double], %i[swap], %i[add_space remove_space], %i[add_newline remove_newline]].freeze

  # The byte ranges of the tokens that may change.
  def self.targets_in(source)
    tokens = Prism.lex(source).value.map(&:first).reject { |token| UNTOUCHED.include?(token.type) }
    tokens.map { |token| token.location.start_offset...token.location.end_offset }.sort_by(&:begin)
  end

  def initialize(source, targets, random)
    @source = source.b
    @targets = targets
    @random = random
    @kind = KINDS.sample(random:).sample(random:)
    @range, @replacement = send(@kind)
  end

  def possible? = !@range.nil? && @source[@range] != @replacement
  def result = @source.dup.tap { |text| text[@range] = @replacement }.force_encoding(Encoding::UTF_8)

  def to_s
    line = @source[0, @range.begin].count("\n")
    "#{line + 1}: #{@kind} #{@source[@range].inspect}\n#{result.b.lines[[line - 1, 0].max, 3].join}"
  end

  private

  def any(ranges = @targets) = ranges.sample(random: @random)
  def insertion(text) = any.then { |token| [token.begin...token.begin, text] }
  def delete = [any, ""]
  def double = any.then { |token| [token, "#{@source[token]} #{@source[token]}"] }
  def add_space = insertion(" ")
  def add_newline = insertion("\n")
  def remove_newline = [any(@targets.select { |token| @source[token] == "\n" }), ""]

  def remove_space
    token = any(@targets.select { |each| @source.getbyte(each.end) == " ".ord })
    [token && (token.end...(token.end + 1)), ""]
  end

  def swap
    index = @random.rand(@targets.size)
    first, second = @targets[index, 2]
    second && [first.begin...second.end, @source[second] + @source[first.end...second.begin] + @source[first]]
  end
end
