# frozen_string_literal: true

# Part of the core, but set up on first use. A Ractor is a group of threads, which take turns with all the others.
class Ractor
  class Error < RuntimeError; end
  class IsolationError < Error; end
  class MovedError < Error; end
  class UnsafeError < Error; end
  class ClosedError < StopIteration; end

  class RemoteError < Error
    def ractor = @ractor
  end

  class MovedObject < BasicObject
    [:method_missing, :!, :==, :!=, :__id__, :__send__, :equal?, :instance_eval, :instance_exec].each do |name|
      define_method(name) { |*| Primitive.raise ::Ractor::MovedError, "can not send any methods to a moved object" }
    end
  end

  # What changes in a Ractor, which a program may freeze.
  State = Struct.new(:id, :name, :place, :thread, :port, :locals, :local_lock, :monitors, :selectors, :port_count,
                     :ending, :result, :successor)
  LIVING = {}.compare_by_identity
  private_constant :State, :LIVING

  Primitive.adopt def ractor_state(ractor) = Primitive.get_field(ractor, :state)
  Primitive.adopt def ractor_self = Primitive.ractor_current || Primitive.get_field(Ractor, :main)

  Primitive.adopt def ractor_create(klass, name, place)
    id = (Primitive.get_field(Ractor, :last_id) || 0) + 1
    Primitive.set_field(Ractor, :last_id, id)
    ractor = Primitive.ractor_allocate(klass)
    state = State.new(id, name, place, nil, nil, {}, Thread::Mutex.new, [], [], 0)
    Primitive.set_field(ractor, :state, state)
    Primitive.set_field(ractor, :is_shareable, true)
    state.port = Primitive.ractor_open_port(Primitive.allocate(Port), ractor)
    LIVING[ractor] = true
    ractor
  end

  Primitive.adopt def ractor_open_port(port, owner)
    state = Primitive.ractor_state(owner)
    Primitive.set_field(port, :owner, owner)
    Primitive.set_field(port, :id, (state.port_count += 1) - 1)
    Primitive.set_field(port, :messages, Thread::Queue.new)
    Primitive.set_field(port, :is_shareable, true)
    port.freeze
  end

  # Each message is wrapped, since a closed queue gives nil.
  Primitive.adopt def ractor_deliver(port, message)
    return false if port.closed?

    Primitive.get_field(port, :messages) << [message]
    Primitive.ractor_state(Primitive.get_field(port, :owner)).selectors.each { |signal| signal << true }
    true
  end

  Primitive.adopt def ractor_messages(port)
    unless Primitive.identical(Primitive.get_field(port, :owner), Primitive.ractor_self)
      Primitive.raise Error, "only allowed from the creator Ractor of this port"
    end
    Primitive.get_field(port, :messages)
  end

  Primitive.adopt def ractor_run(ractor, arguments, block)
    state = Primitive.ractor_state(ractor)
    ending = :exited
    Primitive.ractor_own_block(block)
    state.result = Primitive.send(ractor, :instance_exec, *arguments, &block)
    Fiber.set_scheduler(nil)
  rescue Exception => e # rubocop:disable Lint/RescueException
    ending = :aborted
    state.result = e
    Primitive.raise e unless Primitive.is_a(e, SystemExit)
  ensure
    (Thread.list - [Thread.current]).each(&:kill)
    state.ending = ending
    LIVING.delete(ractor)
    state.monitors.each { |port| Primitive.ractor_deliver(port, ending) }.clear
  end

  # The first of the ports that has a message.
  Primitive.adopt def ractor_await(ports)
    selectors = Primitive.ractor_state(Primitive.ractor_self).selectors
    selectors << (signal = Thread::Queue.new)
    signal.pop until (ready = ports.find { |port| !Primitive.ractor_messages(port).empty? || port.closed? })
    ready
  ensure
    selectors.delete(signal)
  end

  class Port
    def initialize = Primitive.ractor_open_port(self, Primitive.ractor_self)
    def closed? = @messages.closed? || !Primitive.ractor_state(@owner).ending.nil?
    def inspect = "#<Ractor::Port to:##{Primitive.ractor_state(@owner).id} id:#{@id}>"

    def send(message, move: false)
      Primitive.raise ClosedError, "The port was already closed" if closed?
      Primitive.ractor_deliver(self, Primitive.ractor_copy(message, move))
      self
    end
    alias << send

    def receive
      wrapped = Primitive.ractor_messages(self).pop
      wrapped ? wrapped[0] : Primitive.raise(ClosedError, "The port was already closed")
    end

    def close
      Primitive.raise Error, "closing port by other ractors is not allowed" unless Primitive.identical(@owner, Primitive.ractor_self)
      @messages.close
      Primitive.ractor_state(@owner).selectors.each { |signal| signal << true }
      self
    end

    private def initialize_copy(_original) = freeze
  end

  class << self
    def new(*arguments, name: nil, &block)
      Primitive.raise ArgumentError, "must be called with a block" unless block
      unless name.nil?
        name = Primitive.to_str(name).dup.freeze
        Primitive.raise ArgumentError, "ASCII incompatible encoding (#{name.encoding})" unless name.encoding.ascii_compatible?
        Primitive.raise ArgumentError, "string contains null byte" if name.include?("\0")
      end
      _activated unless Primitive.get_field(Ractor, :is_active)
      Primitive.ractor_check_block(block)
      arguments = arguments.map { |argument| Primitive.ractor_copy(argument, false) }
      ractor = Primitive.ractor_create(self, name, block.source_location&.join(":"))
      Primitive.ractor_adopt_thread(ractor, Primitive.ractor_state(ractor).thread = Thread.start { Primitive.ractor_run(ractor, arguments, block) })
      ractor
    end

    def current = Primitive.ractor_self
    def main = Primitive.get_field(Ractor, :main)
    def main? = Primitive.ractor_current.nil?
    def count = LIVING.count { |ractor, _| (thread = Primitive.ractor_state(ractor).thread).nil? || thread.alive? }
    def receive = Primitive.ractor_self.default_port.receive
    alias recv receive

    def select(*sources)
      Primitive.raise ArgumentError, "specify at least one Ractor::Port or Ractor" if sources.empty?
      watched = {}.compare_by_identity
      ports = sources.map do |source|
        next source if Primitive.is_a(source, Port)

        Primitive.raise ArgumentError, "should be Ractor::Port or Ractor" unless Primitive.is_a(source, Ractor)
        Port.new.tap { |port| (watched[port] = source).monitor(port) }
      end
      ready = Primitive.ractor_await(ports)
      watched[ready] ? [watched[ready], watched[ready].value] : [ready, ready.receive]
    ensure
      watched&.each_pair { |port, ractor| ractor.unmonitor(port) }
    end

    def make_shareable(object, copy: false) = Primitive.ractor_share(copy ? Primitive.ractor_copy(object, false) : object)
    def shareable_proc(**options, &block) = Primitive.ractor_share_block(block, false, **options)
    def shareable_lambda(**options, &block) = Primitive.ractor_share_block(block, true, **options)

    def [](key) = Primitive.ractor_self[key]

    def []=(key, value)
      Primitive.ractor_self[key] = value
    end

    def store_if_absent(key)
      key = Primitive.to_symbol(key)
      state = Primitive.ractor_state(Primitive.ractor_self)
      state.locals.fetch(key) { state.local_lock.synchronize { state.locals.fetch(key) { state.locals[key] = yield nil } } }
    end

    # Loads a library as the main Ractor, since a library may set constants and global variables as it likes.
    def _require(feature) = Primitive.ractor_as_main { require feature }

    # In front of whatever has wrapped `require`, since RubyGems and its like keep unshareable state.
    private def _activated
      Primitive.set_field(Ractor, :is_active, true)
      Kernel.warn("Ractor API is experimental and may change in future versions of Ruby.", uplevel: 0, category: :experimental) if Warning[:experimental]
      Kernel.prepend(Module.new { private def require(feature) = Ractor.main? ? super : Ractor._require(feature) })
    end
  end

  def name = @state.name
  def default_port = @state.port
  def close = default_port.close

  def send(...)
    default_port.send(...)
    self
  end
  alias << send

  private def receive = default_port.receive
  alias recv receive

  def monitor(port)
    @state.ending ? port.send(@state.ending) : @state.monitors << port
    @state.ending.nil?
  end

  def unmonitor(port)
    @state.monitors.delete(port)
    self
  end

  def join
    monitor(port = Port.new)
    return self if port.receive == :exited

    error = RemoteError.new("thrown by remote Ractor.")
    Primitive.set_field(error, :ractor, self)
    Primitive.raise error, cause: @state.result
  ensure
    unmonitor(port)
  end

  # The result is not copied, so only one Ractor may have it.
  def value
    join
    return @state.result if Primitive.identical(@state.successor ||= Primitive.ractor_self, Primitive.ractor_self)

    Primitive.raise Error, "Only the successor ractor can take a value"
  end

  def [](key)
    Primitive.raise RuntimeError, "Cannot get ractor local storage for non-current ractor" unless equal?(Primitive.ractor_self)
    @state.locals[Primitive.to_symbol(key)]
  end

  def []=(key, value)
    Primitive.raise RuntimeError, "Cannot set ractor local storage for non-current ractor" unless equal?(Primitive.ractor_self)
    @state.locals[Primitive.to_symbol(key)] = value
  end

  def inspect
    status = @state.thread&.stop? ? "blocking" : "running"
    "#<Ractor:#{["##{@state.id}", @state.name, @state.place, @state.ending ? 'terminated' : status].compact.join(' ')}>"
  end
  alias to_s inspect

  Primitive.set_field(ENV, :is_shareable, true)
  Primitive.set_field(Ractor, :main, Primitive.ractor_create(Ractor, nil, nil))
end
