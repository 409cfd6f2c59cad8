# frozen_string_literal: true

# RubyGems loads this file, by the engine's name, to let an engine adapt it.

# It explains a `require` of a gem that the bundle lacks, and parts of the library take it to be loaded.
require "bundled_gems"

Gem.pre_install do |installer|
  require_relative "../carmine/extensions"
  require_relative "../carmine/wrappers"
  installer.extend(Gem::Carmine::Extensions, Gem::Carmine::Wrappers)
end
