# frozen_string_literal: true

module JSON
  Primitive.adopt def json_to_utf8(text)
    if text.encoding == Encoding::BINARY && (relabelled = text.dup.force_encoding(Encoding::UTF_8)).valid_encoding?
      Primitive.warn("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0")
      return relabelled
    end
    text.encode(Encoding::UTF_8)
  rescue Encoding::UndefinedConversionError, Encoding::InvalidByteSequenceError => e
    Primitive.raise(JSON::GeneratorError.new(e.message, text))
  end
end
