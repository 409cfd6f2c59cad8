# frozen_string_literal: true

class NilClass
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def to_r = Rational(0, 1)
  def to_c = Complex(0, 0)
  def rationalize(_tolerance = nil) = Rational(0, 1)
  def =~(_other) = nil
end
