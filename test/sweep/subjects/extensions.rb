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

# Whatever could ask the terminal for a password, or read the system's certificates, is left out.
signing = 'own_key ; own_certificate ; [own_certificate] ; OpenSSL::X509::Store.new ; "SHA256" ; "aes-128-cbc" ; OpenSSL::BN.new(3)'
list "OpenSSL::BN.", "OpenSSL::BN", "generate_prime new rand rand_range"
list "OpenSSL::Random.", "OpenSSL::Random", "random_add random_bytes seed status?"
list "OpenSSL::RSA", "own_key ; own_key.public_key ; OpenSSL::PKey::RSA.allocate", <<~NAMES, extras: signing, keywords: "salt_length mgf1_hash rsa_padding_mode"
  compare? d decrypt derive dup e encrypt initialize_copy inspect n oid params private? private_decrypt private_encrypt public? public_decrypt
  public_encrypt public_to_der public_to_pem raw_private_key raw_public_key sign sign_pss sign_raw to_der to_text verify verify_pss verify_raw verify_recover
NAMES
reflect "OpenSSL::Certificate, signed", "own_certificate", extras: signing
reflect "OpenSSL::PKCS7", <<~RUBY, extras: signing
  OpenSSL::PKCS7.sign(own_certificate, own_key, "a") ; OpenSSL::PKCS7.encrypt([own_certificate], "a", "aes-128-cbc") ; OpenSSL::PKCS7.new
  OpenSSL::PKCS7.new.tap { _1.type = :signedAndEnveloped } ; OpenSSL::PKCS7.new.tap { _1.type = :digest } ; OpenSSL::PKCS7.new.tap { _1.type = :encrypted }
RUBY
list "OpenSSL::PKCS7.", "OpenSSL::PKCS7", "encrypt read_smime sign write_smime", extras: "#{signing} ; OpenSSL::PKCS7.new"
reflect "OpenSSL::SignerInfo", 'OpenSSL::PKCS7::SignerInfo.new(own_certificate, own_key, "SHA256")', extras: signing
list "OpenSSL::Store", "OpenSSL::X509::Store.new ; OpenSSL::X509::Store.new.add_cert(own_certificate) ; OpenSSL::X509::Store.allocate",
     "add_cert add_crl chain error flags= initialize purpose= time= trust= verify verify_callback=", extras: "#{signing} ; OpenSSL::X509::CRL.new"
reflect "OpenSSL::StoreContext", "OpenSSL::X509::StoreContext.new(OpenSSL::X509::Store.new, own_certificate)", extras: signing
list "OpenSSL::SSLContext", "OpenSSL::SSL::SSLContext.new ; OpenSSL::SSL::SSLContext.new.tap(&:setup) ; OpenSSL::SSL::SSLContext.allocate", <<~NAMES, extras: signing
  add_certificate alpn_protocols= cert= cert_store= ciphers ciphers= ciphersuites= client_ca= ecdh_curves= extra_chain_cert= flush_sessions key=
  max_version= min_version= options options= security_level= session_cache_mode= session_cache_size= session_cache_stats session_id_context=
  setup timeout= verify_depth= verify_mode=
NAMES
reflect "OpenSSL::Config", 'OpenSSL::Config.parse("a = 1\n[b]\nc = $a")', extras: '"default"'
