# frozen_string_literal: true

# Making, moving and printing times, in a zone that has summer time.
class Generator::Times < Generator
  USES = <<~'RUBY'.split(/\n| ; /).freeze
    strftime(<template>) ; strftime(<template>) ; strftime(<template>) ; inspect ; to_a ; xmlschema(<count>) ; +(<seconds>) ; -(<seconds>)
    -(<time>) ; <=>(<time>) ; round(<count>) ; floor(<count>) ; ceil(<count>) ; getlocal(<zone>) ; to_f ; subsec ; deconstruct_keys(nil)
  RUBY
  TIMES = <<~'RUBY'.split(/\n| ; /).freeze
    Time.at(<seconds>) ; Time.at(<seconds>, in: <zone>) ; Time.utc(<fields>) ; Time.local(<fields>) ; Time.new(<fields>, <zone>)
    Time.local(2021, <turning_day>, <count>, 30)
  RUBY

  def expression = "#{time}.#{fill_one(USES)}"

  private

  def time = fill_one(TIMES)
  def seconds = "#{rand(-(1 << 34)..(1 << 34)) >> rand(20)}#{pick(['', '', '.25', ".#{rand(10**6)}r"])}"
  def fields = [rand(1800..2200), rand(1..12), rand(1..31), rand(0..23), rand(0..59), rand(0..60)].join(", ")
  def turning_day = pick(["3, 14", "11, 7"])
  def zone = pick(["UTC", "+05:30", "-00:00", "-0800", "A", 3600, -12_345]).inspect
  def template = several(1..2) { "%#{pick(['', '', '', '-', '_', '0', '^', '#', '10', '_10', '3'])}#{conversion}" }.join(" ").dump
  def conversion = one_in?(12) ? "#{':' * rand(1..3)}z" : pick("YCymBbhdejHkIlPpMSLNzZAauwGgVUWsnt%cDFvxXrRT")
end
