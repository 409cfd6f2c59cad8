# frozen_string_literal: true

require_relative "../support/library"
require "io/console"
require "openssl"
require "pty"
require "socket"

# The block would not end for hours, if ever. It runs in a child, so that what it leaves running ends with that.
def can_be_interrupted?(&work)
  child = fork do
    started = Queue.new
    worker = Thread.new { started.push(true) && work.call }
    worker.report_on_exception = false
    started.pop
    Thread.pass while worker.status == "run" && (turns = turns.to_i + 1) < 3
    worker.raise(Interrupt)
    worker.join
  ensure
    exit!(Interrupt === $!)
  end
  Process.wait2(child).last.success?
end

it "interrupts a wait for a socket, a handshake or a terminal" do
  near, far = UNIXSocket.pair
  PTY.open do |_master, terminal|
    [-> { TCPServer.new("127.0.0.1", 0).accept }, -> { near.recvmsg }, -> { OpenSSL::SSL::SSLSocket.new(far).connect }, -> { terminal.getch }].each do |work|
      can_be_interrupted?(&work).should == true
    end
  end
end

it "interrupts the making of a key" do
  can_be_interrupted? { OpenSSL::PKey::DH.generate(9000) }.should == true
end

# CRuby goes on to the end of these.
if RUBY_ENGINE == "carmine"
  it "interrupts a key's derivation and the search for a prime" do
    can_be_interrupted? { OpenSSL::KDF.pbkdf2_hmac("a", salt: "b", iterations: 2**30, length: 6400, hash: "SHA256") }.should == true
    can_be_interrupted? { OpenSSL::KDF.scrypt("a", salt: "b", N: 2**15, r: 8, p: 20_000, length: 32) }.should == true
    can_be_interrupted? { OpenSSL::BN.generate_prime(9000) }.should == true
    can_be_interrupted? { (2**44_497 - 1).to_bn.prime? }.should == true
  end

  it "interrupts arithmetic on huge numbers, and a cipher's derivation of its key" do
    huge = (3**700_000).to_bn
    can_be_interrupted? { 7.to_bn**100_000_000 }.should == true
    can_be_interrupted? { huge.mod_exp(huge, huge + 2) }.should == true
    can_be_interrupted? { huge.gcd(huge + 2) }.should == true
    can_be_interrupted? { OpenSSL::Cipher.new("aes-256-cbc").encrypt.pkcs5_keyivgen("a", nil, 2**31 - 1) }.should == true
  end

  it "refuses a power that is too large at once" do
    -> { 7.to_bn**(2**62) }.should_raise OpenSSL::BNError, "bignum too long"
  end
end
