# frozen_string_literal: true

# An endless sieve as an Enumerator, read lazily, and then one value at a time through a Fiber.
primes = Enumerator.new do |found|
  next_multiples = {}
  (2..).each do |number|
    factor = next_multiples.delete(number)
    if factor
      multiple = number + factor
      multiple += factor while next_multiples.key?(multiple)
      next_multiples[multiple] = factor
    else
      next_multiples[number * number] = number
      found << number
    end
  end
end

twins = primes.lazy.each_cons(2).select { |low, high| high - low == 2 }
puts "Twin primes: #{twins.first(6).inspect}"

primorial = 1
primorial *= primes.next while primes.peek < 100
puts "The primes below 100 multiply to #{primorial}"
