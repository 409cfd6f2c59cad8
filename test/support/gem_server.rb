# frozen_string_literal: true

require "digest"
require "openssl"
require "socket"
require "zlib"

# Serves `.gem` files on loopback over TLS, with the compact index and the older one.
class GemServer
  attr_reader :url, :certificate, :requests

  def self.open(gem_paths)
    server = new(gem_paths)
    yield server
  ensure
    server&.close
  end

  def initialize(gem_paths)
    @pages = pages_for(gem_paths.to_h { |path| [Gem::Package.new(path).spec, File.binread(path)] })
    @requests = []
    @listener = TCPServer.new("127.0.0.1", 0)
    @url = "https://127.0.0.1:#{@listener.addr[1]}"
    context = tls_context
    @thread = Thread.new { loop { Thread.new(@listener.accept) { |socket| serve(socket, context) } } }
  end

  def close
    @thread.kill.join
    @listener.close
  end

  private

  def tls_context
    key = OpenSSL::PKey::EC.generate("prime256v1")
    @certificate = OpenSSL::X509::Certificate.new
    @certificate.version = 2
    @certificate.subject = @certificate.issuer = OpenSSL::X509::Name.parse("/CN=gem server")
    @certificate.public_key = key
    @certificate.not_before = Time.now - 3600
    @certificate.not_after = Time.now + 3600
    @certificate.add_extension(OpenSSL::X509::ExtensionFactory.new.create_extension("subjectAltName", "IP:127.0.0.1"))
    @certificate.sign(key, "SHA256")
    OpenSSL::SSL::SSLContext.new.tap { |context| context.add_certificate(@certificate, key) }
  end

  def pages_for(gems)
    pages = { "/versions" => +"---\n" }
    gems.group_by { |spec, _| spec.name }.each do |name, versions|
      pages["/info/#{name}"] = info = "---\n#{versions.map { |spec, bytes| info_line(spec, bytes) }.join}"
      pages["/versions"] << "#{name} #{versions.map { |spec, _| spec.version }.join(',')} #{Digest::MD5.hexdigest(info)}\n"
    end
    gems.each do |spec, bytes|
      pages["/gems/#{spec.file_name}"] = bytes
      pages["/quick/Marshal.4.8/#{spec.spec_name}.rz"] = Zlib.deflate(Marshal.dump(spec))
    end
    names = Zlib.gzip(Marshal.dump(gems.keys.map { |spec| [spec.name, spec.version, "ruby"] }))
    pages.merge("/specs.4.8.gz" => names, "/latest_specs.4.8.gz" => names, "/prerelease_specs.4.8.gz" => Zlib.gzip(Marshal.dump([])))
  end

  def info_line(spec, bytes)
    needs = spec.runtime_dependencies.map { |needed| "#{needed.name}:#{needed.requirement.as_list.join('&')}" }
    "#{spec.version} #{needs.join(',')}|checksum:#{Digest::SHA256.hexdigest(bytes)}\n"
  end

  def serve(socket, context)
    stream = OpenSSL::SSL::SSLSocket.new(socket, context).tap(&:accept)
    while (request = stream.gets("\r\n\r\n"))
      verb, path = request.split
      @requests << path
      body = @pages[path]
      stream.write("HTTP/1.1 #{body ? '200 OK' : '404 Not Found'}\r\nContent-Length: #{body.to_s.bytesize}\r\n\r\n")
      stream.write(body) if body && verb == "GET"
    end
  rescue OpenSSL::SSL::SSLError, SystemCallError
    # The client has refused the certificate, or has ended.
  ensure
    socket.close
  end
end
