# frozen_string_literal: true

# The common methods of the numbers and of Time. `big` has `size` digits.
require_relative "expressions"

expressions = Expressions.new(<<~'INPUTS')
  whole = size * 1001
  real = whole / 7.0
  big = random.rand((10**(size - 1))...(10**size))
  other = random.rand(10**(size / 2)) + 1
  digits = big.to_s
  ratio = Rational(whole, 97)
  complex = Complex(whole, 3)
  time = Time.at(1_700_000_000 + whole, 500)
  later = time + 1000
INPUTS

expressions.time_quick(<<~'RUBY')
  whole + 7 - whole * 3
  whole / 7 + whole % 7
  whole**2
  -whole
  ~whole & 255 | 4 ^ whole
  whole << 3 >> 2
  whole[3]
  whole < 5 || whole <= 6 || whole > 7 && whole >= 8
  whole == 5
  whole <=> 5
  whole.between?(1, 10)
  whole.clamp(1, 10)
  whole.zero? || whole.nonzero?
  whole.positive? || whole.negative?
  whole.negative?
  whole.even? && whole.odd?
  whole.abs
  whole.succ + whole.pred
  whole.divmod(7)
  whole.div(7)
  whole.modulo(7)
  whole.remainder(7)
  whole.fdiv(7)
  whole.pow(5, 1009)
  whole.gcd(360)
  whole.bit_length
  whole.anybits?(4)
  whole.allbits?(4)
  ratio.clone
  whole.round(-2)
  whole.to_s
  whole.to_s(16)
  whole.inspect
  whole.to_i + whole.to_int
  whole.to_f
  whole.to_r
  whole.hash
  whole.coerce(2.5)
  (whole & 127).chr
  real * 1.5 + real / 2.5
  real % 7
  real**1.5
  real.to_i
  real.round
  real.round(2)
  real.floor + real.ceil
  real.truncate
  real.abs
  real.nan? || real.infinite? || real.finite?
  real.to_s
  Math.sqrt(real)
  Math.log(real) + Math.sin(real) + Math.exp(1)
  Random.rand(whole)
  random.rand
  random.bytes(16)
  ratio + ratio * 3
  ratio.numerator + ratio.denominator
  ratio.to_f
  complex * complex + 1
  complex.real + complex.imaginary
  Time.now
  Time.at(whole)
  Time.utc(2020, 5, 17, 1, 2, 3)
  Time.local(2020, 5, 17)
  time + 60
  later - time
  time <=> later
  time.to_i + time.usec + time.nsec
  time.to_f
  time.year + time.month + time.mon + time.day + time.mday
  time.hour + time.min + time.sec + time.wday + time.yday
  time.utc? || time.utc_offset
  time.zone
  time.getutc
  time.dup.utc
  time.dup.localtime
  time.strftime("%Y-%m-%d %H:%M:%S")
  time.iso8601
  time.xmlschema(3)
  time.to_s
  big + other
  big - other
  big * other
  big / other
  big % other
  big.divmod(1000)
  big << 70
  big >> 7
  big & other
  big <=> other
  big * big
RUBY

expressions.time_slow(<<~'RUBY')
  size.times { |i| i }
  1.upto(size) { |i| i }
  size.downto(1) { |i| i }
  1.step(size, 2) { |i| i }
  big.to_s
  digits.to_i
  big.digits
  other**5
  big.gcd(other)
  Integer.sqrt(big)
RUBY
