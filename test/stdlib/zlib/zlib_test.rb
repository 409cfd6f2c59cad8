# frozen_string_literal: true

require "stringio"
require "zlib"

def sample_text(random, size) = Array.new(size) { %W[alpha béta \n #{random.rand(1000)}].sample(random:) }.join(" ")
def reader_of(bytes, **options) = Zlib::GzipReader.new(StringIO.new(bytes), **options)

it "gives the standard checksums" do
  Zlib.crc32("Carmine").should == Zlib.crc32("mine", Zlib.crc32("Car"))
  Zlib.crc32("a").should == 0xe8b7be43
  Zlib.adler32_combine(Zlib.adler32("Wiki"), Zlib.adler32("pedia"), 5).should == 0x11e60398
end

it "gets back what it deflated, however the bytes are cut" do
  random = Random.new(3)
  [0, 1, 500, 300_000].each do |size|
    text = sample_text(random, size).b
    deflated = Zlib.deflate(text, random.rand(10))
    Zlib.inflate(deflated).should == text
    stream = Zlib::Inflate.new
    source = StringIO.new("#{deflated}tail")
    result = "".b
    stream.inflate(source.read(1 + random.rand(5000))) { |chunk| result << chunk } until source.eof?
    (result << stream.finish).should == "#{text}tail".b
  end
end

it "changes parameters and is copied in mid-stream" do
  stream = Zlib::Deflate.new(0) << ("abc" * 9000)
  stream.params(9, Zlib::DEFAULT_STRATEGY)
  [stream.dup, stream].each { |each| Zlib.inflate((each << "d").finish).should == "#{'abc' * 9000}d" }
end

it "finds a dictionary by its checksum" do
  stream = Zlib::Deflate.new
  stream.set_dictionary("carmine")
  deflated = stream.deflate("carmine red", Zlib::FINISH)
  -> { Zlib.inflate(deflated) }.should_raise Zlib::NeedDict
  Zlib::Inflate.new.tap { |inflater| inflater.add_dictionary("carmine") }.inflate(deflated).should == "carmine red"
end

it "writes and reads a gzip header" do
  writer = Zlib::GzipWriter.new(StringIO.new("".b), 9)
  writer.orig_name = "a.txt"
  writer.comment = "note"
  writer.mtime = 1234
  writer.puts "one", "two"
  reader = reader_of("#{writer.finish.string}rest")
  [reader.orig_name, reader.comment, reader.mtime.to_i, reader.level].should == ["a.txt", "note", 1234, 9]
  [reader.gets, reader.lineno, reader.pos, reader.read, reader.unused].should == ["one\n", 1, 4, "two\n", "rest"]
  reader.close
  -> { reader.read }.should_raise Zlib::GzipFile::Error, "closed gzip stream"
end

it "reads the lines that String#lines finds" do
  text = sample_text(Random.new(5), 20_000)
  ["\n", "a b"].each do |separator|
    reader_of(Zlib.gzip(text), external_encoding: "UTF-8").readlines(separator).should == text.lines(separator)
  end
  Zlib::GzipReader.zcat(StringIO.new(Zlib.gzip("a\n") + Zlib.gzip("b\n"))).should == "a\nb\n"
end

it "converts what it reads" do
  reader_of(Zlib.gzip("\xE9"), encoding: "ISO-8859-1:UTF-8").read.should == "é"
end

it "rejects every truncation and a damaged footer" do
  bytes = Zlib.gzip(sample_text(Random.new(1), 40))
  bytes.size.times { |size| -> { Zlib.gunzip(bytes[0, size]) }.should_raise Zlib::Error }
  -> { Zlib.gunzip(bytes[0..-9]) }.should_raise Zlib::GzipFile::NoFooter
  -> { Zlib.gunzip(bytes.dup.tap { |copy| copy.setbyte(2, 9) }) }.should_raise Zlib::GzipFile::Error, "unsupported compression method 9"
  { -5 => Zlib::GzipFile::CRCError, -1 => Zlib::GzipFile::LengthError }.each do |index, error|
    damaged = bytes.dup.tap { |copy| copy.setbyte(index, copy.getbyte(index) ^ 1) }
    -> { Zlib::GzipReader.wrap(StringIO.new(damaged), &:read) }.should_raise error
  end
end

it "lets exceptions and jumps out of a block pass through the module" do
  deflated = Zlib.deflate("z" * 100_000)
  -> { Zlib.inflate(deflated) { raise IOError, "full" } }.should_raise IOError, "full"
  catch(:first) { Zlib.inflate(deflated) { |chunk| throw :first, chunk.size } }.should == 16_384
  Fiber.new { Zlib.inflate("damaged") rescue $!.class }.resume.should == Zlib::DataError
end
