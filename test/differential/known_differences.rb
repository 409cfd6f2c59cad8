# frozen_string_literal: true

# Where Carmine differs from CRuby on purpose, each with its reason.
module KnownDifferences
  STRING_LITERAL = /text\("(?:\\.|[^"])*", "[^"]+"\)|\(\+"(?:\\.|[^"])*"\)/
  FLOAT = /\S+ \((\h{16})\)/

  ERRORS_OF_ENCODING = /\Araises (?:Encoding|RegexpError|IndexError|RangeError|ArgumentError: "(?:invalid|input|replacement))/

  # A reason, and what the source of a case that it explains must match.
  BY_SOURCE = {
    "CRuby loses the sign of a product that underflows" => /\A(?!format)(?=.*(?:e-[123]\d\d|Float::MIN)).*(?:%|mod|remainder)/,
    "CRuby truncates a big Integer's `div` by a Float, where it should floor" => /\d{19}\)?\.div\(.*(?:\.|Float|e-)/,
    "CRuby's sum gives NaN once it overflows" => /Float::MAX.*\.sum/,
    "CRuby's logarithm gives the wrong sign where the number or the base is 0 or Infinity" => /log\(.*(?:\b0\.0\b|INFINITY)/,
    "CRuby's rounding of NaN or Infinity raises, but only from 15 digits on" => /(?:NAN|INFINITY)\)?\.\w+\(1[5-8]/,
    "CRuby rounds the last digit of %.13a, which is exact" => /\.13[aA]|\.\*[aA].* 13,/,
    "CRuby reads a fraction with a bare point, or half an exponent, in several ways" =>
      /(?=.*(?:Rational\("|"\.to_[rc])).*".*(?:(?<!\d)\.|\.(?!\d)|[eE][-+]).*"/,
    "CRuby pads damaged uuencoded text differently" => /\.unpack1?\("[^"]*u/,
    "CRuby gives a count of 1 to an @ that ends the template" => /\.unpack1?\("[^"]*@"/,
    "CRuby's count and tr_s go wrong with a negated selector and text outside ASCII" => /(?=.*[^\0-\x7f]|.*\\x[89A-F])(?:.*\.tr_s!?\(|.*\.count\().*"\^/,
    "CRuby searches UTF-32 backwards, and chomps its lines or UTF-16's, out of step" => /"UTF-(?:16|32).E"\)\.(?:rindex|rpartition|lines\(.*chomp)/,
    "CRuby changes the encoding of empty UTF-16 or UTF-32 when it changes its case" => /text\("", "UTF-.*\(:ascii\)/,
    "CRuby gives 0 for a power of 0 modulo 0" => /\A\(?-?0\)?\.pow\(.*, \(?-?0\)?\)/,
    "CRuby checks the replacement of `scrub` on a valid string, unless it knows that it is valid" => /\.scrub!?\(./,
    "CRuby takes an escaped byte outside ASCII for ASCII" => /(?=.*(?:union|inspect)).*Regexp.*\\\\\\x[89A-F]/,
    "an error quotes less of a group name that has no end" => /\(\?<[^=!]/,
    "Oniguruma cannot find `\\G` after the start of a match when searching backwards" => /rindex\(Regexp\.new\(text\(.*\\\\G/,
    "CRuby's Big5 has more lead bytes" => /encode!?\(.*, "Big5"\)/,
    "CRuby's `tr` cannot take GB18030's longest characters" => /GB18030.*\.tr/,
    "CRuby's Time.new with a zone does not carry a day or second that overflows" => /Time\.new\((?:\d+, \d+, (?:29|3.),|(?:\d+, ){5}60,)/,
    "CRuby's `bsearch` can find the excluded end of a beginless range" => /\A\(\.\.\..*bsearch/,
    "CRuby slices by a step of 0, or by a negative step from an endless range, inconsistently" => /\[\]\(.*(?:\.step\(0\)|\.\.\.nil\)\.step\(-)/,
    "Oniguruma knows no case for Greek and Cyrillic in Japanese encodings" => /Regexp\.new\(text\((?:.*"(?:EUC-JP|Windows-31J)"\), 1|.*\(\?i.*"(?:EUC-JP|Windows-31J)")/
  }.freeze

  RULES = {
    "CRuby crashes or never finishes" => ->(it) { %w[crashed hung].include?(it.expected) },
    "CRuby remembers a string's validity wrongly" => ->(it) { it.expected.include?(" stale") && !it.actual.include?(" stale") },
    "CRuby gives a Hash's key the class of an equal String that it has seen" => ->(it) { it.expected.scan("Text \"").size > it.actual.scan("Text \"").size },
    "Carmine rounds a quotient correctly" => ->(it) { it.source.match?(/Rational|fdiv|Time/) && steps_apart(it) <= 4 },
    "Carmine rounds a Rational correctly before it formats it" => ->(it) { it.source.match?(/\Aformat.*Rational\([^,]*(?:, )?\d{16}/) && outcomes_of(it).all?(/\AString/) },
    "CRuby lets Hashes share their String keys, so its Marshal links to them" =>
      ->(it) { it.source.scan(/(#{STRING_LITERAL})(?: =>|,)/o).tally.values.max.to_i > 1 && outcomes_of(it).map { _1[/:ASCII-8BIT, (.*)/, 1] }.uniq.one? },
    "CRuby's rounding of a Float that needs none can change its last digit" => ->(it) { rounds_needlessly(it) },
    "CRuby refuses, or never matches, a look-behind that ignores case and has a character such as ß" =>
      ->(it) { (it.expected.include?("in look-behind") || it.source.match?(/\(\?<[=!][^)]*ß/)) && it.source.match?(/, 1\)|\(\?i/) },
    "Oniguruma refuses such a look-behind outside UTF-8" => ->(it) { it.actual.include?("in look-behind") && it.source.match?(/"(?:UTF-16LE|ISO-8859-1)"\), 1\)|i\\x00:/) },
    "a failed conversion is worded as ruby/spec asks of engines other than CRuby 4.0" =>
      ->(it) { both_raise_alike(it) && it.actual.include?(" into ") && it.expected.match?(/conversion (?:from nil|to float)/) },
    "a failed comparison in `min` or `max` names other elements" => ->(it) { outcomes_of(it).all?(/comparison of/) && it.source.match?(/\.(?:min|max|minmax)\z/) },
    "CRuby's `inspect` of a Set or an ArithmeticSequence is binary" => ->(it) { it.source.match?(/\A(?:Set|\().*\.inspect\z/) && differs_only_in_encoding(it) },
    "an error about NaN, Infinity or a range without ends is worded differently" =>
      ->(it) { both_raise_alike(it) && it.source.match?(/NAN|INFINITY|\(\.+nil/) },
    "of several faults in a pattern or template, another is named" =>
      ->(it) { both_raise_alike(it) && it.source.match?(/Regexp\.new|pack1?\(/) && complaints_of(it).uniq.size == 2 },
    "CRuby notices malformed text at another point, or not at all" => ->(it) { !strings_in(it).all?(&:valid_encoding?) && has_encoding_error(it) },
    "CRuby splits malformed text into characters in several ways" =>
      ->(it) { !strings_in(it).all?(&:valid_encoding?) && it.source.match?(/\.(?:chop|casecmp|grapheme_clusters|lines|succ|rindex|<<)/) },
    "CRuby takes some UTF-32 past U+10FFFF for valid" => ->(it) { it.actual.match?(/UTF-32.E broken|incomplete.*on UTF-32/) && !it.expected.match?(/broken|incomplete/) },
    "CRuby checks the ranges of a replacement only as far as it needs them" => ->(it) { it.actual.include?("invalid range") && it.source.include?(".tr") },
    "an error names the two incompatible encodings in the other order" => ->(it) { outcomes_of(it).map { _1.scan(/[\w-]+/).sort }.uniq.one? && it.actual.include?("incompatible") },
    "CRuby mixes the bytes of UTF-16 or UTF-32 with ASCII" => ->(it) { mixes_widths(it) },
    "CRuby's format joins text of incompatible encodings" => ->(it) { it.source.match?(/\Aformat\(.*text\(/) && (has_encoding_error(it) || differs_only_in_encoding(it)) },
    **BY_SOURCE.transform_values { |pattern| ->(it) { it.source.match?(pattern) } }
  }.freeze

  class << self
    def reason_for(disagreement)
      RULES.find { |_, rule| rule.call(disagreement) }&.first unless %w[crashed hung].include?(disagreement.actual)
    end

    private

    def outcomes_of(disagreement) = [disagreement.expected, disagreement.actual]
    def complaints_of(disagreement) = outcomes_of(disagreement).map { |outcome| outcome[/"[a-z' -]*/i] }
    def both_raise_alike(disagreement) = outcomes_of(disagreement).map { |outcome| outcome[/\Araises \S+/] }.then { |left, right| left && left == right }
    def differs_only_in_encoding(disagreement) = outcomes_of(disagreement).map { |outcome| outcome[/.*"/] }.uniq.one?
    def has_encoding_error(disagreement) = outcomes_of(disagreement).any?(ERRORS_OF_ENCODING)

    def rounds_needlessly(disagreement)
      number = disagreement.source[/\A\(?(-?[\d.e+-]+)\)?\.(?:round|ceil|floor|truncate)\(/, 1]
      number && number.to_r == disagreement.actual.to_r
    end

    def text(bytes, encoding) = bytes.b.force_encoding(encoding)
    def strings_in(disagreement) = disagreement.source.scan(STRING_LITERAL).map { |literal| binding.eval(literal) }

    # A format, and the message about a pattern, are in ASCII themselves.
    def mixes_widths(disagreement)
      wide, narrow = strings_in(disagreement).partition { |string| !string.encoding.ascii_compatible? }
      wide.any? && (narrow.any? || disagreement.source.match?(/format|[lr]just\(\d+\)|inspect|_newline|xml:|sub\(Regexp/) || disagreement.expected.include?("RegexpError"))
    end

    # The most Floats that lie between two of the outcomes' Floats, if the rest is the same.
    def steps_apart(disagreement)
      outcomes = outcomes_of(disagreement)
      return Float::INFINITY unless outcomes.map { |outcome| outcome.gsub(FLOAT, "") }.uniq.one?

      outcomes.map { |outcome| outcome.scan(FLOAT).flatten.map(&:hex) }.transpose.map { |left, right| (left - right).abs }.max || 0
    end
  end
end
