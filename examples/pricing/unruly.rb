# frozen_string_literal: true

discount("Nosy") { File.read("prices.csv").to_i }
discount("Slow") { |order| sleep if order.customer == "guest" }
discount("Greedy") { |order| ("x" * 1_000_000_000).size if order.customer == "guest" }
