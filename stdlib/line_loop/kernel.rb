# frozen_string_literal: true

# Under -n and -p, these edit the current line.
module Kernel
  Primitive.adopt def line_loop_line
    line = $_
    return line if String === line

    Primitive.raise TypeError, "$_ value need to be String (#{line.nil? ? "nil" : line.class} given)"
  end

  module_function

  def sub(...) = $_ = Primitive.line_loop_line.sub(...)
  def gsub(...) = $_ = Primitive.line_loop_line.gsub(...)
  def chomp(...) = $_ = Primitive.line_loop_line.chomp(...)
  def chop = $_ = Primitive.line_loop_line.chop
end
