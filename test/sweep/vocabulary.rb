# frozen_string_literal: true

module Sweep
  # The arguments and blocks, as source. `r` is the receiver.
  #
  # Any of these may be taken for a path, for a method's name or for code. So no text here or in a subject's `extras`
  # starts with "/", "~" or "|", holds "..", or names a method that reaches outside the process.
  module Vocabulary
    def self.lines(text) = text.split(/\n| ; /).map(&:strip).reject(&:empty?).freeze

    ORDINARY = lines(<<~'RUBY')
      0 ; 1 ; 2 ; 3 ; -1 ; -2 ; 10 ; 100 ; 1.5 ; nil ; true ; "" ; "a" ; "b" ; "é" ; :a ; r ; r.dup ; [1, 2] ; (1..2) ; /./
    RUBY

    NUMBERS = lines(<<~'RUBY')
      37 ; 64 ; 255 ; 256 ; -100 ; 0xD800 ; 0x110000 ; 2**31 - 1 ; 2**31 ; -2**31 ; 2**32 - 1 ; 2**32 ; 2**32 + 1 ; 2**61 ; 2**62 - 1
      2**62 ; -2**62 ; 2**63 - 1 ; 2**63 - 2 ; -2**63 ; -2**63 + 1 ; 2**63 ; 2**64 - 1 ; 2**64 ; -2**64 ; 10**40 ; -10**400
      0.0 ; -0.0 ; 1e18 ; 1e19 ; -1e308 ; 5e-324 ; Float::NAN ; Float::INFINITY ; -Float::INFINITY
      1/3r ; -7/2r ; 0r ; Rational(1, 10**30) ; Rational(10**30, 7) ; 2i ; Complex(1, 0) ; Complex(Float::NAN, 1) ; BigDecimal("1.5") ; BigDecimal("NaN")
    RUBY

    TEXTS = lines(<<~'RUBY')
      "\xFF" ; "a\xE3\x81" ; "\xFF\x00".b ; "a\0b" ; "\n" ; " " ; "a-z" ; "z-a" ; "^" ; "\\" ; "é" * 200 ; "a" * 5000 ; "a".freeze ; "12" ; "1e999999999999"
      "%" ; "%s%d" ; "%*d" ; "%2147483647d" ; "%99999999999999999999N" ; "\\1\\k<a>" ; "@9999999999999999999" ; "UTF-16LE" ; "r" ; "w+"
      "ab".encode("UTF-16LE") ; encoded("a", "UTF-16BE") ; encoded("\0\0\0", "UTF-32LE") ; encoded("a\x82", "Shift_JIS") ; encoded("\xA4\xA2", "EUC-JP")
      encoded("a", "UTF-7") ; encoded("\xFE\xFFa", "UTF-16") ; encoded("\xFF", "US-ASCII") ; encoded("", "UTF-32BE")
      :"" ; :+ ; :size ; :each ; :A ; :@a ; :@@a ; :é ; "a".encode("UTF-16LE").to_sym ; // ; /(?<a>.)|(b)/ ; /\xFF/n ; /é*/i
      Encoding::BINARY ; Encoding::UTF_8 ; Encoding::UTF_16LE ; Encoding::UTF_32 ; Encoding::ISO_2022_JP ; Encoding::Shift_JIS
    RUBY

    OBJECTS = lines(<<~'RUBY')
      false ; Object.new ; BasicObject.new ; Class.new ; Module.new ; Class.new(String) ; Class.new(StandardError) ; Class.allocate ; RuntimeError.new
      [] ; [nil] ; [[1, 2], [3]] ; [*1..40] ; ["a", :b, 1.5] ; [].tap { _1 << _1 } ; [r] ; [2**62, -1] ; {} ; { 1 => 2 } ; { "a" => r } ; {}.tap { _1[:a] = _1 }
      (0..-1) ; (2...1) ; (-100..100) ; (..1) ; (nil..nil) ; (2**63 - 1..2**63 - 1) ; (-2**63..-2**63) ; (1.0..2.5) ; ("a".."e") ; (0..5).step(2) ; 5.step(0, -2)
      (0..3).step(2**62) ; Set[1] ; Time.at(0) ; Date.new(2000) ; proc { turn } ; ->(a) { turn a } ; [1].each ; StringIO.new("a") ; Random.new(1) ; binding
      deep(Array) ; deep(Hash) ; r.class.allocate ; Range.allocate ; Regexp.allocate ; Time.allocate ; IO.allocate ; Enumerator.allocate ; Random.allocate ; StringIO.allocate
    RUBY

    MEDDLERS = lines(<<~'RUBY')
      like(1) { shrink r } ; like(30) { shrink r } ; like(-1) { shrink r } ; like(2) { grow r } ; like(1) { raise "no" } ; like(1) { throw :out }
      like("a") { shrink r } ; like("a") { grow r } ; like("a") { throw :out } ; like([1, 2]) { shrink r } ; like({ 1 => 2 }) { shrink r }
      like(1) { renew r } ; like("a") { renew r } ; liar(1) { renew r } ; like(1) { turn(r).freeze unless Module === r }
      like(1) { twist r } ; like("a") { twist r } ; liar(1) { twist r } ; like(1) { again if @turns < 2 } ; like("a") { again if @turns < 2 }
      liar(nil) ; liar(1) ; liar(-2**62) ; liar("a") ; liar([1, 2]) ; liar(r) ; liar(0) { shrink r } ; liar(true) { shrink r } ; liar(nil) { grow r }
      [liar(1) { shrink r }] * 20 ; [like("a") { shrink r }] * 3 ; Range.new(liar(-1) { turn }, liar(1) { shrink r })
    RUBY

    BLOCKS = lines(<<~'RUBY')
      { |a| turn a } ; { |*a| turn a } ; { turn } ; { turn 1 } ; { turn(-1) } ; { turn "a" } ; { turn r } ; { turn Float::NAN } ; { turn "\xFF".b }
      { |a| shrink r; a } ; { shrink r; 0 } ; { shrink r; nil } ; { shrink r; "é" } ; { |a| grow r; a } ; { grow r; nil } ; { |a| shrink a; a }
      { |a| twist r; a } ; { twist r; "é" } ; { |a| again if @turns < 2; turn a } ; { |a| turn(r).freeze unless Module === r; a }
      { |a| renew r; a } ; { raise "no" } ; { throw :out } ; { break 1 } ; { turn BasicObject.new } ; { turn liar(1) { shrink r } }
    RUBY

    KEYWORDS = %w[chomp exception encoding half freeze step by random offset buffer base in precision].freeze
    AWKWARD = [NUMBERS, NUMBERS, TEXTS, OBJECTS, MEDDLERS].freeze
  end
end
