# frozen_string_literal: true

# Usage: bin/run bench/chart.rb docs/performance.md > docs/performance.svg
#
# Draws the speeds in a page's tables from bench/compare, on a logarithmic scale on which CRuby's interpreter is 1.
Bar = Struct.new(:label, :carmine, :yjit)

LEFT = 270
DOUBLING = 90
ROW = 20
TICKS = [1, 2, 4, 8, 16, 32].freeze

def sections_of(page)
  page.split(/^## /).drop(1).filter_map do |section|
    rows = section.scan(/^\| (\S+) +\| +([\d.]+) \| +([\d.]+) \| +([\d.]+) \|/)
    bars = rows.map { |label, *times| Bar.new(label, *times.values_at(0, 2).map { |time| Float(times[1]) / Float(time) }) }
    [section[/.*/], bars] if bars.any?
  end
end

def place(speed) = (LEFT + (Math.log2(speed) * DOUBLING)).round(1)
def text(left, top, words, attributes = "") = %(<text x="#{left}" y="#{top}" #{attributes}>#{words}</text>)

def bar(top, speed, colour)
  from, to = [LEFT, place(speed)].minmax
  %(<rect x="#{from}" y="#{top}" width="#{(to - from).round(1)}" height="7" fill="#{colour}"/>)
end

def draw_row(top, row)
  [text(10, top + 11, row.label), bar(top, row.carmine, "#a50021"), bar(top + 7, row.yjit, "#9aa5b1")]
end

def draw_tick(speed, bottom)
  [%(<path d="M#{place(speed)} 46V#{bottom}" stroke="#ddd"/>), text(place(speed), 42, "#{speed}x", 'text-anchor="middle"')]
end

top = 50
shapes = sections_of(ARGF.read).flat_map do |title, bars|
  [text(10, (top += ROW + 4) - 8, title, 'font-weight="bold"'), bars.map { |row| draw_row((top += ROW) - ROW, row) }]
end
legend = %(Speed beside CRuby's interpreter: <tspan fill="#a50021">■ Carmine</tspan> <tspan fill="#9aa5b1">■</tspan> YJIT)
puts %(<svg xmlns="http://www.w3.org/2000/svg" width="760" height="#{top + 10}" font-family="sans-serif" font-size="12">)
puts '<rect width="100%" height="100%" fill="white"/>', text(10, 18, legend)
TICKS.each { |speed| puts draw_tick(speed, top) }
puts shapes, "</svg>"
