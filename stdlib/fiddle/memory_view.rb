# frozen_string_literal: true

module Fiddle
  # Only a Pointer exports its memory, as a read-only row of bytes. Any other exporter would be a C extension.
  class MemoryView
    def self.export(target)
      view = new(target)
      begin
        yield view
      ensure
        view.release
      end
    end

    def initialize(target)
      is_exporter = Primitive.is_a(target, Pointer) && !target.null? && target.size != 0
      Primitive.raise ArgumentError, "Unable to get a memory view from #{target.inspect}" unless is_exporter
      @pointer = target
      @size = target.size
    end

    def release = @pointer = @size = nil
    def obj = @pointer
    def byte_size = @size
    def readonly? = @pointer && true
    def item_size = @pointer && 1
    def ndim = @pointer && 1
    def to_s = (@pointer ? @pointer.to_s(@size) : String.new).freeze

    # A row of bytes has none of these.
    def format = nil
    def shape = nil
    def strides = nil
    def sub_offsets = nil

    def [](*indices)
      return unless @pointer

      Primitive.raise IndexError, "wrong number of index (#{indices.size} for 1)" unless indices.size == 1
      index = Primitive.to_long(indices[0])
      Primitive.raise IndexError, "Invalid index" unless index >= 0 && index < @size
      @pointer[index] & 0xff
    end
  end
end
