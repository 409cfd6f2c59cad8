# frozen_string_literal: true

module Process
  # The arguments of `spawn`, checked and put in the form that spawning.cpp reads.
  class Command
    SHELL_SYNTAX = "*?{}[]<>()~&|\\\\$;'`\"\n#"
    SHELL_WORDS = " ! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg fi " \
                  "for getopts hash if in jobs read readonly return set shift then times trap type ulimit umask " \
                  "unalias unset until wait while "

    def initialize(arguments, own_options = {})
      options = arguments.empty? ? nil : Primitive.try_to_hash(arguments[-1])
      arguments.pop if options
      changes = arguments.empty? ? nil : Primitive.try_to_hash(arguments[0])
      arguments.shift if changes
      Primitive.check_arity(arguments.size, 1, -1)
      @redirections = {}
      @aliases = {}
      @files = {}
      @limits = []
      @own_options = own_options
      take_words(arguments)
      options&.each_pair { |key, value| take_option(key, value) }
      take_environment(changes || {}) if changes || @clears_environment
    end

    def name = @name
    def own_options = @own_options
    def exec = prepared { Primitive.process_exec(self) }
    def spawn = prepared { Primitive.process_spawn(self) }

    # The child leads a session on it, and has it as those standard streams that go nowhere else.
    def use_terminal(terminal)
      [0, 1, 2].each { |target| redirect(target, terminal) unless @redirections.key?(target) }
      @terminal = terminal.fileno
    end

    def redirect(targets, source)
      targets = (Primitive.is_a(targets, Array) ? targets : [targets]).map { |target| descriptor_of(target) }
      targets.each do |target|
        Primitive.raise ArgumentError, "fd #{target} specified twice" if @redirections.key?(target)
        @redirections[target] = nil
      end
      if Primitive.is_a(source, Array) && source[0] == :child
        targets.each { |target| @aliases[target] = descriptor_of(source[1]) }
      elsif Primitive.is_a(source, Array)
        @files[targets] = [File.path(source[0]), source[1] || File::RDONLY, source[2] || 0o644]
      elsif Primitive.is_a(source, String)
        @files[targets] = [source, targets.all? { |target| target == 1 || target == 2 } ? "w" : "r", 0o644]
      elsif source != :close
        descriptor = descriptor_of(source, "wrong exec redirect action")
        targets.each { |target| @redirections[target] = descriptor }
      end
    end

    private

    def text_of(value)
      text = Primitive.to_str(value).dup
      Primitive.raise ArgumentError, "string contains null byte" if text.b.include?("\0")
      text
    end

    def take_words(arguments)
      if (pair = Primitive.try_to_ary(arguments[0]))
        Primitive.raise ArgumentError, "wrong first argument" unless pair.size == 2
        @name = File.path(pair[0])
        @arguments = [pair[1], *arguments.drop(1)].map { |word| text_of(word) }
      else
        @arguments = [File.path(arguments[0]), *arguments.drop(1).map { |word| text_of(word) }]
        @arguments = words_of(@arguments[0]) if arguments.size == 1
        @name = @arguments[0]
      end
    end

    def words_of(line)
      words = line.b.split.each { |word| word.force_encoding(line.encoding) }
      return [""] if words.empty?
      return words unless line.b.count(SHELL_SYNTAX) > 0 || words[0].include?("=") || SHELL_WORDS.include?(" #{words[0]} ")

      @path = "/bin/sh"
      ["sh", "-c", line]
    end

    def take_environment(changes)
      variables = @clears_environment ? {} : ENV.to_hash
      changes.each_pair do |name, value|
        name = text_of(name)
        Primitive.raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")
        value.nil? ? variables.delete(name) : variables[name] = text_of(value)
      end
      @search_path = variables["PATH"]
      @environment = variables.map { |name, value| "#{name.b}=#{value.b}" }
    end

    def take_option(key, value)
      case key
      when :chdir then @directory = File.path(value)
      when :umask then @mask = Primitive.to_long(value)
      when :uid then @user_id = UID.from_name(value)
      when :gid then @group_id = GID.from_name(value)
      when :unsetenv_others then @clears_environment = flag(key, value)
      when :close_others then @closes_others = flag(key, value)
      when :pgroup then take_process_group(value)
      when :in, :out, :err then redirect(key, value)
      when Symbol then @own_options.key?(key) ? @own_options[key] = flag(key, value) : take_limit(key, value)
      when String then Primitive.raise ArgumentError, "wrong exec option"
      else redirect(key, value)
      end
    end

    def flag(name, value)
      return value if !value || value == true

      Primitive.raise ArgumentError, "expected true or false as #{name}: #{value.inspect}"
    end

    def take_process_group(group)
      return unless group

      @process_group = group == true ? 0 : Primitive.to_long(group)
      Primitive.raise ArgumentError, "negative process group ID : #{@process_group}" if @process_group < 0
    end

    def take_limit(key, value)
      Primitive.raise ArgumentError, "wrong exec option symbol: #{key}" unless key.start_with?("rlimit_")
      Primitive.raise ArgumentError, "wrong exec rlimit option: #{key}" unless Process.const_defined?(key.upcase)
      limits = Primitive.try_to_ary(value) || [value]
      Primitive.raise ArgumentError, "wrong exec rlimit option" unless limits.size.between?(1, 2)
      @limits << [Process.const_get(key.upcase), limits[0], limits[-1]]
    end

    def descriptor_of(stream, complaint = "wrong exec redirect")
      number = Primitive.is_a(stream, Integer) ? stream : %i[in out err].index(stream)
      Primitive.raise ArgumentError, "negative file descriptor" if number && number < 0
      return number if number
      Primitive.raise ArgumentError, "wrong exec redirect symbol: #{stream}" if Primitive.is_a(stream, Symbol)

      (IO.try_convert(stream) || Primitive.raise(ArgumentError, complaint)).flush.fileno
    end

    def find_program
      return @name if @name.include?("/")

      folders = (@search_path || ENV["PATH"] || "/usr/local/bin:/usr/bin:/bin").split(":", -1)
      folders.each do |folder|
        path = File.join(folder.empty? ? "." : folder, @name)
        return path if File.file?(path) && File.executable?(path)
      end
      "" # No file has this name, so it fails as any missing program does.
    end

    def resolve_alias(source)
      @aliases.size.times { source = @aliases.fetch(source, source) }
      Primitive.raise ArgumentError, "cyclic child fd redirection from #{source}" if @aliases.key?(source)
      source
    end

    def prepared
      opened = []
      @path ||= find_program
      @aliases = @aliases.transform_values { |source| resolve_alias(source) }
      @files.each_pair do |targets, opening|
        opened << File.new(*opening)
        targets.each { |target| @redirections[target] = opened.last.fileno }
      end
      yield
    ensure
      opened.each(&:close)
    end
  end

  # A child whose standard input, output or both are pipes to this process.
  class Pipeline
    def self.open(klass, environment, line, mode = nil, options)
      stream_options = options.slice(:mode, :flags, :encoding, :external_encoding, :internal_encoding, :binmode, :textmode,
                                     :invalid, :undef, :replace, :newline, :universal_newline, :crlf_newline)
      options = options.except(*stream_options.keys)
      words = Primitive.try_to_ary(line)&.dup
      return new(klass, mode, stream_options).fork if !words && (line = Primitive.to_str(line)) == "-"

      if words
        options = words.pop.merge(options) if Primitive.is_a(words[-1], Hash)
        environment = [words.shift.merge(*environment)] if Primitive.is_a(words[0], Hash)
        words[0] = [words[0], words[0]] if words.size == 1 && !Primitive.is_a(words[0], Array) # It is not for the shell.
      end
      command = Command.new([*environment, *(words || [line]), options])
      new(klass, mode, stream_options).spawn(command)
    end

    def initialize(klass, mode, options)
      mode = Primitive.try_to_str(mode) || mode
      access = Primitive.io_access_mode(mode, **options)
      @mode = mode
      @options = options
      @reader, @child_output = Primitive.io_pipe(klass) unless access == File::WRONLY
      @child_input, @writer = Primitive.io_pipe(klass) unless access == File::RDONLY
    end

    def spawn(command)
      connected do
        command.redirect(:out, @child_output) if @child_output
        command.redirect(:in, @child_input) if @child_input
        command.spawn
      end
    end

    def fork
      connected do
        pid = Process.fork
        STDOUT.reopen(@child_output).sync = true if !pid && @child_output
        STDIN.reopen(@child_input) if !pid && @child_input
        pid
      end
    end

    private

    def connected
      pid = yield
      Primitive.io_connect_to_child(pid, @reader, @writer, @mode, **@options) if pid
    ensure
      [@child_input, @child_output, *([@reader, @writer] unless pid)].each { |io| io&.close }
    end
  end
  private_constant :Command, :Pipeline
end

module Kernel
  module_function

  def spawn(*arguments) = Primitive.process_helper(:Command).new(arguments).spawn
  def exec(*arguments) = Primitive.process_helper(:Command).new(arguments).exec

  def `(line)
    io = Primitive.process_helper(:Pipeline).new(IO, nil, {}).spawn(Primitive.process_helper(:Command).new([Primitive.to_str(line)]))
    io.read
  ensure
    io&.close
  end

  def system(*arguments)
    command = Primitive.process_helper(:Command).new(arguments, { exception: false })
    begin
      pid = command.spawn
    rescue SystemCallError => e
      return command.own_options[:exception] ? Primitive.raise(e) : nil
    end
    Process.wait(pid)
    return $?.success? || false if $?.success? || !command.own_options[:exception]

    Primitive.raise RuntimeError, "Command failed with #{$?.to_s.split(" ", 3).last}: #{command.name}"
  end
end

class IO
  def self.popen(*arguments)
    options = arguments.size > 1 && Primitive.is_a(arguments[-1], Hash) ? arguments.pop : {}
    environment = arguments.size > 1 && Primitive.is_a(arguments[0], Hash) ? [arguments.shift] : []
    Primitive.check_arity(arguments.size, 1, 2)
    io = Primitive.process_helper(:Pipeline).open(self, environment, *arguments, options)
    return io unless block_given?

    unless io
      yield nil
      Process.exit!(true)
    end
    begin
      yield io
    ensure
      io.close unless io.closed?
    end
  end
end
