# frozen_string_literal: true

class BigDecimal
  def self.save_exception_mode
    traps = mode(EXCEPTION_ALL)
    yield
  ensure
    mode(EXCEPTION_ALL, false)
    mode(traps, true) unless traps == 0
  end

  def self.save_rounding_mode
    rounding = mode(ROUND_MODE)
    yield
  ensure
    mode(ROUND_MODE, rounding)
  end

  def self.save_limit
    digits = limit
    yield
  ensure
    limit(digits)
  end
end
