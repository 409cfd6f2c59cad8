# frozen_string_literal: true

# Required before a program, it has garbage collected after every STRESS allocations, to show up a missing root.
GC.stress = Integer(ENV.fetch("STRESS", 50))
