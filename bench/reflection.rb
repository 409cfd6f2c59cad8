# frozen_string_literal: true

# Reflection, exceptions and OpenSSL, a call at a time. ONLY is a pattern that selects some.
require "harness"
require "openssl"

def time_call(name, count = 200_000, &)
  run_benchmark(name: name) { count.times(&) } if name.match?(ENV.fetch("ONLY", ""))
end

module Greeting
  def greet = 1
end

class Account
  include Greeting
  LIMIT = 1
  attr_reader :balance

  def initialize
    @balance = 1
    @owner = "someone"
  end

  def add(amount) = amount
end

account = Account.new
bound = account.method(:add)
unbound = Account.instance_method(:add)
doubling = ->(number) { number * 2 }
composed = doubling >> doubling
curried = ->(left, right) { left + right }.curry
weak = ObjectSpace::WeakMap.new
by_key = ObjectSpace::WeakKeyMap.new
key = +"key"

time_call("respond_to?") { account.respond_to?(:add) && account.respond_to?(:absent) }
time_call("is_a?") { account.is_a?(Comparable) || account.is_a?(Greeting) }
time_call("instance_variable_get") { account.instance_variable_get(:@balance) }
time_call("instance_variable_set") { account.instance_variable_set(:@balance, 2) }
time_call("instance_variables") { account.instance_variables }
time_call("public_send") { account.public_send(:add, 1) }
time_call("method") { account.method(:add) }
time_call("Method#call") { bound.call(1) }
time_call("bind_call") { unbound.bind_call(account, 1) }
time_call("parameters") { bound.parameters }
time_call("composed Proc") { composed.call(1) }
time_call("curried Proc") { curried[1][2] }
time_call("const_get") { Account.const_get(:LIMIT) }
time_call("const_get with a path") { Object.const_get("Account::LIMIT") }
time_call("method_defined?") { Account.method_defined?(:greet) }
time_call("ancestors") { Account.ancestors }
time_call("instance_methods", 2000) { Account.instance_methods }
time_call("dup") { account.dup }
time_call("clone") { account.clone }
time_call("inspect", 50_000) { account.inspect }
time_call("object_id") { Object.new.object_id }
time_call("extend", 20_000) { Object.new.extend(Greeting).greet }
time_call("define_singleton_method", 20_000) { Object.new.define_singleton_method(:own) { 1 } }
time_call("attr_accessor", 20_000) { Class.new { attr_accessor :first, :second } }
time_call("binding") { binding.local_variable_get(:key) }
time_call("caller", 50_000) { caller(0) }
time_call("caller_locations") { caller_locations(1, 1) }
time_call("KeyError.new") { KeyError.new("absent", key: 1, receiver: 2) }
time_call("full_message", 20_000) { RuntimeError.new("failed").full_message(highlight: false) }
time_call("WeakMap") { weak[key] = weak[key] || account }
time_call("WeakKeyMap") { by_key[key] = by_key[key] || 1 }
time_call("define_finalizer", 20_000) { ObjectSpace.define_finalizer(Object.new, doubling) }
time_call("GC.stat") { GC.stat(:total_allocated_objects) }

large = Random.new(1).bytes(1 << 20)
curve_key = OpenSSL::PKey::EC.generate("prime256v1")
der = curve_key.to_der

[["short", key, 50_000], ["1 MiB", large, 20]].each do |size, text, count|
  time_call("OpenSSL digest, #{size}", count) { OpenSSL::Digest.digest("SHA256", text) }
  time_call("HMAC, #{size}", count) { OpenSSL::HMAC.hexdigest("SHA256", "secret", text) }
  time_call("AES-GCM, #{size}", count) { OpenSSL::Cipher.new("aes-128-gcm").encrypt.tap(&:random_key).tap(&:random_iv).update(text) }
end
time_call("ECDSA", 1000) { curve_key.sign("SHA256", key) }
time_call("ASN.1", 20_000) { OpenSSL::ASN1.decode(der).to_der }
