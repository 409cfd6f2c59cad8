# frozen_string_literal: true

ALPHABET = ["a", "b", "\n", "\\", "é", "あ", "ソ", "😀"].freeze

def random_characters(random, most, alphabet = ALPHABET) = Array.new(random.rand(most)) { alphabet[random.rand(alphabet.size)] }

it "indexes a changing string as it would an array of its characters" do
  random = Random.new(1)
  models = Array.new(6) { random_characters(random, 300) }
  texts = models.map { |model| +"" << model.join }
  3000.times do
    text, model = texts.zip(models)[random.rand(6)]
    index = random.rand(-model.size..model.size)
    length = random.rand(4)
    text[index, length].should == model[index, length].join
    case random.rand(12)
    when 0 then text[index, length] = (model[index, length] = random_characters(random, 6)).join
    when 1 then text.slice!(0, length).should == model.slice!(0, length).join
    when 2 then text << model.push("é").last
    when 3 then [text.size, text.ascii_only?].should == [model.size, model.all?(&:ascii_only?)]
    when 4 then text.rindex("あ", index).should == model[..index].rindex("あ")
    end
  end
  texts.should == models.map(&:join)
end

it "sees the same characters in every encoding that has them" do
  random = Random.new(2)
  %w[UTF-16LE UTF-16BE UTF-32LE CESU-8 GB18030 EUC-JP Windows-31J].product([*1..20]) do |name, _|
    model = random_characters(random, 80, name.match?(/JP|31J/) ? ALPHABET - %w[é 😀] : ALPHABET)
    text = model.join.encode(name)
    text.chars.map { |each| each.encode("UTF-8") }.should == model
    text.reverse.encode("UTF-8").should == model.reverse.join
    text.chop.size.should == [model.size - 1, 0].max
    text.rindex("\\".encode(name)).should == model.rindex("\\")
  end
end

it "reads back any bytes that it dumped or packed" do
  random = Random.new(3)
  200.times do
    bytes = random.bytes(random.rand(150))
    bytes.dump.undump.should == bytes
    %w[m m0 u M].each { |directive| [bytes].pack(directive).unpack1(directive).should == bytes }
    %w[H* h* B* b*].each { |directive| bytes.unpack(directive).pack(directive).should == bytes }
    bytes.force_encoding("UTF-8").scrub.valid_encoding?.should == true
    bytes.chars.join.should == bytes
  end
end

it "converts the same whether the input comes whole or byte by byte" do
  random = Random.new(4)
  %w[UTF-16 UTF-32LE ISO-2022-JP Shift_JIS].each do |name|
    text = random_characters(random, 200, ALPHABET - %w[é 😀]).join
    encoded = text.encode(name)
    converter = Encoding::Converter.new(name, "UTF-8")
    (encoded.bytes.map { |byte| converter.convert(byte.chr) }.join + converter.finish).should == text
  end
end

it "reads back the numbers that it formatted or packed" do
  random = Random.new(5)
  200.times do
    integer = random.rand(-(2**70)..(2**70)) >> random.rand(70)
    ["%d", "%+#x", "%+#o", "%+#b"].each { |directive| Integer(format(directive, integer)).should == integer }
    [integer.abs].pack("w").unpack1("w").should == integer.abs
    [integer].pack("Q>").unpack1("Q>").should == integer % (2**64)
    float = Math.ldexp(random.rand - 0.5, random.rand(-300..300))
    ["%.17g", "%.16e", "%a"].each { |directive| Float(format(directive, float)).should == float }
  end
end
