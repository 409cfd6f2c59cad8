# frozen_string_literal: true

# For each extension, the libraries to load and the modules to compare. With no module, all that they add is compared.
# RubyGems or the core has part of some already, so those name their modules.
EXTENSIONS = {
  "bigdecimal" => [%w[bigdecimal bigdecimal/util]],
  "cgi/escape" => [%w[cgi/escape]],
  "coverage" => [%w[coverage]],
  "date" => [%w[date]],
  "digest" => [%w[digest digest/bubblebabble digest/md5 digest/rmd160 digest/sha1 digest/sha2]],
  "erb/escape" => [%w[erb/escape]],
  "etc" => [%w[etc]],
  "fcntl" => [%w[fcntl]],
  "fiddle" => [%w[fiddle fiddle/import]],
  "io/console" => [%w[stringio io/console io/console/size]],
  "io/nonblock" => [%w[io/nonblock]],
  "io/wait" => [%w[io/wait], %w[IO]],
  "json" => [%w[json]],
  "monitor" => [%w[monitor], %w[Monitor MonitorMixin]],
  "objspace" => [%w[objspace]],
  "openssl" => [%w[openssl]],
  "psych" => [%w[psych]],
  "pty" => [%w[pty]],
  "racc/cparse" => [%w[racc/parser racc/cparse]],
  "rbconfig" => [%w[rbconfig rbconfig/sizeof], %w[RbConfig]],
  "ripper" => [%w[ripper]],
  "socket" => [%w[socket]],
  "stringio" => [%w[stringio]],
  "strscan" => [%w[strscan]],
  "syslog" => [%w[syslog]],
  "zlib" => [%w[zlib]]
}.freeze

# docs/compatibility.md lists these.
PARTS_LEFT_OUT = %w[OpenSSL::Netscape OpenSSL::OCSP OpenSSL::Timestamp].freeze
