# frozen_string_literal: true

require_relative "../../support/subprocess"
require_relative "authority"

it "keeps a certificate whole through PEM" do
  original = Identity.issue("Shop", issuer: AUTHORITY, extensions: { subjectAltName: "DNS:shop.test" }, expiry: Time.utc(2060, 1, 2)).certificate
  copy = OpenSSL::X509::Certificate.new("A note.\r\n#{original.to_pem.gsub("\n", "\r\n")}")
  [copy, copy.subject.to_s, copy.not_after, copy.extensions.map(&:to_a)].should == [original, "/O=Example/CN=Shop", Time.utc(2060, 1, 2), [["subjectAltName", "DNS:shop.test", false]]]
  OpenSSL::X509::Certificate.load(original.to_pem * 2).size.should == 2
  -> { OpenSSL::X509::Certificate.new(original.to_der[0..-2]) }.should_raise OpenSSL::X509::CertificateError
end

it "trusts only what its authority signed and is still valid" do
  store = AUTHORITY.store
  [{ issuer: AUTHORITY }, {}, { issuer: AUTHORITY, expiry: Time.now - 10 }].map { |how| [store.verify(Identity.issue("Shop", **how).certificate), store.error] }.should ==
    [[true, OpenSSL::X509::V_OK], [false, OpenSSL::X509::V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT], [false, OpenSSL::X509::V_ERR_CERT_HAS_EXPIRED]]
end

it "lets a callback accept a certificate only by giving true" do
  stranger = Identity.issue("Stranger").certificate
  [true, 1, nil].map { |answer| AUTHORITY.store.verify(stranger) { answer } }.should == [true, false, false]
end

it "rejects a revoked certificate" do
  certificate = Identity.issue("Shop", issuer: AUTHORITY).certificate
  list = OpenSSL::X509::CRL.new
  list.issuer = AUTHORITY.certificate.subject
  list.last_update = Time.now - 60
  list.add_revoked(OpenSSL::X509::Revoked.new.tap { |entry| entry.serial, entry.time = certificate.serial, Time.now - 60 })
  store = AUTHORITY.store.add_crl(list.sign(AUTHORITY.key, "SHA256"))
  store.flags = OpenSSL::X509::V_FLAG_CRL_CHECK
  [store.verify(certificate), store.error_string].should == [false, "certificate revoked"]
end

it "bundles a key with its certificates under a password" do
  der = OpenSSL::PKCS12.create("secret", "name", AUTHORITY.key, AUTHORITY.certificate).to_der
  OpenSSL::PKCS12.new(der, "secret").then { |bundle| [bundle.certificate, bundle.key.to_der] }.should == [AUTHORITY.certificate, AUTHORITY.key.to_der]
  -> { OpenSSL::PKCS12.new(der, "wrong") }.should_raise OpenSSL::PKCS12::PKCS12Error
end

it "signs a message, in one step or in parts, and notices a changed one" do
  signer = Identity.issue("Shop", issuer: AUTHORITY)
  mail = OpenSSL::PKCS7.write_smime(OpenSSL::PKCS7.sign(*signer, "pay 10", [], OpenSSL::PKCS7::DETACHED))
  [mail, mail.sub("pay 10", "pay 99")].map { |text| OpenSSL::PKCS7.read_smime(text).verify([], AUTHORITY.store) }.should == [true, false]

  message = OpenSSL::PKCS7.new
  message.type = :signed
  message.certificates = [signer.certificate]
  message.add_signer(OpenSSL::PKCS7::SignerInfo.new(*signer, "SHA256")).add_data("pay 10")
  copy = OpenSSL::PKCS7.new(message.to_pem)
  [copy.verify([], AUTHORITY.store), copy.data, copy.signers.map(&:issuer)].should == [true, "pay 10", [AUTHORITY.certificate.subject]]
end

it "encrypts a message for the holder of a certificate" do
  key = OpenSSL::PKey::RSA.new(1024)
  certificate = Identity.issue("Shop").certificate.tap { |unsigned| unsigned.public_key = key }.sign(key, "SHA256")
  message = OpenSSL::PKCS7.new(OpenSSL::PKCS7.encrypt([certificate], "secret", "aes-128-cbc", OpenSSL::PKCS7::BINARY).to_der)
  [message.type, message.recipients.map(&:serial), message.decrypt(key, certificate)].should == [:enveloped, [certificate.serial], "secret"]
end

it "trusts the default places as they were when it was told to" do
  store = -> { OpenSSL::X509::Store.new.tap(&:set_default_paths) }
  saved = ENV.to_h
  in_folder_with("trusted.pem" => AUTHORITY.certificate.to_pem) do
    ENV.update("SSL_CERT_FILE" => nil, "SSL_CERT_DIR" => nil)
    before = store.call
    ENV["SSL_CERT_FILE"] = File.expand_path("trusted.pem")
    during = store.call
    File.delete("trusted.pem")
    [before, during].map { |each| each.verify(AUTHORITY.certificate) }.should == [false, true]
    next unless File.exist?(OpenSSL::X509::DEFAULT_CERT_FILE)

    root = OpenSSL::X509::Certificate.load_file(OpenSSL::X509::DEFAULT_CERT_FILE).max_by(&:not_after)
    before.verify(root).should == true
  end
ensure
  ENV.replace(saved)
end
