# frozen_string_literal: true

# Writes the process's peak memory to descriptor 3, after every other exit handler.
require_relative "peak"

at_exit { IO.open(3, "w") { |report| report.puts peak_kibibytes } }
