# frozen_string_literal: true

class Regexp
  def self.compile(...) = new(...)

  def match(text, position = 0)
    match = Primitive.regexp_match(self, text, position)
    match && block_given? ? yield(match) : match
  end
end

class Symbol
  def match(...) = name.match(...)
end

class String
  def match(pattern, position = (from_start = true))
    regexp = Primitive.regexp_of_pattern(pattern)
    match = from_start ? regexp.match(self) : regexp.match(self, position)
    match && block_given? ? yield(match) : match
  end

  def scan(pattern)
    return Primitive.regexp_scan(self, pattern) unless block_given?

    walk = Primitive.regexp_start_walk(self, pattern)
    while (found = Primitive.regexp_scan_next(walk))
      yield found
    end
    self
  end

  def split(pattern = nil, limit = 0)
    fields = Primitive.regexp_split(self, pattern, limit)
    return fields unless block_given?

    index = 0
    while Primitive.array_has_index(fields, index)
      yield Primitive.array_element(fields, index)
      index += 1
    end
    self
  end

  def sub(pattern, replacement = (yields = true))
    return Primitive.regexp_result_or_copy(self, Primitive.regexp_substitute(self, pattern, replacement, false)) unless yields

    Primitive.check_arity(1, 2, 2) unless block_given?
    walk = Primitive.regexp_start_walk(self, pattern)
    text = Primitive.regexp_next_match(walk)
    Primitive.regexp_replace_match(walk, yield(text)) if text
    Primitive.regexp_result_or_copy(self, Primitive.regexp_finish_walk(walk))
  end

  def sub!(pattern, replacement = (yields = true))
    Primitive.check_arity(1, 2, 2) if yields && !block_given?
    Primitive.check_frozen(self)
    return Primitive.regexp_assign_result(self, Primitive.regexp_substitute(self, pattern, replacement, false)) unless yields

    walk = Primitive.regexp_start_walk(self, pattern)
    text = Primitive.regexp_next_match(walk)
    Primitive.regexp_replace_match(walk, yield(text)) if text
    Primitive.regexp_assign_result(self, Primitive.regexp_finish_walk(walk))
  end

  def gsub(pattern, replacement = (yields = true))
    return Primitive.regexp_result_or_copy(self, Primitive.regexp_substitute(self, pattern, replacement, true)) unless yields
    return Primitive.enumerator(pattern) unless block_given?

    walk = Primitive.regexp_start_walk(self, pattern)
    while (text = Primitive.regexp_next_match(walk))
      Primitive.regexp_replace_match(walk, yield(text))
    end
    Primitive.regexp_result_or_copy(self, Primitive.regexp_finish_walk(walk))
  end

  def gsub!(pattern, replacement = (yields = true))
    Primitive.check_frozen(self)
    return Primitive.regexp_assign_result(self, Primitive.regexp_substitute(self, pattern, replacement, true)) unless yields
    return Primitive.enumerator(pattern) unless block_given?

    walk = Primitive.regexp_start_walk(self, pattern)
    while (text = Primitive.regexp_next_match(walk))
      Primitive.regexp_replace_match(walk, yield(text))
    end
    Primitive.regexp_assign_result(self, Primitive.regexp_finish_walk(walk))
  end
end
