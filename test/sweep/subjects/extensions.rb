# frozen_string_literal: true

reflect "StringIO", <<~'RUBY'
  StringIO.new("one\ntwo é\n\n\xFF") ; StringIO.new ; StringIO.new("a".freeze) ; StringIO.new("abc").tap { _1.pos = 100 } ; StringIO.new(nil)
  StringIO.new("aé\n".encode("UTF-16LE")) ; StringIO.new("a" * 99, "a+").tap(&:getc) ; StringIO.new("a").tap { _1.pos = 2**63 - 1 }
RUBY
reflect "StringScanner", <<~'RUBY', extras: '/(?<a>.)(x)?/ ; /\w+/ ; "h"'
  StringScanner.new("héllo 12") ; StringScanner.new("a" * 99).tap { _1.scan(/(?<a>a{50})/) } ; StringScanner.new("\xFFa", fixed_anchor: true)
  StringScanner.new("a" * 99).tap { _1.scan(/(a{50})/) && shrink(_1) } ; StringScanner.new("é").tap(&:get_byte)
RUBY
dates = '2000 ; 12 ; "2001-02-03T04:05:06+07:00" ; "%F %T %z" ; "%s %Q %N %G%V" ; "H13.02.03" ; Date::JULIAN ; Date::GREGORIAN'
reflect "Date", "Date.new(2000, 2, 29) ; Date.new(1582, 10, 4) ; Date.new(-10**15) ; Date.jd(0, Date::JULIAN)", extras: dates
reflect "DateTime", 'DateTime.new(2000, 1, 2, 3, 4, 5.5r, "+09:00")', extras: dates
reflect_on_modules "Date DateTime", extras: dates, keywords: "limit"
reflect "BigDecimal", 'BigDecimal("1.25") ; BigDecimal("-0") ; BigDecimal("NaN") ; BigDecimal("-Infinity") ; BigDecimal("1e400") ; BigDecimal("7e-99")',
        extras: 'BigDecimal("3") ; BigDecimal("1e9999999999") ; :half_even ; "5F"'
list "BigDecimal.", "BigDecimal", "_load interpret_loosely save_limit save_rounding_mode", extras: '"9:0.1e1"'
reflect "Monitor", "Monitor.new ; Monitor.new.tap(&:enter)"
reflect "Digest", "Digest::SHA256.new ; Digest::MD5.new << 'a' ; Digest::SHA512.allocate ; Class.new(Digest::Base).allocate"
list "CGI.", "CGI", "escape escapeHTML escapeURIComponent unescape unescapeHTML unescapeURIComponent", extras: '"&#x110000;&#99999999999;&amp" ; "%e9%"'
list "ERB::Escape.", "ERB::Escape", "html_escape"

json = "max_nesting allow_nan indent symbolize_names object_class array_class decimal_class script_safe strict depth buffer_initial_length on_load"
list "JSON.", "JSON", "dump generate parse pretty_generate", keywords: json, extras: %q('{"a":[1,2.5,"\ud800"]}' ; "[" * 200)
reflect "JSON::State", "JSON::State.new ; JSON::State.new(indent: ' ', array_nl: ' ', max_nesting: 0)", keywords: json
reflect "JSON::Parser", %q(JSON::Parser.new('{"a":[1]}')), keywords: json
list "Psych.", "Psych", "dump parse safe_dump safe_load", keywords: "aliases indentation line_width", extras: '"a: [1, &b 2, *b]"'
reflect "Psych::Parser", "Psych::Parser.new", extras: '"a: [1, &b 2, *b]"'
reflect "Psych::Emitter", "Psych::Emitter.new(StringIO.new) ; Psych::Emitter.new(StringIO.new).tap { _1.start_stream(1) && _1.start_document([], [], true) }"
list "Ripper.", "Ripper", "lex sexp tokenize"
list "Ripper", 'Ripper.new("a = 1") ; Ripper.allocate', "column encoding end_seen? error? filename initialize lineno parse state token"

deflated = 'Zlib.deflate("a" * 99) ; Zlib.gzip("a\nb")'
reflect_on_modules "Zlib Zlib::Deflate Zlib::Inflate", extras: deflated, keywords: "level strategy"
reflect "Deflate", 'Zlib::Deflate.new ; Zlib::Deflate.new << "a" * 999 ; Zlib::Deflate.new.tap(&:close)'
reflect "Inflate", 'Zlib::Inflate.new ; Zlib::Inflate.new << Zlib.deflate("a" * 99)[0, 8]', extras: "#{deflated} ; Zlib.deflate('a' * 99_999)"
reflect "GzipReader", 'Zlib::GzipReader.new(StringIO.new(Zlib.gzip("one\ntwo é\n")))'
reflect "GzipWriter", "Zlib::GzipWriter.new(StringIO.new)"

reflect "OpenSSL::BN", "OpenSSL::BN.new(7) ; OpenSSL::BN.new(0) ; OpenSSL::BN.new(-2**70)"
reflect "OpenSSL::Cipher", 'OpenSSL::Cipher.new("aes-128-cbc") ; OpenSSL::Cipher.new("aes-128-gcm").encrypt.tap { _1.key = "a" * 16 }',
        extras: '"a" * 16'
reflect "OpenSSL::Digest", 'OpenSSL::Digest.new("SHA1")'
reflect "OpenSSL::HMAC", 'OpenSSL::HMAC.new("a", "SHA1")'
reflect "OpenSSL::Name", 'OpenSSL::X509::Name.new([["CN", "a"]])', extras: '"CN"'
%w[Certificate Request CRL Revoked ExtensionFactory].each do |name|
  reflect "OpenSSL::#{name}", "OpenSSL::X509::#{name}.new", extras: "OpenSSL::X509::Name.new ; OpenSSL::X509::Certificate.allocate ; OpenSSL::PKey::EC.new"
end
reflect "OpenSSL::Extension", 'OpenSSL::X509::Extension.new("basicConstraints", "0\0")'
reflect "OpenSSL::ASN1", "OpenSSL::ASN1::Sequence.new([OpenSSL::ASN1::Integer.new(1)])"
reflect "OpenSSL::EC", 'OpenSSL::PKey::EC.generate("prime256v1") ; OpenSSL::PKey::EC.new', except: "export to_pem to_s private_to_pem private_to_der" # They would ask the terminal for a password.
reflect "OpenSSL::Point", 'OpenSSL::PKey::EC::Group.new("prime256v1").generator', extras: "OpenSSL::BN.new(3) ; :compressed"
reflect "OpenSSL::Group", 'OpenSSL::PKey::EC::Group.new("prime256v1")', extras: "OpenSSL::BN.new(3) ; :compressed"
reflect "OpenSSL::Attribute", 'OpenSSL::X509::Attribute.new("challengePassword", OpenSSL::ASN1::Set.new([OpenSSL::ASN1::UTF8String.new("a")]))'
list "OpenSSL::ASN1.", "OpenSSL::ASN1", "decode decode_all traverse", extras: '"0\x80\2\1\1\0\0" ; "0\x84\xFF\xFF\xFF\xFF" ; "\x17\1a"'
