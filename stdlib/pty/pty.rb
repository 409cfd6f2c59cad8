# frozen_string_literal: true

module PTY
  class ChildExited < RuntimeError
    def status = @status
  end

  def self.open
    master, path = Primitive.pty_open_master
    File.chmod(0o600, path)
    slave = File.new(path, File::RDWR | File::NOCTTY)
    slave.sync = true
    return [master, slave] unless block_given?

    begin
      yield [master, slave]
    ensure
      [master, slave].each(&:close)
    end
  end

  def self.check(pid, raises = false)
    status = Process::Status.wait(pid, Process::WNOHANG | Process::WUNTRACED)
    return if status.nil? || status.pid < 0
    return status unless raises

    error = ChildExited.new("pty - #{%w[signaled stopped].find { |state| status.__send__(:"#{state}?") } || 'exited'}: #{pid}")
    Primitive.set_field(error, :status, status)
    Primitive.raise error
  end

  # Starts the command in a session of its own, on a new terminal. Gives the two ends of the other side, and its number.
  Primitive.adopt def pty_start(arguments)
    PTY.open do |master, slave|
      command = Primitive.process_helper(:Command).new(arguments.empty? ? [ENV["SHELL"] || "/bin/sh"] : arguments)
      command.use_terminal(slave)
      pid = command.spawn
      reader, writer = %w[r w].map { |mode| File.for_fd(master.dup.tap { |copy| copy.autoclose = false }.fileno, mode, path: slave.path) }
      writer.sync = true
      [reader, writer, pid]
    end
  end

  def spawn(*arguments)
    started = Primitive.pty_start(arguments)
    return started unless block_given?

    begin
      yield started
    ensure
      Process.detach(started[2]) unless Process::Status.wait(started[2], Process::WNOHANG)
    end
    nil
  end
  alias getpty spawn
  module_function :spawn, :getpty
end
