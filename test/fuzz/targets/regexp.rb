# frozen_string_literal: true

require_relative "../target"

# A search with back-references or recursion may rightly take exponential time.
Regexp.timeout = 0.005

def examine(choice, source, subject)
  regexp = unless_refused(RegexpError, ArgumentError) { Regexp.new(source, choice % 8) } or return
  unless_refused(RegexpError, ArgumentError) do
    [regexp.inspect, regexp.to_s, regexp.named_captures, Regexp.linear_time?(regexp)]
    match = regexp.match(subject)
    check(regexp.match?(subject) == !match.nil?, "match and match? disagree")
    match&.size&.times { |group| check_group(match, group) }
    choice < 16 ? subject[0, 32].gsub(regexp, '<\1>') : subject[0, 16].rindex(regexp)
  end
end

def check_group(match, group)
  first, last = match.byteoffset(group)
  check(first.nil? || (last.between?(first, match.string.bytesize) && match[group].valid_encoding?), "group #{group} is out of place")
end
