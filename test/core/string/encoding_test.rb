# frozen_string_literal: true

it "finds every encoding by each of its names" do
  Encoding.list.size.should == 103
  Encoding.list.each { |encoding| encoding.names.each { |name| Encoding.find(name.downcase).should.equal? encoding } }
  [Encoding::SJIS, Encoding::EucJP_ms, Encoding::WINDOWS_1252].map(&:name).should == %w[Windows-31J eucJP-ms Windows-1252]
  -> { Encoding.find("klingon") }.should_raise ArgumentError, "unknown encoding name - klingon"
end

it "converts between legacy encodings and Unicode" do
  "€é".encode("Windows-1252").bytes.should == [0x80, 0xe9]
  "あ\\—".encode("Shift_JIS").encode("EUC-JP").bytes.should == [0xa4, 0xa2, 0x5c, 0xa1, 0xbd]
  "aあ".encode("ISO-2022-JP").b.should == "a\e$B$\"\e(B"
  "\xff\xfea\0".encode("UTF-8", "UTF-16").should == "a"
end

it "says which step of a conversion failed, and on what" do
  error = -> { "あ".encode("EUC-JP").encode("ISO-8859-1") }.should_raise Encoding::UndefinedConversionError,
                                                                        "U+3042 to ISO-8859-1 in conversion from EUC-JP to UTF-8 to ISO-8859-1"
  [error.error_char, error.source_encoding].should == ["あ", Encoding::UTF_8]
  -> { "\xE3a".encode("UTF-16LE") }.should_raise Encoding::InvalidByteSequenceError, '"\xE3" followed by "a" on UTF-8'
  -> { "é".encode("klingon") }.should_raise Encoding::ConverterNotFoundError, "code converter not found (UTF-8 to klingon)"
end

it "replaces, falls back or escapes as asked" do
  "é\xff".encode("US-ASCII", invalid: :replace, undef: :replace).should == "??"
  "é".encode("US-ASCII", replace: "e").should == "e"
  "é".encode("US-ASCII", fallback: { "é" => "e'" }).should == "e'"
  "<é\">".encode("US-ASCII", xml: :attr).should == '"&lt;&#xE9;&quot;&gt;"'
  "a\r\nb\r".encode(universal_newline: true).should == "a\nb\n"
end

it "resumes a conversion after a full buffer or an error" do
  converter = Encoding::Converter.new("UTF-8", "UTF-16BE")
  source = +"ab\xffc"
  output = +""
  converter.primitive_convert(source, output, nil, 1).should == :destination_buffer_full
  converter.primitive_convert(source, output).should == :invalid_byte_sequence
  converter.insert_output("?")
  converter.primitive_convert(source, output).should == :finished
  output.encode("UTF-8").should == "ab?c"
end
