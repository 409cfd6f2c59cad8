# frozen_string_literal: true

module OpenSSL
  module PKey
    Primitive.adopt def pkey_initialize(algorithm, source, password)
      Primitive.raise ArgumentError, "#{self.class}.new cannot be called without arguments; pkeys are immutable with OpenSSL 3.0" if source.nil?
      source = source.read if Primitive.is_a(source, IO)
      key = Primitive.pkey_decode(source, password, algorithm)
      other = key ? nil : Primitive.pkey_decode(source, "", nil)
      Primitive.raise PKeyError, other ? "incorrect pkey type: #{other.oid}" : "Neither PUB key nor PRIV key" unless key
      Primitive.pkey_become(key)
    end

    Primitive.adopt def pkey_refuse_change(name) = Primitive.raise(PKeyError, "#{name} is incompatible with OpenSSL 3.0: pkeys are immutable")
    Primitive.adopt def pkey_password(password, block) = password.nil? ? block : Primitive.to_str(password)

    [RSA, DSA, EC].each do |klass|
      klass.class_eval do
        def export(cipher = nil, password = nil, &) = private? ? Primitive.pkey_traditional_pem(cipher, password, &) : public_to_pem
        def to_der = private? ? Primitive.pkey_traditional_der : public_to_der
        alias_method :to_pem, :export
        alias_method :to_s, :export unless klass == EC
      end
    end

    [DSA, DH].each do |klass|
      klass.class_eval do
        def p = Primitive.pkey_number("p")
        def q = Primitive.pkey_number("q")
        def g = Primitive.pkey_number("g")
        def pub_key = Primitive.pkey_number("pub")
        def priv_key = Primitive.pkey_number("priv")
        def public? = !pub_key.nil?
        def private? = !priv_key.nil?
        def set_pqg(_p, _q, _g) = Primitive.pkey_refuse_change(:set_pqg)
        def set_key(_public, _private) = Primitive.pkey_refuse_change(:set_key)
      end
    end

    class RSA
      def initialize(source = nil, password = nil, &block) = Primitive.pkey_initialize("RSA", source, Primitive.pkey_password(password, block))
      def n = Primitive.pkey_number("n")
      def e = Primitive.pkey_number("e")
      def d = Primitive.pkey_number("d")
      def p = Primitive.pkey_number("rsa-factor1")
      def q = Primitive.pkey_number("rsa-factor2")
      def dmp1 = Primitive.pkey_number("rsa-exponent1")
      def dmq1 = Primitive.pkey_number("rsa-exponent2")
      def iqmp = Primitive.pkey_number("rsa-coefficient1")
      def public? = true
      def private? = !d.nil?
      def set_key(_n, _e, _d) = Primitive.pkey_refuse_change(:set_key)
      def set_factors(_p, _q) = Primitive.pkey_refuse_change(:set_factors)
      def set_crt_params(_dmp1, _dmq1, _iqmp) = Primitive.pkey_refuse_change(:set_crt_params)

      def sign_pss(digest, data, salt_length:, mgf1_hash:) = sign(digest, data, Primitive.pkey_pss_options(salt_length, %i[max digest], mgf1_hash))
      def verify_pss(digest, signature, data, salt_length:, mgf1_hash:) = verify(digest, signature, data, Primitive.pkey_pss_options(salt_length, %i[auto digest], mgf1_hash))

      Primitive.adopt def pkey_pss_options(salt_length, named_lengths, mask_digest)
        Primitive.raise PKeyError, "unsupported salt length type" if Primitive.is_a(salt_length, Symbol) && !named_lengths.include?(salt_length)
        { rsa_padding_mode: "pss", rsa_pss_saltlen: Primitive.is_a(salt_length, Symbol) ? salt_length : Primitive.to_int(salt_length), rsa_mgf1_md: Digest.new(mask_digest).name }
      end
    end

    class DSA
      def initialize(source = nil, password = nil, &block) = Primitive.pkey_initialize("DSA", source, Primitive.pkey_password(password, block))
    end

    class DH
      def initialize(source = nil, _generator = nil) = Primitive.pkey_initialize("DH", source, "")
      def params_ok? = Primitive.pkey_has_sound_parameters(false)
      def to_der = Primitive.pkey_parameters_der
      def export = Primitive.pkey_parameters_pem
      alias to_pem export
      alias to_s export
    end

    class EC
      def self.generate(curve) = new(OpenSSL::PKey.generate_key(new(curve)))

      def initialize(source = nil, password = nil, &block)
        return Primitive.pkey_become(source) if Primitive.is_a(source, EC)

        is_curve_name = Primitive.is_a(source, String) && source.b.match?(/\A[\w-]+\z/)
        Primitive.raise PKeyError, "invalid curve name" if is_curve_name && !EC.builtin_curves.assoc(source)
        Primitive.pkey_initialize("EC", is_curve_name ? Group.new(source) : source, Primitive.pkey_password(password, block))
      end

      def group = Group.new(Primitive.pkey_parameters_der)
      def private_key = Primitive.pkey_number("priv")
      def public_key = (octets = Primitive.pkey_public_point) && Point.new(group, octets)
      def private? = !private_key.nil?
      def public? = !Primitive.pkey_public_point.nil?
      def check_key = private? ? Primitive.pkey_is_sound(true) : Primitive.pkey_has_sound_public_part(true)
      def generate_key! = Primitive.pkey_refuse_change(:generate_key!)
      %i[group= private_key= public_key=].each { |name| define_method(name) { |_value| Primitive.pkey_refuse_change(name) } }
      alias private_key? private?
      alias public_key? public?
      alias generate_key generate_key!
    end
  end
end
