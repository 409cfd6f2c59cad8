# frozen_string_literal: true

# What Ripper makes of a source, as text. Run as a program, it answers for Carmine in compare.rb.
require "ripper"

module RipperAnswers
  CLOSING = Object.new

  def self.answer(method, source)
    result = Ripper.public_send(method, source)
    method == "lex" ? result.map { |token| describe_token(*token) }.join : describe_tree(result)
  rescue ArgumentError, SystemStackError => e
    e.class.name
  end

  def self.describe_token(position, event, text, state) = "#{position} #{event} #{describe_leaf(text)} #{state}\n"
  def self.describe_leaf(leaf) = leaf.is_a?(String) ? "#{leaf.b.dump}#{leaf.encoding unless leaf.encoding == Encoding::UTF_8}" : leaf.inspect

  # A tree may be too deep for `inspect`.
  def self.describe_tree(tree)
    text = +""
    pending = [tree]
    until pending.empty?
      case (item = pending.pop)
      when Array
        text << "\n["
        pending.push(CLOSING).concat(item.reverse)
      when CLOSING then text << "]"
      else text << describe_leaf(item) << " "
      end
    end
    text
  end
end

if $PROGRAM_NAME == __FILE__
  while (size = $stdin.binmode.gets)
    answer = RipperAnswers.answer(ARGV[0], $stdin.read(Integer(size)).force_encoding(Encoding::UTF_8))
    $stdout.write(answer.bytesize, "\n", answer)
    $stdout.flush
  end
end
