# frozen_string_literal: true

require_relative "../../support/subprocess"

it "writes out, at exit, a file that was never closed" do
  in_folder_with do |folder|
    run_ruby("-e", "200.times { |i| File.open(File.join(ARGV[0], i.to_s), 'w').print(i) }; GC.start", folder)
    (0...200).map { |i| File.read(i.to_s) }.should == (0...200).map(&:to_s)
  end
end

it "closes forgotten files when descriptors run out" do
  run_ruby("-e", "Process.setrlimit(:NOFILE, 64); 1000.times { File.open(File::NULL) }; p :done").output.should == ":done\n"
end

it "prints nested, recursive and empty things a line each" do
  run_ruby("-e", "a = [1, [nil, \"x\\n\"]]; a << a; puts a; puts; putc 0x141; print 2, 3").output.should == "1\n\nx\n[...]\n\nA23"
end

it "sends printing through a redefined write" do
  reader, writer = IO.pipe
  writer.define_singleton_method(:write) { |text| super(text.upcase) }
  writer.puts("a")
  writer.close
  reader.read.should == "A\n"
end

it "cuts lines as String#lines does, wherever the buffer ends" do
  random = Random.new(7)
  in_folder_with do
    20.times do
      text = Array.new(random.rand(30_000)) { ["a", "é", "\n", "--", "\r\n"].sample(random:) }.join
      separator = ["\n", "--", "é\n"].sample(random:)
      File.write("text", text)
      File.readlines("text", separator, encoding: "UTF-8").should == text.lines(separator)
      File.foreach("text", chomp: true, encoding: "UTF-8").to_a.should == text.lines(chomp: true)
    end
  end
end

it "behaves as a String does under any mix of reads, writes and seeks" do
  random = Random.new(11)
  model = "".b
  in_folder_with do
    File.open("data", "wb+") do |file|
      500.times do
        position = file.pos
        case random.rand(4)
        when 0 then model[position, (bytes = random.bytes(random.rand(10_000))).size] = bytes.tap { file.write(bytes) }
        when 1 then file.read(size = random.rand(1..10_000)).to_s.b.should == model[position, size]
        when 2 then file.gets.to_s.b.should == model[position..].lines.first.to_s.b
        else file.seek(random.rand(model.size + 1))
        end
      end
    end
    File.binread("data").should == model
  end
end

it "does not split a character at a line's limit" do
  in_folder_with("text" => "aé€b") { File.readlines("text", 2, encoding: "UTF-8").should == %w[aé € b] }
end

it "leaves for a child what read with a length did not ask for" do
  run_ruby("-e", "STDIN.read(2); exec 'cat'", input: "abcde").output.should == "cde"
end

it "reads a file with a byte order mark and CRLF" do
  in_folder_with("wide" => "\uFEFFé\nb".encode("UTF-16LE"), "dos" => "\uFEFFa\r\nb\rc") do
    File.readlines("wide", mode: "rb:BOM|UTF-16LE:UTF-8").should == ["é\n", "b"]
    File.readlines("dos", mode: "rt:BOM|UTF-8").should == %W[a\n b\n c]
  end
end

it "converts what it writes to the external encoding" do
  in_folder_with do
    File.open("text", "w:ISO-8859-1") { |file| file.puts("é") }
    File.binread("text").should == "\xe9\n".b
  end
end

it "keeps each thread's writes whole" do
  reader, writer = IO.pipe
  threads = %w[a b c].map { |letter| Thread.new { 5.times { writer.write("#{letter * 100_000}\n") } } }
  Array.new(15) { reader.gets.squeeze }.tally.should == { "a\n" => 5, "b\n" => 5, "c\n" => 5 }
  threads.each(&:join)
end

it "ends a read when another thread closes the stream" do
  IO.pipe do |reader, _writer|
    thread = Thread.new { -> { reader.gets }.should_raise IOError, "stream closed in another thread" }
    Thread.pass until thread.stop?
    reader.close
    thread.value.class.should == IOError
  end
end

it "tells when a pipe would block, and when it is ready" do
  IO.pipe do |reader, writer|
    reader.read_nonblock(1, exception: false).should == :wait_readable
    IO.select([reader], nil, nil, 0).should == nil
    reader.timeout = 0.001
    -> { reader.getc }.should_raise IO::TimeoutError
    writer << "x"
    IO.select([reader], [writer]).should == [[reader], [writer], []]
  end
end

it "reads the files in ARGV as one" do
  script = "ARGF.each_line { |line| print ARGF.filename, ARGF.lineno, line }"
  run_ruby("-e", script, "a", "-", "b", files: { "a" => "x\ny\n", "b" => "z" }, input: "in\n").output.should == "a1x\na2y\n-3in\nb4z"
  run_ruby("-e", "print while gets; p $.", input: "a\nb\n").output.should == "a\nb\n2\n"
end
