# frozen_string_literal: true

%w[bigdecimal cgi/escape date digest erb/escape etc io/console io/nonblock json monitor objspace openssl pathname psych
   ripper set socket stringio strscan zlib].each { require _1 }

# What the sweep's lines of Ruby call. To repeat a finding, in an empty folder:
#
#   carmine -r PATH/test/sweep/awkward.rb -e 'LINE'
module Awkward
  # Converts to `value`, having first run the block.
  class Convertible
    CONVERSIONS = {
      Integer => %i[to_int to_i to_f to_r], String => %i[to_str to_s to_path inspect], Array => %i[to_ary to_a], Hash => %i[to_hash to_h]
    }.freeze

    def initialize(value, &effect)
      CONVERSIONS.fetch(value.class).each { |name| define_singleton_method(name) { effect.call.then { value } } }
    end
  end

  # Answers every question with `answer`, having first run the block.
  class Liar
    QUESTIONS = %i[
      + - * / < > <= >= <=> == === =~ [] call coerce each eql? hash read size succ write
      to_a to_ary to_f to_hash to_int to_io to_proc to_r to_regexp to_s to_str to_sym
    ].freeze

    def initialize(answer, &effect)
      @answer = answer
      @effect = effect
    end

    QUESTIONS.each { |name| define_method(name) { |*| @effect&.call.then { @answer } } }
  end

  KEY = OpenSSL::PKey::RSA.new(1024)

  singleton_class.attr_accessor :calls
  self.calls = 0

  private

  def like(value, &) = Convertible.new(value, &)
  def liar(answer, &) = Liar.new(answer, &)
  def encoded(bytes, encoding) = bytes.dup.force_encoding(encoding)

  # Makes one call, and uses its result as a program would.
  def try(&call)
    Awkward.calls += 1
    @turns = 0
    @call = call
    catch(:out) do
      result = yield
      result.inspect unless (String === result || Array === result) && result.size > 10_000
      [result.size, result.first(3)] if Enumerator === result
    end
  rescue Exception => e # rubocop:disable Lint/RescueException
    e
  end

  # Ends an iteration that would go on for long.
  def turn(value = nil)
    throw :out if (@turns += 1) > 40
    value
  end

  def shrink(object)
    case turn(object)
    when Module then nil
    when StringIO, StringScanner then object.string.clear
    when IO::Buffer then object.free
    else %i[clear close reset rewind].find { object.respond_to?(_1) }&.then { object.__send__(_1) }
    end
  end

  def grow(object)
    case turn(object)
    when String then object << "é" * 300
    when Array then object.concat([*1..100])
    when Hash then 40.times { object[Object.new] = _1 }
    when Set then object.merge(1..40)
    when StringIO, StringScanner then grow(object.string)
    when IO::Buffer then object.resize(100_000)
    end
  end

  # Changes how the object holds its contents, rather than how many there are.
  def twist(object)
    case turn(object)
    when String then object.force_encoding(%w[UTF-32LE BINARY UTF-16BE Shift_JIS UTF-8][@turns % 5])
    when Array then object.replace(object.rotate).push(object.shift)
    when Hash, Set then object.compare_by_identity
    when StringIO, StringScanner then twist(object.string)
    when IO then object.set_encoding("UTF-16LE:UTF-8").ungetbyte("a" * 99)
    when Enumerator then object.next
    end
  end

  # Makes the running call once more, from inside it.
  def again = turn(@call).call

  def renew(object)
    return if Module === turn(object)

    @turns.odd? ? object.__send__(:initialize) : object.__send__(:initialize_copy, object.class.allocate)
    nil
  end

  # Nested too deeply for any stack.
  def deep(kind)
    (@deep ||= {})[kind] ||= (1..60_000).reduce(nil) { |inner, _| (kind == Hash ? { a: inner } : [inner]).freeze }
  end

  def own_file(mode = "r+")
    File.write("a", "one\ntwo é\r\n\xFF\n" * 3)
    File.open("a", mode)
  end

  def own_pipe = IO.pipe.then { |reader, writer| reader.tap { writer.write("one\ntwo é") && writer.close } }
  def own_socket(kind, *options) = kind.pair(*options).then { |near, far| near.tap { far.write("one\ntwo") && far.close } }
  def own_key = KEY.dup

  def own_certificate
    OpenSSL::X509::Certificate.new.tap do |certificate|
      certificate.subject = certificate.issuer = OpenSSL::X509::Name.new([%w[CN a]])
      certificate.not_before = certificate.not_after = Time.at(0)
      certificate.public_key = KEY
      certificate.sign(KEY, "SHA256")
    end
  end
end

include Awkward
