# frozen_string_literal: true

# `pack` and `unpack`.
class Generator::Packing < Generator
  INTEGERS = %w[C c S s L l Q q J j I i n N v V s> S< l> L< q> Q< s! i_ l! L!> j> U w].freeze
  FLOATS = %w[D d F f E e G g].freeze
  TEXTS = %w[a A Z B b H h u M m].freeze
  MOVES = %w[x X @].freeze

  def expression
    directives = several(1..3) { [pick(pick([INTEGERS, INTEGERS, FLOATS, TEXTS, TEXTS, MOVES])), pick(["", "", "*", count, rand(12)])] }
    template = directives.map(&:join).join(pick(["", "", " "]))
    template.insert(rand(template.size + 1), pick("!_<>y\0#")) if one_in?(40)
    packed = "[#{directives.flat_map { |directive| arguments_for(*directive) }.join(', ')}].pack(#{template.dump})"
    case rand(6)
    when 0, 1 then packed
    when 2 then "#{packed}.unpack(#{template.dump})"
    when 3 then "#{bytes}.unpack1(#{template.dump}, offset: #{count})"
    else "#{bytes}.unpack(#{template.dump})"
    end
  end

  private

  def arguments_for(letter, repeat)
    return [] if MOVES.include?(letter)
    return [one_in?(30) ? wrong : fill("<any_string|bytes>")] if TEXTS.include?(letter)

    Array.new(repeat.is_a?(Integer) ? repeat : 1) { one_in?(60) ? wrong : number_for(letter) }
  end

  def number_for(letter)
    return rand(1 << rand(1..31)) if letter == "U" && !one_in?(10)

    FLOATS.include?(letter) == one_in?(10) ? integer : float
  end

  def bytes
    return "#{@random.bytes(rand(24)).dump}.b" if one_in?(2)

    characters(["A", "Q", "g", "0", "1", "f", "+", "/", "=", "=", "\n", "\r\n", " ", "\t", "\0", "#", "`", "é"], one_in?(10) ? 60..90 : 0..12).dump
  end
end
