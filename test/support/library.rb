# frozen_string_literal: true

require "rbconfig"

# Most extensions have a Ruby half in Ruby's library. A build that was given no library has nothing to test there.
unless File.directory?(RbConfig::CONFIG["rubylibdir"])
  puts "skipped: this build has no Ruby library"
  $stdout.flush
  exit!(true)
end
