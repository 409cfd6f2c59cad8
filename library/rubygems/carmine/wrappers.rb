# frozen_string_literal: true

require "shellwords"

module Gem
  module Carmine
    # Extends a Gem::Installer, so that a gem's commands start this Ruby and not the first on PATH.
    module Wrappers
      # Lines that are both shell and Ruby, for when a `#!` line will not do: that can name neither a relative path nor
      # one with a blank in it.
      def self.prolog(start) = %(#!/bin/sh\n_=_\\\n=begin\n#{start} -x "$0" "$@"\n=end\n)

      # For a command in the same folder as `ruby`, which then survives a move of the installation.
      NEIGHBOUR_PROLOG = prolog('self=$(readlink -f -- "$0"); exec "${self%/*}/ruby"').freeze

      private

      def bash_prolog_script
        return NEIGHBOUR_PROLOG if File.identical?(bin_dir, Gem.default_bindir)

        RbConfig.ruby.match?(/\s/) ? Wrappers.prolog("exec #{Shellwords.escape(RbConfig.ruby)}") : ""
      end
    end
  end
end
