# frozen_string_literal: true

require "date"
require_relative "../target"

Pair = Struct.new(:left, :right)
Point = Data.define(:x, :y)
class Text < String; end
class List < Array; end
module Marker; end

USES = %i[inspect to_s hash dup full_message zone to_time to_r deconstruct rand].freeze

# A dump can have any object stand where another is expected, so any ordinary error is a fair answer.
def examine(choice, first, second)
  dump = "\4\b#{first.b}\t#{second.b}"
  loaded = unless_refused(StandardError, NotImplementedError, SecurityError) { Marshal.load(dump, (:itself.to_proc if choice.odd?), freeze: choice[1] == 1) }
  unless_refused(StandardError) { Marshal.dump(loaded) }
  return if dump.count("@") > 10 # Each link can double what there is to visit.

  USES.each { |name| unless_refused(StandardError, NotImplementedError, SecurityError) { loaded.public_send(name) if loaded.respond_to?(name) } }
end
