# frozen_string_literal: true

class String
  def each_byte
    return to_enum(:each_byte) { bytesize } unless block_given?

    offset = 0
    while (byte = Primitive.string_byte_at(offset))
      yield byte
      offset += 1
    end
    self
  end

  def each_char
    return to_enum(:each_char) { size } unless block_given?

    cursor = Primitive.string_cursor
    while (character = Primitive.string_next_character(cursor))
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) { size } unless block_given?

    cursor = Primitive.string_cursor
    while (code = Primitive.string_next_code_point(cursor))
      yield code
    end
    self
  end

  def each_grapheme_cluster
    return to_enum(:each_grapheme_cluster) { Primitive.string_clusters.size } unless block_given?

    cursor = Primitive.string_cursor
    while (cluster = Primitive.string_next_cluster(cursor))
      yield cluster
    end
    self
  end

  def each_line(separator = $/, chomp: false)
    return to_enum(:each_line, separator, chomp:) unless block_given?

    cursor = Primitive.string_line_cursor(separator, chomp)
    while (line = Primitive.string_next_line(cursor))
      yield line
    end
    self
  end

  def bytes(&) = block_given? ? each_byte(&) : Primitive.string_bytes
  def chars(&) = block_given? ? each_char(&) : Primitive.string_characters
  def codepoints(&) = block_given? ? each_codepoint(&) : Primitive.string_code_points
  def grapheme_clusters(&) = block_given? ? each_grapheme_cluster(&) : Primitive.string_clusters

  def lines(separator = $/, chomp: false, &block)
    return each_line(separator, chomp:, &block) if block_given?

    Primitive.string_lines(Primitive.string_line_cursor(separator, chomp))
  end

  def upto(last, exclusive = false)
    return to_enum(:upto, last, exclusive) unless block_given?

    sequence = Primitive.string_sequence(last, exclusive)
    while (string = Primitive.string_next_in_sequence(sequence))
      yield string
    end
    self
  end
end
