# frozen_string_literal: true

require "date"
require "ripper"
require_relative "../frontend/syntax_examples"

# The inputs that each fuzz target starts from. All are written here or taken from this project's own Ruby.
module Seeds
  TEMPLATES = ["%Y-%m-%d %H:%M:%S.%N %:z", "%c", "%+", "%G-W%V-%u", "%C%y%j", "%U %w", "%s", "%Q", "%v %r %Z", "%a, %d %b %Y %T GMT", "%FT%T%z"].freeze

  class << self
    def source
      paragraphs = texts("../{core,test}/**/*.rb").flat_map { |text| text.split("\n\n") }
      SyntaxExamples::VALID + SyntaxExamples::INVALID + paragraphs.select { |text| text.size < 400 }.sample(500, random: Random.new(1))
    end
    alias precompiled source

    def regexp = inputs(literals("core/regexp/*_test.rb").map { |source| "#{source}\tabc aab ÉSSß\n12_あ" })
    def json = inputs(literals("stdlib/json/*_test.rb"))
    def format = inputs(literals("{core/string/formatting,core/time/*,stdlib/date/*}_test.rb").grep(/%/).map { |template| "#{template}\t12" })
    def pack = inputs("aAZbBhHuMmUwpPxX@CsIlqjnvdfeG".chars.product(["", "*", "0", "3 a"]).map { |parts| "#{parts.join}\t#86é=0A\nYQ==" } << "s>l!<#\n")

    def date
      moment = DateTime.new(2001, 2, 3, 4, 5, 6.5r, "+09:30")
      inputs(literals("{core/time,stdlib/date}/*_test.rb").grep(/\d/) + TEMPLATES.map { |template| "#{moment.strftime(template)}\t#{template}" })
    end

    def marshal
      require_relative "targets/marshal"
      values = [
        [nil, true, -300, 1 << 70, 1.5, :é, :é], Rational(1, 3), Complex(1, 2.5), "é".encode("EUC-JP"), /a(?<b>é)/i, 1...9, Set[1, "a"],
        Hash.new(0).update(a: 1), { "a" => 1 }.compare_by_identity, Pair.new(1, 2), Point.new(1, 2), Text.new("a"), List[1].extend(Marker),
        [+"a"].then { |list| list << list << list[0] }, Object.new.tap { |object| object.instance_variable_set(:@a, 1) }, Comparable, File::Stat,
        Encoding::UTF_8, Time.at(1/3r, in: "+05:30"), Time.utc(10**6), KeyError.new("a", receiver: 1, key: 2), NameError.new("a", :b),
        Errno::EPIPE.new, Date.new(2001, 2, 3), DateTime.new(2001, 2, 3, 4, 5, 6.5r), Random.new(1)
      ]
      # Names are too long for the fuzzer to guess.
      classes = Object.constants.reject { |name| Object.autoload?(name) }.select { |name| Object.const_get(name).is_a?(Class) }
      inputs(values.map { |value| Marshal.dump(value)[2..] } + classes.sort.map { |name| "o#{Marshal.dump(name)[2..]}\0" })
    end

    private

    def texts(pattern) = Dir.glob("../#{pattern}", base: __dir__).map { |path| File.read(File.join(__dir__, path), encoding: "UTF-8") }
    def literals(pattern) = texts(pattern).flat_map { |text| Ripper.lex(text).filter_map { |_, kind, token| token if kind == :on_tstring_content } }.uniq

    # See `fuzz` in target.rb.
    def inputs(texts) = texts.each_with_index.map { |text, index| (index % 32).chr.b + text.b }
  end
end
