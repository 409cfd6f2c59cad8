# frozen_string_literal: true

require "rbconfig"

CACHE = File.join(ENV.fetch("XDG_CACHE_HOME") { File.join(Dir.home, ".cache") }, "carmine")
CRUBY = ENV.fetch("CRUBY", File.join(CACHE, "cruby/bin/ruby"))
RUBIES = { "Carmine" => [RbConfig.ruby], "CRuby" => [CRUBY], "YJIT" => [CRUBY, "--yjit"] }.freeze

# What one Ruby took for one piece of work.
Result = Struct.new(:seconds, :megabytes, :name)

abort "There is no Ruby at #{CRUBY}. Set CRUBY to the path of CRuby 4.0.6." unless File.executable?(CRUBY)
