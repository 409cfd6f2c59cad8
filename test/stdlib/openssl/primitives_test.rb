# frozen_string_literal: true

require "openssl"

it "digests, authenticates and derives to the published values" do
  OpenSSL::Digest.new("sha256", "ab").update("c").hexdigest.should == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
  hmac = OpenSSL::HMAC.new("Jefe", "SHA256") << "something else"
  (hmac.reset << "what do ya want for nothing?").dup.hexdigest.should == "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
  OpenSSL::KDF.pbkdf2_hmac("password", salt: "salt", iterations: 2, length: 20, hash: "sha1").unpack1("H*").should == "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957"
  OpenSSL::KDF.hkdf("\x0b" * 22, salt: "", info: "", length: 8, hash: "SHA256").unpack1("H*").should == "8da4e775a563c18f"
end

it "decrypts what it encrypted, in pieces of any size" do
  random = Random.new(5)
  %w[aes-128-cbc aes-256-ctr chacha20].product([0, 1, 16, 5000]).each do |name, size|
    text = random.bytes(size)
    sender = OpenSSL::Cipher.new(name).encrypt
    receiver = OpenSSL::Cipher.new(name).decrypt
    receiver.key = sender.random_key
    receiver.iv = sender.random_iv
    secret = sender.update(text) + sender.final
    (secret.bytes.each_slice(random.rand(1..40)).map { |piece| receiver.update(piece.pack("C*")) }.join + receiver.final).b.should == text
  end
end

it "refuses a message whose tag does not fit, and a cipher without a key" do
  sender, receiver = %i[encrypt decrypt].map do |direction|
    OpenSSL::Cipher.new("aes-256-gcm").public_send(direction).tap do |cipher|
      cipher.key = "k" * 32
      cipher.iv = "n" * 12
      cipher.auth_data = direction.to_s
    end
  end
  receiver.update(sender.update("text") + sender.final).should == "text"
  receiver.auth_tag = sender.auth_tag
  -> { receiver.final }.should_raise OpenSSL::Cipher::AuthTagError
  -> { OpenSSL::Cipher.new("aes-128-ecb").encrypt.update("text") }.should_raise OpenSSL::Cipher::CipherError, "key not set"
  -> { sender.key = "short" }.should_raise ArgumentError, "key must be 32 bytes"
end

it "computes with big numbers as Integer does" do
  random = Random.new(6)
  100.times do
    left, right = Array.new(2) { random.rand(-2**200..2**200) >> random.rand(200) }
    modulus = random.rand(2..2**90)
    number = left.to_bn
    [number + right, number * right, number.mod_exp(right.abs, modulus), -number].map(&:to_i).should == [left + right, left * right, left.pow(right.abs, modulus), -left]
    [number <=> right, OpenSSL::BN.new(number.to_s(0), 0).to_s].should == [left <=> right, left.to_s]
  end
end

it "reads back the DER that it writes, and refuses it cut short" do
  asn1 = OpenSSL::ASN1
  values = [asn1::Integer(-2**70), asn1::ObjectId("CN"), asn1::UTCTime(Time.utc(2001, 2, 3)), asn1::Boolean(true), asn1::UTF8String("x" * 300, 40, :EXPLICIT)]
  der = asn1::Sequence(values).to_der
  decoded = asn1.decode(der)
  decoded.map(&:value).first(4).should == [(-2**70).to_bn, "CN", Time.utc(2001, 2, 3), true]
  decoded.to_der.should == der
  (0...der.size).step(7) { |size| -> { asn1.decode(der[0, size]) }.should_raise OpenSSL::ASN1::ASN1Error }
end

it "signs with each kind of key, also after a round trip under a password" do
  [[OpenSSL::PKey::RSA.new(1024), "SHA256"], [OpenSSL::PKey::EC.generate("secp384r1"), "SHA384"], [OpenSSL::PKey.generate_key("ED25519"), nil]].each do |key, digest|
    pem = key.private_to_pem("aes-128-cbc", "secret")
    signature = OpenSSL::PKey.read(pem) { "secret" }.sign(digest, "text")
    public_key = OpenSSL::PKey.read(key.public_to_der)
    [public_key.class, public_key.verify(digest, signature, "text"), public_key.verify(digest, signature, "test")].should == [key.class, true, false]
    -> { OpenSSL::PKey.read(pem, "wrong") }.should_raise OpenSSL::PKey::PKeyError
  end
end

it "agrees on a secret over a curve" do
  ours, theirs = Array.new(2) { OpenSSL::PKey::EC.generate("prime256v1") }
  ours.dh_compute_key(theirs.public_key).should == theirs.derive(ours)
  ours.group.generator.mul(ours.private_key).should == ours.public_key
end

it "gives the result or the reason of a call that ran on another thread" do
  OpenSSL::KDF.pbkdf2_hmac("a", salt: "b", iterations: 6000, length: 4, hash: "SHA1").unpack1("H*").should == "33b0a233"
  -> { OpenSSL::KDF.scrypt("a", salt: "b", N: 60_000, r: 1, p: 1, length: 4) }.should_raise OpenSSL::KDF::KDFError
  OpenSSL::BN.generate_prime(64).then { |prime| [prime.num_bits, prime.prime?, (prime >> 1).prime?] }.should == [64, true, true]
  -> { OpenSSL::BN.generate_prime(1) }.should_raise OpenSSL::BNError, /bits too small/
  [607, 613].map { |power| (2**power - 1).to_bn.prime? }.should == [true, false]
end

it "digests a text of several pieces" do
  text = Random.new(2).bytes(2_500_000)
  [OpenSSL::Digest.new("SHA1"), OpenSSL::HMAC.new("key", "SHA1")].each do |state|
    state.dup.update(text).digest.should == text.unpack("a900000" * 3).inject(state, :update).digest
  end
end

it "computes with small and with large numbers as Integer does" do
  [7, -12, 3**9000].each do |number|
    big = number.to_bn
    [0, 1, 11].each { (big**_1).to_i.should == number**_1 }
    [(big * big).to_i, big.sqr.to_i, big.gcd(36).to_i].should == [number**2, number**2, number.gcd(36)]
    (big / 5).map(&:to_i).should == [(number - number.remainder(5)) / 5, number.remainder(5)]
    big.mod_exp(3, 1001).to_i.should == number.pow(3, 1001)
    big.to_s.should == number.to_s
    -> { big % 0 }.should_raise OpenSSL::BNError
  end
  [0, 1, -1].map { (_1.to_bn**(2**70 + 1)).to_i }.should == [0, 1, -1]
end

it "derives a cipher's key from a password in few rounds or many" do
  [1, 6000].each do |rounds|
    hashed = ->(text) { (1..rounds).reduce(text) { |last, _| OpenSSL::Digest.digest("MD5", last) } }
    key = hashed.call("secretsaltsalt")
    derived, given = Array.new(2) { OpenSSL::Cipher.new("aes-128-cbc").encrypt }
    derived.pkcs5_keyivgen("secret", "saltsalt", rounds)
    given.key = key
    given.iv = hashed.call("#{key}secretsaltsalt")
    derived.final.should == given.final
  end
end
