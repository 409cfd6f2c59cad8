# frozen_string_literal: true

# String operations. The strings of one case mostly have the same alphabet and encoding, so that searches succeed.
class Generator::Strings < Generator
  QUERIES = <<~'RUBY'.split(/\n| ; /).freeze
    size ; chars ; codepoints ; grapheme_clusters ; lines ; lines(<part>) ; lines(<part>, chomp: true) ; lines(chomp: true)
    ord ; chr ; sum ; hex ; oct ; to_i ; to_f ; to_sym ; to_sym.inspect ; inspect ; dump ; dump.undump ; b
    [](<index>) ; [](<index>, <index>) ; [](<range>) ; [](<part>) ; byteslice(<index>, <index>) ; byteslice(<range>)
    index(<part>) ; index(<part>, <index>) ; rindex(<part>) ; rindex(<part>, <index>) ; byteindex(<part>, <index>)
    byterindex(<part>, <index>) ; include?(<part>) ; start_with?(<part>) ; end_with?(<part>) ; partition(<part>)
    rpartition(<part>) ; split ; split(<part>) ; split(<part>, <index>) ; split(nil, <index>) ; scan(<part>)
    +(<string>) ; *(<count>) ; <=>(<string>) ; ==(<string>) ; eql?(<string>) ; casecmp(<string>) ; casecmp?(<string>)
    center(<width>, <part>) ; ljust(<width>) ; rjust(<width>, <part>) ; count(<selector>) ; count(<selector>, <selector>)
    then { Encoding.compatible?(_1, <part>) } ; then { [_1, <part>, <part>].join(<part>) }
    then { _1.upto(<string>).first(5) } ; then { { _1 => 1 }[<string>] } ; unicode_normalize(<form>)
  RUBY
  # These have a form with `!` too.
  EDITS = <<~'RUBY'.split(/\n| ; /).freeze
    upcase(<case_option>) ; downcase(<case_option>) ; capitalize(<case_option>) ; swapcase(<case_option>) ; downcase(:fold)
    strip() ; lstrip() ; rstrip() ; strip(<selector>) ; chomp() ; chomp(<part>) ; chop() ; reverse() ; succ() ; squeeze()
    squeeze(<selector>) ; delete(<selector>) ; tr(<selector>, <selector>) ; tr_s(<selector>, <selector>)
    delete_prefix(<part>) ; delete_suffix(<part>) ; sub(<part>, <part>) ; gsub(<part>, <part>) ; scrub() ; scrub(<part>)
    slice(<index>, <index>) ; slice(<part>) ; encode(<target>) ; encode(<target>, invalid: :replace, undef: :replace)
    encode(<target>, <target>) ; encode(<target>, xml: :attr) ; encode(crlf_newline: true) ; encode(universal_newline: true)
  RUBY
  CHANGES = <<~'RUBY'.split(/\n| ; /).freeze
    <<(<part>) ; <<(<code>) ; concat(<part>, <part>) ; prepend(<part>) ; insert(<index>, <part>) ; replace(<string>)
    []=(<index>, <part>) ; []=(<index>, <index>, <part>) ; []=(<range>, <part>) ; []=(<part>, <part>) ; setbyte(<index>, <code>)
    bytesplice(<index>, <count>, <part>) ; append_as_bytes(<part>, <code>) ; force_encoding(<target>) ; clear
  RUBY

  def expression
    @alphabet = pick(ALPHABETS)
    @encoding = encoding
    case rand(5)
    when 0, 1 then "#{string}.#{fill_one(QUERIES)}"
    when 2 then "#{string}.#{fill_one(EDITS)}"
    when 3 then "changed(#{string}) { |s| s.valid_encoding?; s.#{fill_one(EDITS).sub('(', '!(')} }"
    else "changed(#{string}) { |s| s.valid_encoding?; s.#{fill_one(CHANGES)}; s.size }"
    end
  end

  private

  def literal(characters) = string_literal(characters, one_in?(8) ? encoding : @encoding)
  def string = literal(characters(@alphabet, one_in?(20) ? 100..140 : 0..9))
  def part = literal(characters(@alphabet, one_in?(8) ? 0..0 : 1..2))
  def selector = literal("#{'^' if one_in?(5)}#{several(1..2) { one_in?(3) ? several(2..2) { pick(@alphabet) }.sort.join('-') : pick(@alphabet) }.join}")
  def width = rand(0..15)
  def code = pick([0, 65, 127, 128, 255, 256, 0x3042, 0xa4a2, 0xd800, 0x1f600, 0x110000, -1])
  def target = encoding.dump
  def form = pick(%w[:nfc :nfd :nfkc :nfkd])
  def case_option = pick(["", "", "", ":ascii", ":turkic", ":lithuanian"])
end
