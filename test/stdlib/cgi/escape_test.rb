# frozen_string_literal: true

require_relative "../../support/library"
require "cgi/escape"
require "erb"

it "escapes HTML and URLs" do
  CGI.escapeHTML(%(<a b="c">é&'</a>)).should == "&lt;a b=&quot;c&quot;&gt;é&amp;&#39;&lt;/a&gt;"
  [CGI.escape("a b~é*"), CGI.escapeURIComponent("a b+")].should == ["a+b~%C3%A9%2A", "a%20b%2B"]
  [ERB::Util.h(:"<"), ERB::Util.h(nil)].should == ["&lt;", ""]
  ERB::Util.h("<".encode("UTF-16LE")).should == "&lt;".encode("UTF-16LE")
end

it "leaves what is no reference or escape" do
  CGI.unescapeHTML("&#233;&#xe9;&apos; &#x110000; &#; &amp &x; &").should == "éé' &#x110000; &#; &amp &x; &"
  CGI.unescapeHTML("&#233;".encode("US-ASCII")).should == "&#233;"
  CGI.unescape("%zz+%4%41%").should == "%zz %4A%"
end

it "undoes each escaping" do
  random = Random.new(8)
  100.times do
    text = Array.new(random.rand(30)) { %w[& < ; # + % a é amp 3].push(" ").sample(random:) }.join
    CGI.unescapeHTML(CGI.escapeHTML(text)).should == text
    CGI.unescape(CGI.escape(text)).should == text
    CGI.unescapeURIComponent(CGI.escapeURIComponent(text)).should == text
  end
end
