# frozen_string_literal: true

class Encoding
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def source_encoding = @source_encoding
    def destination_encoding = @destination_encoding
    def source_encoding_name = @source_encoding&.name&.dup
    def destination_encoding_name = @destination_encoding&.name&.dup
    def error_char = @error_char
  end

  class InvalidByteSequenceError < EncodingError
    def source_encoding = @source_encoding
    def destination_encoding = @destination_encoding
    def source_encoding_name = @source_encoding&.name&.dup
    def destination_encoding_name = @destination_encoding&.name&.dup
    def error_bytes = @error_bytes
    def readagain_bytes = @readagain_bytes
    def incomplete_input? = @incomplete_input
  end
end
