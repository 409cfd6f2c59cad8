# frozen_string_literal: true

class IO
  # A terminal's settings, apart from the terminal.
  class ConsoleMode
    VERSION = "0.8.2"

    def echo=(state)
      @settings = Primitive.console_echo(@settings, state)
    end

    def raw(...) = dup.raw!(...)

    def raw!(min: nil, time: nil, intr: nil)
      @settings = Primitive.console_raw(@settings, min, time, intr)
      self
    end

    private def initialize_copy(original) = @settings = Primitive.get_field(original, :settings)
  end

  Primitive.adopt def console_with(settings)
    before = Primitive.console_settings
    Primitive.console_apply(settings)
    begin
      yield
    ensure
      Primitive.console_apply(before) unless closed?
    end
  end

  # A control sequence such as `ESC [ 2 A`.
  Primitive.adopt def console_send(*numbers, letter) = self << "\e[#{numbers.join(';')}#{letter}"

  Primitive.adopt def console_move(count, forward, backward)
    count = Primitive.to_long(count)
    count == 0 ? self : Primitive.console_send(count.abs, count > 0 ? forward : backward)
  end

  Primitive.adopt def console_erase(mode, most, name, letter)
    Primitive.raise ArgumentError, "wrong #{name} erase mode: #{mode}" unless mode.nil? || (Primitive.is_a(mode, Integer) && mode.between?(0, most))
    Primitive.console_send(mode || 0, letter)
  end

  # Yields to read the line.
  Primitive.adopt def console_ask(output, prompt)
    output.write(Primitive.to_str(prompt)) unless prompt.nil?
    output.flush
    begin
      yield&.chomp
    ensure
      output.write("\n")
    end
  end

  # The controlling terminal, or nil if there is none. Further arguments are sent to it.
  def self.console(name = nil, *arguments, **options)
    Primitive.raise TypeError, "wrong argument type #{name.class} (expected Symbol)" unless name.nil? || Primitive.is_a(name, Symbol)
    terminal = Primitive.get_field(IO, :console)
    return terminal&.close if name == :close

    if terminal.nil? || terminal.closed?
      begin
        Primitive.set_field(IO, :console, terminal = File.new("/dev/tty", "r+"))
      rescue SystemCallError
        return
      end
      terminal.sync = true
    end
    name ? terminal.__send__(name, *arguments, **options) : terminal
  end

  def console_mode = Primitive.allocate(ConsoleMode).tap { |mode| Primitive.set_field(mode, :settings, Primitive.console_settings) }

  def console_mode=(mode)
    Primitive.raise TypeError, "wrong argument type #{mode.class} (expected console-mode)" unless Primitive.is_a(mode, ConsoleMode)
    Primitive.console_apply(Primitive.get_field(mode, :settings))
  end

  def raw(min: nil, time: nil, intr: nil) = Primitive.console_with(Primitive.console_raw(Primitive.console_settings, min, time, intr)) { yield self }
  def raw!(min: nil, time: nil, intr: nil) = Primitive.console_apply(Primitive.console_raw(Primitive.console_settings, min, time, intr)) || self
  def cooked = Primitive.console_with(Primitive.console_cooked(Primitive.console_settings)) { yield self }
  def cooked! = Primitive.console_apply(Primitive.console_cooked(Primitive.console_settings)) || self
  def noecho = Primitive.console_with(Primitive.console_echo(Primitive.console_settings, false)) { yield self }

  def echo=(state)
    Primitive.console_apply(Primitive.console_echo(Primitive.console_settings, state))
  end

  # With `min: 0` the terminal would end the read after `time`, but the wait before the read has to do that here.
  def getch(min: nil, time: nil, intr: nil) = raw(min:, time:, intr:) { getc if min != 0 || wait_readable(time || 0) }

  def getpass(prompt = nil) = Primitive.console_ask(equal?($stdin) ? $stderr : self, prompt) { noecho { gets("\n") } }

  def beep = self << "\a"
  def goto(row, column) = Primitive.console_send(Primitive.to_long(row) + 1, Primitive.to_long(column) + 1, "H")
  def goto_column(column) = Primitive.console_send(Primitive.to_long(column) + 1, "G")
  def cursor_up(count) = Primitive.console_move(count, "A", "B")
  def cursor_down(count) = Primitive.console_move(count, "B", "A")
  def cursor_right(count) = Primitive.console_move(count, "C", "D")
  def cursor_left(count) = Primitive.console_move(count, "D", "C")
  def scroll_forward(count) = Primitive.console_move(count, "S", "T")
  def scroll_backward(count) = Primitive.console_move(count, "T", "S")
  def erase_line(mode) = Primitive.console_erase(mode, 2, "line", "K")
  def erase_screen(mode) = Primitive.console_erase(mode, 3, "screen", "J")
  def clear_screen = erase_screen(2).goto(0, 0)

  # The terminal answers `ESC [ row ; column R`.
  def cursor
    raw do
      Primitive.console_send(6, "n").flush
      answer = gets("R")&.b&.rpartition("\e[")&.last
      answer.chop.split(";").map { |number| number.to_i - 1 } if answer&.match?(/\A\d+;\d+R\z/)
    end
  end

  def cursor=(position)
    position = Primitive.to_ary(position)
    Primitive.raise ArgumentError, "expected 2D coordinate" if position.size != 2
    goto(*position)
  end
end

# So that a StringIO, which includes this module, can stand in for a terminal.
Primitive.console_readable_module.module_eval do
  def getch(**) = getc
  def getpass(prompt = nil) = Primitive.console_ask(self, prompt) { gets("\n") }
end
