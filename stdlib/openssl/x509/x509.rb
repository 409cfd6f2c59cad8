# frozen_string_literal: true

module OpenSSL
  module X509
    class Name
      include Comparable

      OBJECT_TYPE_TEMPLATE = Hash.new(DEFAULT_OBJECT_TYPE).merge!(
        %w[C countryName serialNumber dnQualifier].to_h { |field| [field, ASN1::PRINTABLESTRING] },
        %w[DC domainComponent emailAddress].to_h { |field| [field, ASN1::IA5STRING] }
      ).freeze

      def initialize(source = [], template = nil)
        entries = Primitive.try_to_ary(source) or return Primitive.x509_read_name(source)
        entries.each do |entry|
          field, value, type = Primitive.to_ary(entry)
          add_entry(field, value, type || (template || OBJECT_TYPE_TEMPLATE)[field] || DEFAULT_OBJECT_TYPE)
        end
      end

      def add_entry(field, value, type = nil, loc: -1, set: 0) = Primitive.x509_add_name_entry(field, value, type || OBJECT_TYPE_TEMPLATE[field], loc, set)
    end

    class ExtensionFactory
      attr_accessor :issuer_certificate, :subject_certificate, :subject_request, :crl, :config

      def initialize(issuer_certificate = nil, subject_certificate = nil, subject_request = nil, crl = nil)
        { :@issuer_certificate => issuer_certificate, :@subject_certificate => subject_certificate, :@subject_request => subject_request, :@crl => crl }
          .each { |name, part| Primitive.set_field(self, name, part) }
      end
    end

    class Attribute
      def initialize(first, value = (none = true))
        return Primitive.x509_read_attribute(first) if none

        self.oid = first
        self.value = value
      end

      def value = Primitive.x509_attribute_size > 0 ? ASN1.decode(to_der).value.last : nil

      def value=(values)
        Primitive.raise TypeError, "wrong argument (#{values.class})! (Expected kind of OpenSSL::ASN1::ASN1Data)" unless Primitive.is_a(values, ASN1::ASN1Data)
        Primitive.raise AttributeError, "attribute value must be ASN1::Set" unless values.tag == ASN1::SET
        Primitive.x509_read_attribute(ASN1::Sequence.new([ASN1::ObjectId.new(oid), values]))
      end
    end

    # Only `true` itself accepts a certificate, and an exception rejects it.
    Primitive.adopt def x509_decide(is_valid, verification, callback)
      return is_valid unless callback

      begin
        is_accepted = Primitive.identical(callback.call(is_valid, verification), true)
      rescue StandardError
        Primitive.warn("exception in verify_callback is ignored")
      end
      verification.error = is_accepted ? V_OK : V_ERR_CERT_REJECTED if is_accepted || verification.error == V_OK
      is_accepted
    end

    Primitive.adopt def x509_decide_in_store(is_valid, verification) = Primitive.x509_decide(is_valid, verification, Primitive.get_field(self, :@verify_callback))

    class Store
      attr_accessor :verify_callback
      attr_reader :error, :error_string, :chain

      def initialize(*)
        %i[@verify_callback @error @error_string @chain].each { |name| Primitive.set_field(self, name, nil) }
      end

      def verify(certificate, chain = nil, &callback)
        verification = StoreContext.new(self, certificate, chain)
        Primitive.set_field(verification, :@verify_callback, callback) if callback
        is_valid = verification.verify
        { :@error => verification.error, :@error_string => verification.error_string, :@chain => verification.chain }.each { |name, value| Primitive.set_field(self, name, value) }
        is_valid
      end
    end
  end

  class PKCS7
    attr_accessor :error_string
    attr_reader :data

    Signer = SignerInfo

    def certificates=(list)
      Primitive.pkcs7_drop_certificates
      list.each { |certificate| add_certificate(certificate) }
    end

    def crls=(list)
      Primitive.pkcs7_drop_lists
      list.each { |revocations| add_crl(revocations) }
    end
  end

  class PKCS12
    attr_reader :key, :certificate, :ca_certs
  end
end
