# frozen_string_literal: true

require "openssl"

Identity = Struct.new(:certificate, :key) do
  # Self-signed, without an issuer.
  def self.issue(name, issuer: nil, extensions: {}, expiry: Time.now + 3600)
    key = OpenSSL::PKey::EC.generate("prime256v1")
    certificate = OpenSSL::X509::Certificate.new
    certificate.version = 2
    certificate.serial = name.sum
    certificate.subject = OpenSSL::X509::Name.new([["O", "Example"], ["CN", name]])
    certificate.issuer = (issuer&.certificate || certificate).subject
    certificate.public_key = key
    certificate.not_before = expiry - 7200
    certificate.not_after = expiry
    factory = OpenSSL::X509::ExtensionFactory.new(issuer&.certificate || certificate, certificate)
    certificate.extensions = extensions.map { |oid, value| factory.create_extension(oid.to_s, value) }
    new(certificate.sign(issuer&.key || key, "SHA256"), key)
  end

  def store = OpenSSL::X509::Store.new.add_cert(certificate)
end

AUTHORITY = Identity.issue("Authority", extensions: { basicConstraints: "critical,CA:TRUE", keyUsage: "keyCertSign,cRLSign" })
