# frozen_string_literal: true

# Patterns from a grammar, and now and then random punctuation, given to the methods that match.
class Generator::Regexps < Generator
  LETTERS = ["aabbc", "abAB1 _\n", "abks é\nÉß", "aяЯжσΣς ", "abあア漢1 "].map(&:chars).freeze
  CLASSES = %w[\\w \\W \\d \\D \\s \\S \\h \\p{Alpha} \\p{^Lower} \\P{Upper}].freeze
  BRACKETS = %w[[:alpha:] [:upper:] [:^lower:] [:space:] [:punct:] [:word:] a-c A-Z].freeze
  ANCHORS = %w[^ $ \\A \\z \\Z \\b \\B \\G].freeze
  QUANTIFIERS = %w[* + ? * + ? *? +? ?? *+ ++ ?+ {2} {1,2} {,2} {2,} {1,3}?].freeze
  USES = <<~'RUBY'.split(/\n| ; /).freeze
    <regexp>.match(<subject>) ; <regexp>.match(<subject>) ; <regexp>.match(<subject>, <index>) ; <regexp>.match?(<subject>)
    <subject>.scan(<regexp>) ; <subject>.split(<regexp>, <index>) ; <subject>.gsub(<regexp>, <replacement>)
    <subject>.sub(<regexp>) { _1.upcase } ; <subject>.index(<regexp>, <index>) ; <subject>.rindex(<regexp>) ; <subject>[<regexp>, 1]
    <subject>.partition(<regexp>) ; <subject>.start_with?(<regexp>) ; <regexp>.then { [_1.inspect, _1.to_s, _1.names] }
    Regexp.union(<regexp>, <subject>) ; Regexp.escape(<subject>)
  RUBY

  def expression
    @letters = pick(LETTERS)
    @encoding = one_in?(10) ? pick(%w[EUC-JP Windows-31J ISO-8859-1 Windows-1251 UTF-16LE BINARY]) : "UTF-8"
    fill_one(USES)
  end

  private

  def subject = string_literal(characters(@letters, 0..10), @encoding)
  def replacement = pick(['<\0>', '\1', "-", '\`', "\\'", '\\\\']).dump

  def regexp
    @groups = 0
    source = one_in?(15) ? characters("ab1()[]{}?*+|\\^$-,<>=!:&kpx".chars, 1..6) : alternatives(2)
    "Regexp.new(#{string_literal(source, @encoding)}, #{pick([0, 0, 0, 1, 1, 2, 4])})"
  end

  def alternatives(depth) = several(one_in?(3) ? 2..3 : 1..1) { several(1..3) { term(depth) }.join }.join("|")

  def term(depth)
    case rand(14)
    when 0 then pick(ANCHORS)
    when 1 then depth.zero? ? letter : assertion(depth)
    else "#{atom(depth)}#{pick(QUANTIFIERS) if one_in?(3)}"
    end
  end

  def assertion(depth)
    return "(?#{pick(%w[= !])}#{alternatives(depth - 1)})" if one_in?(2)

    "(?<#{pick(%w[= !])}#{several(1..2) { one_in?(3) ? set : letter }.join})"
  end

  def atom(depth)
    case rand(12)
    when 0 then one_in?(5) ? pick(%w[\\R \\X]) : "."
    when 1 then pick(CLASSES)
    when 2, 3 then set
    when 4, 5, 6 then depth.zero? ? letter : group(depth)
    when 7 then @groups.zero? ? letter : "\\#{rand(1..@groups)}"
    else letter
    end
  end

  def group(depth)
    return "(?#{pick(%w[: : : > i: -i: m: a: u:])}#{alternatives(depth - 1)})" if one_in?(2)

    "(#{alternatives(depth - 1)})".tap { @groups += 1 }
  end

  def letter = pick(@letters).sub("\n", "\\n").sub(" ", "\\ ")
  def set = "[#{'^' if one_in?(4)}#{members}#{"&&#{members}" if one_in?(12)}]"
  def members = several(1..3) { one_in?(3) ? pick(CLASSES + BRACKETS) : letter }.join
end
