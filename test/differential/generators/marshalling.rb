# frozen_string_literal: true

# Graphs of objects. If both Rubies write the same bytes and read them back alike, each can read the other's.
class Generator::Marshalling < Generator
  LEAVES = <<~'RUBY'.split(/\n| ; /).freeze
    nil ; <boolean> ; <integer> ; <index> ; <float> ; <rational> ; Complex(<index>, <float>) ; <any_string> ; <any_string> ; <symbol>
    <symbol> ; <range> ; Text.new(<any_string>) ; <regexp> ; Comparable ; File::Stat ; Packed.new(text: <any_string>) ; <time>
  RUBY
  BRANCHES = <<~'RUBY'.split(/\n| ; /).freeze
    [<values>] ; [<values>] ; List[<values>] ; { <key> => <value>, <key> => <value> } ; Table[<key>, <value>] ; Set[<key>, <key>]
    Hash.new(<value>).update(<key> => 1) ; { <key> => <value> }.compare_by_identity ; Pair.new(<value>, <value>)
    Point.new(<value>, <value>) ; Plain.new(a: <value>, é: <value>) ; Delegating.new(content: <value>) ; <holder>.extend(Marker)
    <holder>.tap { |o| o.instance_variable_set(:@note, <value>) } ; <value>.then { |o| [o, <value>, o] } ; [<value>].tap { |o| o << o }
    RuntimeError.new(<any_string>)
  RUBY

  def expression
    @depth = 0
    case rand(8)
    when 0 then "Marshal.dump(#{value}).then { |b| Marshal.load(b.byteslice(0, #{rand(1000)} % b.bytesize)) }"
    when 1 then "Marshal.load(Marshal.dump(#{value}), freeze: true).frozen?"
    else "Marshal.dump(#{value}).then { |b| [b, Marshal.load(b)] }"
    end
  end

  private

  def value
    @depth += 1
    fill_one(@depth > 3 || one_in?(3) || (@depth > 1 && one_in?(2)) ? LEAVES : BRANCHES).tap { @depth -= 1 }
  end

  def values = several(0..3) { value }.join(", ")
  def key = fill("<symbol|any_string|integer>")
  def holder = fill_one(["[<values>]", "<any_string>", "Plain.new", "Pair.new(1, 2)", "Hash[1, <value>]", "Regexp.new('a')"])
  def symbol = pick([":a", ":b", ":E", ":é", ':"a b"', 'text("\xA4\xA2", "EUC-JP").to_sym', '"\xFF".b.to_sym'])
  def regexp = pick(%w[/a/ /é/i /\\d+/mx /a/n /a/e /a\\/b/u])

  def time
    fraction = pick(["0", rand(10**6), "#{rand(10**9)}, :nsec", "Rational(1, 3)"])
    "Time.at(#{rand(-(1 << 33)..(1 << 33))}, #{fraction})#{pick(['', '.utc', '.localtime(19_800)'])}"
  end
end
