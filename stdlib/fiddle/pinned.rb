# frozen_string_literal: true

module Fiddle
  # Objects never move, so to hold one is to pin it.
  class Pinned
    def initialize(object) = @held = [object]
    def ref = cleared? ? Primitive.raise(ClearedReferenceError, "`ref` called on a cleared object") : @held[0]
    def cleared? = @held.nil?

    def clear
      @held = nil
      self
    end
  end
end
