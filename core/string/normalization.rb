# frozen_string_literal: true

# The standard library holds the tables.
module UnicodeNormalize; end

class String
  def unicode_normalize(form = :nfc)
    require "unicode_normalize/normalize"
    UnicodeNormalize.normalize(self, form)
  end

  def unicode_normalize!(form = :nfc) = replace(unicode_normalize(form))

  def unicode_normalized?(form = :nfc)
    require "unicode_normalize/normalize"
    UnicodeNormalize.normalized?(self, form)
  end
end
