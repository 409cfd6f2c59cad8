# frozen_string_literal: true

require "date"
require_relative "../target"

Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)
class Text < String; end
class List < Array; end
module Marker; end

# A dump can have any object stand where another is expected, so any ordinary error is a fair answer.
def examine(choice, first, second)
  dump = "\4\b#{first.b}\t#{second.b}"
  loaded = unless_refused(StandardError, NotImplementedError, SecurityError) { Marshal.load(dump, (:itself.to_proc if choice.odd?), freeze: choice[1] == 1) }
  unless_refused(StandardError) { Marshal.dump(loaded) }
  # Links can double what is printed with every six bytes.
  unless_refused(StandardError, SecurityError) { loaded.inspect } if dump.bytesize < 100
end
