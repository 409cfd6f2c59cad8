# frozen_string_literal: true

require "strscan"

# Other ways to write a pattern that mean the same. If CRuby answers differently for one of them, it is wrong once.
module Restatement
  # A group has `parts`, and its `text` is its opening. Anything else is only text.
  Part = Data.define(:text, :parts, :group, :repeat) do
    def to_s = "#{text}#{"#{parts.join})" if parts}#{repeat}"

    # Its groups are called, so that they keep their numbers.
    def copy = group ? with(text: "\\g<#{group}>", parts: nil, group: nil) : with(parts: parts&.map(&:copy))
  end

  OPENING = /\((?:\?(?:<?[=!]|>|[a-z-]*:))?/
  ATOM = /\\[pP]\{[^}]*\}|\\\d+|\\.|(?<set>\[(?:\\.|\g<set>|[^\]])*\])|[^)]/m
  REPEAT = /(?:[?*+]|\{\d*,?\d*\})*/
  ASCII_BRACKETS = {
    "alpha" => "a-zA-Z", "upper" => "A-Z", "lower" => "a-z", "space" => '\s', "punct" => '!-/:-@\[-`{-~', "word" => '\w'
  }.freeze
  REFERENCE = /\A\\\d\z/

  class << self
    # Nothing can be told in advance about where this matches.
    def unoptimised(pattern) = "(?:#{pattern}|(?!))"

    # A look-behind makes CRuby find the previous character anew.
    def with_settled_references(pattern) = rewrite(pattern) { |part| part.text.match?(REFERENCE) ? part.with(text: "(?:#{part.text}(?<=))") : part }

    # A group that is still open has matched nothing to refer to.
    def without_inner_references(pattern)
      rewrite(pattern) { |part, open| part.text.match?(REFERENCE) && open.map(&:group).include?(part.text[1].to_i) ? part.with(text: "(?:(?!))") : part }
    end

    def with_listed_brackets(pattern)
      rewrite(pattern) do |part, open|
        is_ascii = open.map(&:text).grep(/[au]:/).last == "(?a:"
        is_ascii ? part.with(text: part.text.gsub(/\[:(\^?)(\w+):\]/) { "[#{$1}#{ASCII_BRACKETS.fetch($2)}]" }) : part
      end
    end

    def without_counts(pattern) = rewrite(pattern) { |part| uncounted(part, part.repeat) }

    def without_pluses(pattern)
      rewrite(pattern) do |part|
        case part.repeat
        when "+", "+?" then uncounted(part, part.repeat.sub("+", "{1,}"))
        when "++" then uncounted(part, "{1,}", "(?>")
        else part
        end
      end
    end

    private

    def uncounted(part, repeat, opening = "(?:")
      least, comma, most, lazy = repeat.match(/\A\{(\d*)(,?)(\d*)\}((?<!\{\d\})\?)?\z/)&.captures
      return part unless least && part.parts

      most = least if comma.empty?
      Part.new(opening, written_out(part.with(repeat: ""), least.to_i, most.empty? ? nil : most.to_i, lazy), nil, "")
    end

    def written_out(part, least, most, lazy)
      passes = [part, *Array.new((most || (least + 1)) - 1, part.copy)]
      optional = passes.drop(least).reverse.inject([]) { |rest, pass| [Part.new("(?:", [pass, *rest], nil, "#{most ? '?' : '*'}#{lazy}")] }
      passes.first(least) + optional
    end

    # The block gets each part, from the inside out, and the groups around it.
    def rewrite(pattern, &) = rewrite_parts(parse(StringScanner.new(pattern), (1..).each), [], &).join

    def rewrite_parts(parts, open, &change)
      parts.map { |part| change.call(part.with(parts: part.parts && rewrite_parts(part.parts, [*open, part], &change)), open) }
    end

    def parse(scanner, numbers)
      parts = []
      until scanner.eos? || scanner.skip(")")
        opening = scanner.scan(OPENING)
        group = numbers.next if opening == "("
        parts << Part.new(opening || scanner.scan(ATOM), opening && parse(scanner, numbers), (group if opening == "("), scanner.scan(REPEAT))
      end
      parts
    end
  end
end
