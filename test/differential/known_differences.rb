# frozen_string_literal: true

require_relative "restatement"

# Where Carmine differs from CRuby on purpose, each with its reason. docs/compatibility.md lists them for users.
module KnownDifferences
  STRING_LITERAL = /text\("(?:\\.|[^"])*", "[^"]+"\)|\(\+"(?:\\.|[^"])*"\)/
  PATTERN = /(?<=Regexp\.new\()#{STRING_LITERAL}/
  FLOAT = /\S+ \((\h{16})\)/
  RESULT = /\A(?!raises)/
  INCOMPATIBLE = /\Araises Encoding::CompatibilityError/
  ERRORS_OF_ENCODING = /\Araises (?:Encoding|RegexpError|IndexError|RangeError|ArgumentError: "(?:invalid|input|replacement))/

  # It explains a case if the source and the two outcomes match its patterns, and its block, if it has one, agrees.
  Rule = Data.define(:reason, :source, :cruby, :carmine, :condition) do
    def explains?(it) = it.source.match?(source) && it.expected.match?(cruby) && it.actual.match?(carmine) && (!condition || condition.call(it))
  end

  @rules = []

  class << self
    attr_reader :rules
    attr_accessor :cruby # An Evaluation.

    def reason_for(disagreement)
      rules.find { |rule| rule.explains?(disagreement) }&.reason unless %w[crashed hung].include?(disagreement.actual)
    end

    private

    def rule(reason, source: //, cruby: //, carmine: //, &condition) = rules << Rule.new(reason, source, cruby, carmine, condition)

    # For a Regexp whose source has `part`, and that both Rubies accept but match differently.
    def match_rule(reason, part, &condition)
      rule(reason, source: PATTERN, cruby: RESULT, carmine: RESULT) { |it| texts_in(it, PATTERN).any?(part) && (!condition || condition.call(it)) }
    end

    def outcomes_of(disagreement) = [disagreement.expected, disagreement.actual]
    def differs_only_in(pattern, disagreement) = outcomes_of(disagreement).map { |outcome| outcome.gsub(pattern, "") }.uniq.one?
    def has_encoding_error(disagreement) = outcomes_of(disagreement).any?(ERRORS_OF_ENCODING)

    def text(bytes, encoding) = bytes.b.force_encoding(encoding)
    def strings_in(disagreement, place = STRING_LITERAL) = disagreement.source.scan(place).map { |literal| binding.eval(literal) }
    def texts_in(...) = strings_in(...).map { |string| string.encode("UTF-8", invalid: :replace, undef: :replace) }
    def ignores_case(disagreement) = disagreement.source.match?(/\), 1\)/) || texts_in(disagreement, PATTERN).any?(/\(\?i/)
    def is_malformed(disagreement) = !strings_in(disagreement).all?(&:valid_encoding?)

    # CRuby is asked again, with the pattern written in those other ways, and must then answer as Carmine did.
    def restatement_rule(reason, *ways)
      rule(reason, source: PATTERN) do |it|
        restated = with_pattern(it.source) { |pattern| ways.inject(pattern) { |text, way| Restatement.send(way, text) } }
        restated && cruby.outcomes_of([restated]) == [it.actual]
      end
    end

    # The case with its pattern as the block changes it. Nil if that is malformed or stays the same.
    def with_pattern(source)
      pattern = binding.eval(source[PATTERN])
      changed = yield(pattern.encoding == Encoding::BINARY ? pattern : pattern.encode("UTF-8")).encode(pattern.encoding) if pattern.valid_encoding?
      source.sub(PATTERN) { "text(#{changed.b.dump}, #{pattern.encoding.name.dump})" } if changed && changed != pattern
    rescue EncodingError
      nil
    end

    # Whether Carmine gives what rounding the Float, or the decimal that it prints as, exactly would.
    def rounds_exactly(disagreement)
      number, operation, digits = disagreement.source.match(/\A\(?(-?[\d.e+-]+)\)?\.(round|ceil|floor|truncate)\((\d+)/)&.captures
      half = disagreement.source[/half: :(\w+)/, 1]
      number && [number, number.to_f].any? do |value|
        exact = value.to_r.send(operation, digits.to_i, **{ half: }.compact).to_f
        disagreement.actual.to_f.between?(exact.prev_float, exact.next_float)
      end
    end

    # A format, and the message about a pattern, are in ASCII themselves.
    def mixes_widths(disagreement)
      wide, narrow = strings_in(disagreement).partition { |string| !string.encoding.ascii_compatible? }
      return false if wide.empty?
      return true if disagreement.expected.include?("RegexpError") && disagreement.actual.include?("RegexpError")

      narrow.any? ? has_encoding_error(disagreement) || disagreement.source.match?(/\.(?:tr|casecmp)/) : disagreement.source.match?(/format|[lr]just\(\d+\)|inspect|_newline|xml:|sub\(Regexp/)
    end

    # The most Floats that lie between two of the outcomes' Floats.
    def steps_apart(disagreement)
      outcomes_of(disagreement).map { |outcome| outcome.scan(FLOAT).flatten.map(&:hex) }.transpose.map { |left, right| (left - right).abs }.max
    end
  end

  rule "CRuby crashes or never finishes", cruby: /\A(?:crashed|hung)\z/

  # Numbers and times.
  rule("Carmine rounds a quotient correctly", source: /Rational|fdiv|Time/) { differs_only_in(FLOAT, _1) && steps_apart(_1) <= 4 }
  rule("CRuby's rounding of a Float can miss by one in the last digit", cruby: RESULT, carmine: RESULT) { rounds_exactly(_1) }
  rule "CRuby's rounding of NaN or Infinity raises, but only from 15 digits on",
       source: /(?:NAN|INFINITY)\)?\.\w+\(1[5-8]/, cruby: /FloatDomainError/, carmine: /\A-?(?:NaN|Infinity)/
  rule "CRuby's remainder has the wrong sign where its product with the divisor underflows",
       source: /\A(?!format)(?=.*(?:e-[123]\d\d|Float::MIN)).*(?:%|mod|remainder)/, cruby: FLOAT, carmine: FLOAT
  rule("CRuby truncates a big Integer's `div` by a Float, where it should floor", source: /\d{19}\)?\.div\(.*(?:\.|Float|e-)/, carmine: /\A-\d+\z/) do
    _1.expected.to_i == _1.actual.to_i + 1
  end
  rule "Carmine rounds a Rational correctly for a remainder with a Float", source: /\A(?=.*Rational\([^)]*\d{17}).* % /, cruby: FLOAT, carmine: FLOAT
  rule "CRuby takes the 60th second of a repeated hour for summer time", source: /Time\.local\(\d+, 1[01], \d+, 1, \d+, 60\)/, cruby: RESULT, carmine: RESULT
  rule "CRuby's sum gives NaN once it overflows", source: /Float::MAX.*\.sum/, cruby: /\ANaN/, carmine: /\A-?Infinity/
  rule "CRuby's logarithm gives the wrong sign where the number or the base is 0 or Infinity",
       source: /log\(.*(?:\b0\.0\b|INFINITY)/, cruby: /\A(?:-?0\.0 |-?Infinity|NaN)/, carmine: /\A(?:-?0\.0 |-?Infinity|NaN)/
  rule("CRuby's `truncate` of a negative big Integer that needs none moves it by a step", source: /\A\(-\d{19,}\)\.truncate\(-/) { _1.source.start_with?("(#{_1.actual})") }
  rule "CRuby calls Infinity NaN when it rounds it to even", source: /INFINITY.*half: :even/, cruby: /FloatDomainError: "NaN"/, carmine: /FloatDomainError/
  rule "CRuby gives 0 for a power of 0 modulo 0", source: /\A\(?-?0\)?\.pow\(.*, \(?-?0\)?\)/, cruby: /\A0\z/
  rule "CRuby takes a bare point, or half an exponent, for part of a number",
       source: /(?=.*(?:Rational\("|Complex\("|"\.to_[rc])).*".*(?:(?<!\d)\.|\.(?!\d)|[eE](?!\d)).*"/
  rule "an error about a range without ends is worded differently", source: /\(\.+nil/, cruby: /\Araises ArgumentError/, carmine: /\Araises ArgumentError/
  rule "CRuby's Time.new with a zone does not carry a day or second that overflows",
       source: /Time\.new\(\d+, (?:(?:2, (?:29|30)|(?:[2469]|11), 31),|(?:\d+, ){4}60, "(?:UTC|-00:00))/, cruby: RESULT, carmine: RESULT

  # Formats.
  rule("Carmine rounds a Rational correctly before it formats it", source: /\Aformat.*Rational\([^,]*(?:, )?\d{16}/) { differs_only_in(/[\h .]/, _1) }
  rule("CRuby rounds the last digit of %.13a, which is exact", source: /\.13[aA]|\.\*[aA].* 13,/) { differs_only_in(/\h/, _1) }
  rule("CRuby's %g keeps a trailing zero after it rounds a tie", source: /\Aformat.*[gG]/) do
    _1.expected.match?(/\.\d*0(?!\d)/) && outcomes_of(_1).map { |outcome| outcome.gsub(/(?:(\.\d*[1-9])0*|\.0+)(?!\d)|(?<![\d.])0+(?=\d)| /, '\1') }.uniq.one?
  end
  rule("CRuby rounds some numbers wrongly to 13 or 14 digits", source: /\Aformat/) do
    differs_only_in(/(?<=[1-9]\d{10})\d{2,3}(?!\d)/, _1.with(expected: _1.expected.delete("."), actual: _1.actual.delete("."))) && _1.expected.delete(".").match?(/[1-9]\d{12,13}(?!\d)/)
  end
  rule "a failed conversion is worded as ruby/spec asks of engines other than CRuby 4.0",
       cruby: /\Araises TypeError.*conversion (?:from nil|to float)/, carmine: /\Araises TypeError.* into /
  rule("CRuby's format joins text of incompatible encodings", source: /\Aformat\(".*é.*text\(/) do
    has_encoding_error(_1) || outcomes_of(_1).map { |outcome| outcome[/":([\w-]+)/, 1] }.uniq.size == 2
  end
  rule "CRuby's %c gives raw bytes for a code that the encoding lacks", source: /\Aformat\(.*text\(/, cruby: RESULT, carmine: /invalid character/
  rule "CRuby leaves the padding of strict Base64 unread", source: /(?:="(?:\.b)?|\.pack\("[^"]*m0[^"]*"\))\.unpack1?\("[^"]*m0 ?[^" ]/, carmine: RESULT
  rule("CRuby pads damaged uuencoded text differently", source: /\.unpack1?\("[^"]*u/, cruby: RESULT, carmine: RESULT)

  # Collections.
  rule "a failed comparison in `min` or `max` of an Array literal names the elements in the other order",
       source: /\A\[.*\]\.(?:min|max)\z/, cruby: /comparison of/, carmine: /comparison of/
  rule "CRuby's `bsearch` can find the excluded end of a beginless range", source: /\A\(\.\.\.(-?\d)\)\.bsearch.*>= \1 /, carmine: /\Anil\z/
  rule "CRuby slices by a step of 0, or by a negative step from an endless range, inconsistently",
       source: /\[\]\(.*(?:\.step\(0\)|\.\.\.nil\)\.step\(-)/
  rule("CRuby gives a Hash's key the class of an equal String that it has seen") { _1.expected.scan('Text "').size > _1.actual.scan('Text "').size }
  rule("CRuby lets Hashes share their String keys, so its Marshal links to them", source: /\AMarshal.*(?: => |Table\[)/, cruby: /@/) do
    _1.source.scan(STRING_LITERAL).tally.values.max.to_i > 1 && outcomes_of(_1).map { |outcome| outcome[/.*?":ASCII-8BIT/].to_s.size }.inject(:<)
  end

  # Text.
  rule("CRuby remembers a string's validity wrongly", cruby: / stale/, carmine: /\A(?!.* stale)/) { differs_only_in(/ stale| broken|Array \[\d+/, _1) }
  rule "CRuby's `tr` with a negated selector puts only the last byte of a character in",
       source: /\.tr(?:_s)?!?\([^,]*"\^/, cruby: RESULT, carmine: /\A(?!raises|.* (?:stale|broken)).*\\x[89A-F]/
  rule "CRuby's `tr` gives raw bytes for a code in a range that the encoding lacks", source: /\.tr/, cruby: RESULT, carmine: /invalid codepoint/
  rule("CRuby's `tr_s` takes its replacement's encoding even if it replaces nothing", source: /\.tr_s/) { differs_only_in(/:[\w-]+|Array \[.*?, |\(the same.*|String "[^"]*"|\]/, _1) && !_1.actual.match?(/\\x[89A-F]/) }
  rule("CRuby notices malformed text at another point, or not at all") { has_encoding_error(_1) && is_malformed(_1) }
  rule("CRuby splits malformed text into characters in several ways", source: /\.(?:chop|casecmp|grapheme_clusters|lines|succ|upto|rindex|<<)|(?:16|32).E"\)(?:\.|\) .* s\.)(?:\[\]|gsub|scan|split|slice)/) do
    is_malformed(_1)
  end
  rule "CRuby takes some UTF-32 past U+10FFFF for valid", cruby: /\A(?!.*(?:broken|incomplete))/, carmine: /UTF-32.E broken|incomplete.*on UTF-32/
  rule("CRuby takes some UTF-32 past U+10FFFF for valid", source: /"UTF-32.E"\)/) { is_malformed(_1) && differs_only_in(/ broken/, _1) }
  rule("CRuby takes some UTF-32 past U+10FFFF for valid", source: /"UTF-32.E"\)/, cruby: RESULT, carmine: RESULT) { is_malformed(_1) && _1.source.match?(/scrub|format|inspect/) }
  rule("CRuby mixes the bytes of UTF-16 or UTF-32 with ASCII") { mixes_widths(_1) }
  rule("an error names the two incompatible encodings in the other order", cruby: INCOMPATIBLE, carmine: INCOMPATIBLE) do
    outcomes_of(_1).map { |outcome| outcome.scan(/[\w-]+/).sort }.uniq.one?
  end
  rule("CRuby's count and tr_s go wrong with a negated selector and text outside ASCII", source: /\.(?:tr_s!?|count)\(.*"(?:\\x00)*\^/, carmine: RESULT) do
    !strings_in(_1).all?(&:ascii_only?)
  end
  rule "CRuby checks the ranges of a replacement only as far as it needs them", source: /\.tr/, carmine: /invalid range/
  rule "CRuby's `tr` cannot take GB18030's longest characters", source: /GB18030.*\.tr/, cruby: /RangeError/
  rule("CRuby searches backwards out of step in multibyte encodings other than UTF-8", source: /\Atext.*\.(?:rindex|byterindex|rpartition)\(text/, cruby: RESULT, carmine: RESULT) do
    strings_in(_1).first.then { |subject| subject.size < subject.bytesize }
  end
  rule("CRuby's `lines` loses text where its separator is also the last byte of a character", source: /(?:GBK|Big5|JIS|31J|GB18030)"\)\.lines\(/, cruby: RESULT, carmine: RESULT) do
    _1.expected.size < _1.actual.size
  end
  rule "CRuby leaves the CR of a CRLF when it chomps lines of UTF-16 or UTF-32", source: /"UTF-(?:16|32).E"\)\.lines\(.*chomp/, cruby: RESULT, carmine: RESULT
  rule "CRuby changes the encoding of empty UTF-16 or UTF-32 when it changes its case", source: /text\("", "UTF-.*\(:ascii\)/, cruby: /"":ASCII-8BIT/
  rule "CRuby checks the replacement of `scrub` on a valid string, unless it knows that it is valid", source: /\.scrub!?\(./, cruby: /\Araises/, carmine: RESULT
  rule "CRuby's Big5 has more lead bytes", source: /encode!?\(.*, "Big5"/, carmine: /on Big5|\?|\\xFD/

  # Regexps.
  rule("CRuby refuses a look-behind that ignores case and could match a character such as ß", cruby: /in look-behind/) { ignores_case(_1) }
  rule("CRuby runs out of memory for some look-behinds that ignore case", source: /\(\?<[=!]/, cruby: /RegexpError: "failed to allocate memory/) { ignores_case(_1) }
  rule "CRuby gives a group an end before its start", source: /Regexp/, cruby: /negative string size/, carmine: RESULT
  rule "CRuby cannot read a back-reference of two digits in UTF-16", source: /\\\\\\x00\d\\x00\d.*UTF-16/, cruby: /too short multibyte/
  rule("CRuby checks no escapes in UTF-16, though it refuses the same pattern in UTF-8", source: /UTF-16/, cruby: RESULT, carmine: /RegexpError.*escape/) do
    cruby.outcomes_of(["Regexp.new(#{texts_in(_1, PATTERN).first.dump})"]).first.start_with?(_1.actual[/\A.*?escape/])
  end
  rule("CRuby's regexps know the case of Б in Windows-1251, but not of Ђ", source: /Regexp.*1251/) do |it|
    ignores_case(it) && it.source.include?('\x80') && cruby.outcomes_of([it.source.gsub('\x80') { '\xC1' }]) == [it.actual.gsub('\x80') { '\xC1' }]
  end
  rule "CRuby takes an escaped byte outside ASCII for ASCII", source: /(?=.*(?:union|inspect)).*Regexp.*\\\\\\x[89A-F]/, cruby: /US-ASCII (?:broken|and)/
  rule "CRuby takes `[:` and a stray byte for a POSIX bracket", source: /\[:[a-z^]*\\x[89A-F]/, cruby: /invalid POSIX bracket/
  rule("of several faults in a pattern, another is named", cruby: /\Araises RegexpError/, carmine: /\Araises RegexpError/) do
    _1.actual.match?(/in look-behind|conditional pattern|name \{\}/) || _1.expected.match?(/escape|invalid (?:char in group|Unicode)|too short/) || _1.source.include?("(?(")
  end

  match_rule("CRuby matches ß with \"ss\" in other places when it ignores case", /\(\?<[=!][^)]*ß|s\{|\[s+\]|\[ß+\]s|s\[ß+\]|sß|ßs|\[[^\]]*\\[WDS]/) do
    ignores_case(_1) && texts_in(_1).any?(/ß|ss/)
  end
  restatement_rule "CRuby misses a match because it skips places where it does not expect one", :unoptimised
  restatement_rule "CRuby looks at the wrong character after a back-reference that matched nothing", :with_settled_references
  restatement_rule "CRuby lets a back-reference inside its own group match what is left of an earlier attempt", :without_inner_references
  restatement_rule "CRuby leaves a counted loop once a pass matches nothing", :without_counts
  restatement_rule "CRuby leaves the loop around a `+` whose first pass matches nothing", :without_pluses
  restatement_rule "CRuby ignores `(?a)` for POSIX brackets outside Unicode", :with_listed_brackets
  restatement_rule "CRuby has several of those faults in one pattern",
                   :without_inner_references, :with_settled_references, :without_counts, :without_pluses, :unoptimised
end
