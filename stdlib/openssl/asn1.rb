# frozen_string_literal: true

module OpenSSL
  module ASN1
    UNIVERSAL_TAG_NAME = %w[
      EOC BOOLEAN INTEGER BIT_STRING OCTET_STRING NULL OBJECT OBJECT_DESCRIPTOR EXTERNAL REAL ENUMERATED EMBEDDED_PDV UTF8STRING RELATIVE_OID - -
      SEQUENCE SET NUMERICSTRING PRINTABLESTRING T61STRING VIDEOTEXSTRING IA5STRING UTCTIME GENERALIZEDTIME GRAPHICSTRING ISO64STRING
      GENERALSTRING UNIVERSALSTRING CHARACTER_STRING BMPSTRING
    ].map { |name| name unless name == "-" }.freeze
    UNIVERSAL_TAG_NAME.each_with_index { |name, tag| const_set(name, tag) if name }

    class ASN1Data
      attr_accessor :value, :tag, :tag_class, :indefinite_length
      alias infinite_length indefinite_length
      alias infinite_length= indefinite_length=

      def initialize(value, tag, tag_class)
        Primitive.asn1_describe({ :@tag => tag, :@value => value }, tag_class)
      end

      def to_der
        return Primitive.asn1_encode(Primitive.asn1_elements, true) if Primitive.is_a(value, Array)

        Primitive.raise ASN1Error, "indefinite length form cannot be used with the primitive encoding" if indefinite_length
        Primitive.asn1_encode(Primitive.asn1_content(nil), false)
      end

      Primitive.adopt def asn1_describe(variables, tag_class)
        Primitive.raise ASN1Error, "invalid tag class" unless Primitive.is_a(tag_class, Symbol)
        variables.merge(:@tag_class => tag_class, :@indefinite_length => false).each { |name, value| Primitive.set_field(self, name, value) }
      end

      Primitive.adopt def asn1_initialize_tagged(value, tag, tagging, tag_class)
        Primitive.raise ASN1Error, "must specify tag number" unless tag
        Primitive.raise ASN1Error, "invalid tagging method" unless tagging.nil? || Primitive.is_a(tagging, Symbol)
        Primitive.asn1_describe({ :@tag => tag, :@value => value, :@tagging => tagging }, tag_class || (tagging ? :CONTEXT_SPECIFIC : :UNIVERSAL))
      end

      Primitive.adopt def asn1_encode(content, constructed)
        Primitive.raise ASN1Error, "tag number not specified" unless tag
        if Primitive.get_field(self, :@tagging) == :EXPLICIT
          inner_tag = Primitive.asn1_default_tag or Primitive.raise ASN1Error, "explicit tagging of unknown tag"
          content = Primitive.asn1_wrap(inner_tag, :UNIVERSAL, constructed, indefinite_length, content)
          constructed = true
        end
        Primitive.asn1_wrap(tag, tag_class || :UNIVERSAL, constructed, indefinite_length, content)
      end

      Primitive.adopt def asn1_elements
        elements = value.to_a
        elements = elements[0...-1] if indefinite_length && Primitive.is_a(elements.last, EndOfContent)
        elements.each_with_object(String.new) do |element, der|
          Primitive.raise ASN1Error, "indefinite length value cannot contain EOC octets" if indefinite_length && Primitive.is_a(element, EndOfContent)
          der.append_as_bytes(Primitive.to_str(Primitive.responds_to(element, :to_der) ? element.to_der : element))
        end
      end

      Primitive.adopt def asn1_bits
        Primitive.raise ASN1Error, "unused_bits for a bitstring value must be in the range 0 to 7" unless (0..7).cover?(unused = unused_bits || 0)
        bytes = Primitive.to_str(value).b
        bytes.setbyte(-1, bytes.getbyte(-1) >> unused << unused) unless bytes.empty?
        unused.chr.b << bytes
      end

      Primitive.adopt def asn1_content(type)
        case type
        when BOOLEAN then value.nil? ? Primitive.raise(TypeError, "Can't convert nil into Boolean") : (value ? 255 : 0).chr
        when INTEGER, ENUMERATED then Primitive.asn1_integer(value)
        when BIT_STRING then Primitive.asn1_bits
        when NULL then value.nil? ? "" : Primitive.raise(ASN1Error, "nil expected")
        when OBJECT then Primitive.asn1_object(value)
        when UTCTIME then Primitive.asn1_utc_time(value)
        when GENERALIZEDTIME then Primitive.asn1_generalized_time(value)
        else Primitive.to_str(value)
        end
      end
    end

    # These take other parameters than ASN1Data does, and have one more attribute.
    # rubocop:disable Lint/MissingSuper
    class EndOfContent < ASN1Data
      def initialize = Primitive.asn1_initialize_tagged(+"", EOC, nil, nil)
      def to_der = "\0\0".b
    end

    class Constructive < ASN1Data
      include Enumerable
      attr_accessor :tagging

      def initialize(value, tag = Primitive.asn1_default_tag, tagging = nil, tag_class = nil) = Primitive.asn1_initialize_tagged(value, tag, tagging, tag_class)
      def to_der = Primitive.asn1_encode(Primitive.asn1_elements, true)

      def each(&)
        value.each(&)
        self
      end
    end

    # The class is named through ASN1, because the bare name stands for the runtime's functions here.
    class ASN1::Primitive < ASN1Data
      attr_accessor :tagging
      undef_method :indefinite_length=, :infinite_length=

      def initialize(value, tag = Primitive.asn1_default_tag, tagging = nil, tag_class = nil)
        Primitive.asn1_initialize_tagged(value, tag, tagging, tag_class)
        Primitive.set_field(self, :@unused_bits, 0) if Primitive.is_a(self, BitString)
      end

      def to_der = Primitive.asn1_encode(Primitive.asn1_content(Primitive.asn1_default_tag), false)
    end
    # rubocop:enable Lint/MissingSuper

    classes = [EndOfContent]
    {
      Boolean: BOOLEAN, Integer: INTEGER, BitString: BIT_STRING, OctetString: OCTET_STRING, Null: NULL, ObjectId: OBJECT, Enumerated: ENUMERATED,
      UTF8String: UTF8STRING, Sequence: SEQUENCE, Set: SET, NumericString: NUMERICSTRING, PrintableString: PRINTABLESTRING, T61String: T61STRING,
      VideotexString: VIDEOTEXSTRING, IA5String: IA5STRING, UTCTime: UTCTIME, GeneralizedTime: GENERALIZEDTIME, GraphicString: GRAPHICSTRING,
      ISO64String: ISO64STRING, GeneralString: GENERALSTRING, UniversalString: UNIVERSALSTRING, BMPString: BMPSTRING
    }.each { |name, tag| classes[tag] = const_set(name, Class.new([SEQUENCE, SET].include?(tag) ? Constructive : ASN1::Primitive)) }
    Primitive.asn1_register_classes(classes)
    classes.compact.each { |klass| module_function define_method(klass.name.split("::").last) { |*arguments| klass.new(*arguments) } }

    class BitString
      attr_accessor :unused_bits
    end

    class ObjectId
      def self.register(numbers, short_name, long_name) = Primitive.asn1_register_object(numbers, short_name, long_name)

      def sn = Primitive.asn1_short_name(value)
      def ln = Primitive.asn1_long_name(value)
      def oid = Primitive.asn1_object_numbers(value)
      def ==(other) = Primitive.is_a(other, ObjectId) && oid == other.oid
      alias short_name sn
      alias long_name ln
    end
  end
end
