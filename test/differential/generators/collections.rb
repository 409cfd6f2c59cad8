# frozen_string_literal: true

# Array, Hash, Set, Range and Enumerable.
class Generator::Collections < Generator
  OF_ANY = <<~'RUBY'.split(/\n| ; /).freeze
    first(<index>) ; take(<index>) ; drop(<index>) ; each_slice(<index>).to_a ; each_cons(<index>).size ; each_cons(<count>).to_a
    min ; max ; minmax ; sort ; sum ; tally ; uniq ; zip(<list>, <span>) ; group_by(&:class) ; partition { _1 == <element> }
    chunk_while { _1 == _2 }.to_a ; slice_after(<element>).to_a ; each_with_index.to_a ; cycle(<index>).size ; cycle(<count>).to_a
    include?(<element>) ; find_index(<element>) ; count(<element>) ; grep(Integer) ; grep_v(/a/) ; flat_map { [_1, [_1]] }
    inject(:+) ; inject(<element>) { |_, b| b } ; to_set ; to_h { [_1, 1] } ; reverse_each.first(<count>) ; compact ; inspect
    lazy.map { [_1] }.drop(<count>).first(<count>) ; lazy.zip(<list>).take(<count>).size ; chain(<list>).to_a ; each_entry.to_a
  RUBY
  OF_LISTS = <<~'RUBY'.split(/\n| ; /).freeze
    [](<index>, <index>) ; [](<range>) ; [](<range>.step(<index>)) ; []=(<index>, <element>) ; []=(<index>, <index>, <list>)
    []=(<range>, <list|element>) ; insert(<index>, <element>, <element>) ; slice!(<index>, <index>) ; slice!(<range>) ; delete_at(<index>)
    delete(<element>) ; fill(<element>, <index>, <index>) ; fill(<element>, <range>) ; pop(<index>) ; shift(<index>) ; unshift(<element>)
    values_at(<index>, <range>) ; fetch(<index>) ; dig(<index>, <index>) ; rotate!(<index>) ; flatten!(<index>) ; compact! ; uniq!
    +(<list>) ; -(<list>) ; &(<list>) ; |(<list>) ; *(<index>) ; <=>(<list>) ; join("-") ; product(<list>).first(9) ; last(<index>)
    combination(<index>).first(9) ; permutation(<count>).size ; repeated_combination(<count>).first(9) ; transpose ; rindex(<element>)
    shuffle(random: Random.new(<count>)) ; sample(<width>, random: Random.new(<count>)) ; assoc(<element>) ; concat(<list>, <list>)
  RUBY
  OF_TABLES = <<~'RUBY'.split(/\n| ; /).freeze
    []=(<element>, 1) ; delete(<element>) ; fetch(<element>) ; merge(<table>) { _3 } ; update(<table>) ; invert ; shift ; key(<element>)
    slice(<element>, <element>) ; except(<element>) ; <=(<table>) ; ==(<table>) ; transform_keys!(<table>) ; compact! ; flatten(<index>)
    reject! { _2 == <element> } ; select { _1 == <element> } ; fetch_values(<element>) ; assoc(<element>) ; any? { _1 == _2 }
  RUBY
  OF_SETS = <<~'RUBY'.split(/\n| ; /).freeze
    add?(<element>) ; delete?(<element>) ; |(<list|set>) ; &(<list|set>) ; -(<list|set>) ; <=>(<set>) ; intersect?(<list|set>) ; join("-")
    classify(&:class) ; map! { [_1] } ; subset?(<set>)
  RUBY
  OF_RANGES = <<~'RUBY'.split(/\n| ; /).freeze
    size ; min ; max ; first ; last ; last(<count>) ; cover?(<index|range>) ; overlap?(<range>) ; include?(<index>) ; ==(<range>)
    step(<count>).size ; %(<index>).inspect ; reverse_each.size ; bsearch { _1 >= <index> } ; then { <index>.clamp(_1) }
  RUBY

  def expression
    case rand(8)
    when 0, 1 then "#{fill('<list|list|table|set|span>')}.#{fill_one(OF_ANY)}"
    when 2, 3, 4 then "changed(#{list}) { |it| it.#{fill_one(OF_LISTS)} }"
    when 5 then "changed(#{table}) { |it| it.#{fill_one(OF_TABLES)} }"
    when 6 then "changed(#{set}) { |it| it.#{fill_one(OF_SETS)} }"
    else "#{range}.#{fill_one(OF_RANGES)}"
    end
  end

  private

  def element = one_in?(5) ? pick(["nil", ":a", "'a'.freeze", "1.0", "[1, [2].freeze].freeze", "[].freeze"]) : index
  def elements = several(one_in?(10) ? 30..70 : 0..6) { one_in?(2) ? index : element }
  def list = "[#{elements.join(', ')}]"
  def set = "Set#{list}"
  def table = "#{list}.zip(#{list}).to_h"
  def span = "(#{index}#{pick(%w[.. ...])}#{index})"
  def width = rand(0..14)
end
