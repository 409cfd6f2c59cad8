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

it "takes letters apart for UTF8-MAC, and puts them together again" do
  "éがǖ각≠".encode("UTF8-MAC").codepoints.should == [0x65, 0x301, 0x304b, 0x3099, 0x75, 0x308, 0x304, 0x1100, 0x1161, 0x11a8, 0x2260]
  "éがǖ각≠".encode("UTF8-MAC").encode("UTF-8").should == "éがǖ각≠"
  converter = Encoding::Converter.new("UTF8-MAC", "UTF-8")
  (["ce", "\xcc", "\x81!"].map { |part| converter.convert(part.dup) }.join + converter.finish).should == "cé!"
end

it "converts the code pages that the C library lacks" do
  { "IBM720" => "ب", "macGreek" => "λ", "macCroatian" => "č", "macRomania" => "ă", "macTurkish" => "ğ" }.each do |name, letter|
    letter.encode(name).then { |text| [text.bytesize, text.encode("UTF-8")] }.should == [1, letter]
    -> { "あ".encode(name) }.should_raise Encoding::UndefinedConversionError
  end
end

it "names encodings in a failed conversion as Ruby's converters do" do
  -> { "\xff".b.encode("UTF-8") }.should_raise Encoding::UndefinedConversionError, '"\xFF" from ASCII-8BIT to UTF-8'
  -> { "Ж".encode("Windows-1252") }.should_raise Encoding::UndefinedConversionError,
                                                 "U+0416 to WINDOWS-1252 in conversion from UTF-8 to WINDOWS-1252"
end

it "tells a code that is too wide for an encoding from one that it lacks" do
  -> { +"" << 0x110000 }.should_raise RangeError, "1114112 out of char range"
  -> { +"" << 0xd800 }.should_raise RangeError, "invalid codepoint 0xD800 in UTF-8"
  -> { "".encode("Big5") << 0x1f600 }.should_raise RangeError, "128512 out of char range"
end

it "converts every cell of the grid between EUC-JP and Shift_JIS, assigned or not" do
  grid = [*0xa1..0xfe].repeated_permutation(2).to_a.flatten.pack("C*").force_encoding("EUC-JP")
  shifted = grid.encode("Shift_JIS")
  [shifted.size, shifted.chars.uniq.size, shifted.encode("EUC-JP") == grid].should == [94 * 94, 94 * 94, true]
  "\xAD\xA1".dup.force_encoding("EUC-JP").encode("Shift_JIS").bytes.should == [0x87, 0x40]
  -> { "\xF0\x40".dup.force_encoding("Shift_JIS").encode("EUC-JP") }.should_raise Encoding::UndefinedConversionError
  Encoding::Converter.search_convpath("Windows-31J", "eucJP-ms").size.should == 2
end

it "chomps nothing with a newline that is longer than the text" do
  ["\r\n", "abc\r\n"].map { |text| text.chomp("\n".encode("UTF-32BE")) }.should == ["\r\n", "abc"]
end
