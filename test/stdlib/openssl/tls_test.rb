# frozen_string_literal: true

require_relative "authority"

SHOP = Identity.issue("Shop", issuer: AUTHORITY, extensions: { subjectAltName: "DNS:*.shop.test" })

# Gives the block a connection to a server that echoes, over a pair of sockets.
def with_echo(host: "www.shop.test", server: {}, **client)
  near, far = UNIXSocket.pair
  settings = OpenSSL::SSL::SSLContext.new
  { cert: SHOP.certificate, key: SHOP.key, **server }.each { |name, value| settings.public_send(:"#{name}=", value) }
  thread = Thread.new do
    peer = OpenSSL::SSL::SSLSocket.new(far, settings).accept
    while (line = peer.gets) do peer.write(line) end
  rescue OpenSSL::SSL::SSLError, SystemCallError
    far.close
  end
  connection = OpenSSL::SSL::SSLSocket.new(near, OpenSSL::SSL::SSLContext.new.tap { |context| context.set_params(cert_store: AUTHORITY.store, **client) })
  connection.hostname = host
  yield connection.connect
ensure
  near.close
  thread.join
  far.close
end

it "carries more than the socket's buffers hold" do
  line = "#{Random.new(8).bytes(600_000).delete("\n".b)}\n"
  with_echo do |connection|
    connection.write(line)
    connection.gets.should == line.b
    [connection.peer_cert, connection.post_connection_check("mail.shop.test")].should == [SHOP.certificate, true]
  end
end

it "refuses an unknown authority and a wrong host name" do
  -> { with_echo(cert_store: OpenSSL::X509::Store.new) { nil } }.should_raise OpenSSL::SSL::SSLError, /certificate verify failed \(unable to get local issuer certificate\)/
  %w[shop.test a.b.shop.test www.other.test].each do |host|
    -> { with_echo(host:) { nil } }.should_raise OpenSSL::SSL::SSLError, /certificate verify failed \(hostname mismatch\)/
  end
end

it "makes a client prove who it is" do
  server = { cert_store: AUTHORITY.store, verify_mode: OpenSSL::SSL::VERIFY_PEER | OpenSSL::SSL::VERIFY_FAIL_IF_NO_PEER_CERT, max_version: :TLS1_2 }
  with_echo(server:, client_cert_cb: ->(_socket) { SHOP.to_a }) { |connection| connection.ssl_version.should == "TLSv1.2" }
  -> { with_echo(server:) { nil } }.should_raise OpenSSL::SSL::SSLError
end

it "chooses a certificate by name, and a protocol from those offered" do
  other = Identity.issue("other.test", issuer: AUTHORITY)
  by_name = ->((_socket, host)) { OpenSSL::SSL::SSLContext.new.add_certificate(*other) if host == "other.test" }
  with_echo(host: "other.test", server: { servername_cb: by_name }) { |connection| connection.peer_cert.should == other.certificate }
  with_echo(server: { alpn_select_cb: :last.to_proc }, alpn_protocols: %w[h2 http/1.1]) { |connection| connection.alpn_protocol.should == "http/1.1" }
end

it "does not wait when told not to, or for longer than its timeout" do
  with_echo do |connection|
    connection.read_nonblock(1, exception: false).should == :wait_readable
    -> { connection.read_nonblock(1) }.should_raise IO::WaitReadable
    connection.timeout = 0.01
    -> { connection.sysread(1) }.should_raise IO::TimeoutError
  end
end

it "lets an exception in a callback leave the handshake" do
  -> { with_echo(keylog_cb: ->(_socket, _line) { raise IndexError, "no log" }) { nil } }.should_raise IndexError, "no log"
end

it "names the scheme by which each side signed the handshake" do
  with_echo { |connection| [connection.sigalg, connection.peer_sigalg].should == [nil, "ecdsa_secp256r1_sha256"] }
  rsa = OpenSSL::PKey::RSA.new(2048)
  { "rsa_pss_rsae_sha384" => rsa, "rsa_pkcs1_sha256" => rsa, "ed25519" => OpenSSL::PKey.generate_key("ED25519"),
    "ecdsa_secp384r1_sha384" => OpenSSL::PKey::EC.generate("secp384r1") }.each do |scheme, key|
    cert = SHOP.certificate.dup.tap { |copy| copy.public_key = key }.sign(AUTHORITY.key, "SHA256")
    with_echo(server: { cert:, key: }, sigalgs: scheme, max_version: (:TLS1_2 if scheme.include?("pkcs1"))) { |connection| connection.peer_sigalg.should == scheme }
  end
  server = { cert_store: AUTHORITY.store, verify_mode: OpenSSL::SSL::VERIFY_PEER }
  with_echo(server:, cert: SHOP.certificate, key: SHOP.key) { |connection| connection.sigalg.should == "ecdsa_secp256r1_sha256" }
end

it "refuses a certificate that has expired" do
  expired = Identity.issue("www.shop.test", issuer: AUTHORITY, expiry: Time.now - 60)
  -> { with_echo(server: { cert: expired.certificate, key: expired.key }) { nil } }.should_raise OpenSSL::SSL::SSLError, /certificate has expired/
end
