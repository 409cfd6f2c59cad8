# frozen_string_literal: true

require_relative "../target"

ITEMS = [0, -1, 0x3042, 1 << 70, 1.5, 1e300, nil].freeze

def examine(choice, template, bytes)
  return if asks_for_bulk?(template)

  items = unless_refused(ArgumentError, RangeError) { bytes.unpack(template, offset: choice % 2) }
  items&.grep(String) { |text| check_cached_validity(text) }
  unless_refused(ArgumentError, RangeError) { bytes.unpack1(template) }
  [items || [], [bytes, bytes, *ITEMS].rotate(choice)].each do |given|
    packed = unless_refused(ArgumentError, RangeError, TypeError) { given.pack(template, buffer: (bytes if choice > 23)) }
    unless_refused(ArgumentError, RangeError) { packed&.unpack(template) }
  end
end
