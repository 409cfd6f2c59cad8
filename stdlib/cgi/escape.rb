# frozen_string_literal: true

class CGI
  module Escape; end

  module EscapeExt
    Primitive.adopt def cgi_charset
      owner = Primitive.is_a(self, Module) ? self : Primitive.class_of(self)
      (owner.class_variable_defined?(:@@accept_charset) ? owner : Escape).class_variable_get(:@@accept_charset)
    end

    def escapeHTML(text) = Primitive.cgi_escape_html(text) || super
    def unescapeHTML(text) = Primitive.cgi_unescape_html(text) || super
    def escape(text) = Primitive.cgi_escape_url(text, true) || super
    def escapeURIComponent(text) = Primitive.cgi_escape_url(text, false) || super
    def unescape(text, encoding = Primitive.cgi_charset) = Primitive.cgi_unescape_url(text, encoding, true) || super
    def unescapeURIComponent(text, encoding = Primitive.cgi_charset) = Primitive.cgi_unescape_url(text, encoding, false) || super
    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
  end

  Escape.prepend(EscapeExt)
  extend EscapeExt
end
