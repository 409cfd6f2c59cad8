# frozen_string_literal: true

# How the generators write C++.
def hex(number) = format("%#x", number)

def print_table(type, name, rows)
  return if rows.empty?

  puts "constexpr #{type} #{name}[] = {"
  puts(rows.map { |row| "{#{row.join(",")}}," }.join(" ").scan(/\S.{0,117}(?= |\z)/).map { |line| "  #{line}" })
  puts "};"
end
