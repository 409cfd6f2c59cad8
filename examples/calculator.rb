# frozen_string_literal: true

# Parses arithmetic into a tree, and evaluates it exactly with pattern matching.
class Parser
  PRECEDENCE = { "+" => 1, "-" => 1, "*" => 2, "/" => 2, "^" => 3 }.freeze

  def initialize(text)
    @tokens = text.scan(/\d+|\S/)
  end

  def expression(least_precedence = 1)
    tree = operand
    while (precedence = PRECEDENCE[@tokens.first]) && precedence >= least_precedence
      operator = @tokens.shift
      tree = [operator, tree, expression(operator == "^" ? precedence : precedence + 1)]
    end
    tree
  end

  private

  def operand
    case @tokens.shift
    in "(" then expression.tap { @tokens.shift }
    in "-" then ["-", 0, operand]
    in /\d/ => digits then digits.to_i
    end
  end
end

def evaluate(tree)
  case tree
  in Integer then tree
  in ["/", left, right] then Rational(evaluate(left), evaluate(right))
  in ["^", left, right] then evaluate(left)**evaluate(right)
  in [operator, left, right] then evaluate(left).public_send(operator, evaluate(right))
  end
end

["1 + 2 * 3", "2 ^ 2 ^ 7 - 1", "1/3 + 1/6", "1 / (2 - 2)"].each do |text|
  puts "#{text} = #{evaluate(Parser.new(text).expression)}"
rescue ZeroDivisionError => e
  puts "#{text}: #{e.message}"
end
