# frozen_string_literal: true

module Digest
  class Class
    def self.bubblebabble(*arguments) = Digest.bubblebabble(digest(*arguments))
  end

  module Instance
    def bubblebabble = Digest.bubblebabble(digest)
  end
end
