# frozen_string_literal: true

module OpenSSL
  module SSL
    class SSLErrorWaitReadable < SSLError
      include IO::WaitReadable
    end

    class SSLErrorWaitWritable < SSLError
      include IO::WaitWritable
    end

    class SSLContext
      attr_accessor :cert, :key, :extra_chain_cert, :client_ca, :ca_file, :ca_path, :cert_store, :timeout, :session_id_context,
                    :verify_mode, :verify_depth, :verify_hostname, :verify_callback, :alpn_protocols, :alpn_select_cb, :npn_protocols, :npn_select_cb,
                    :client_cert_cb, :tmp_dh_callback, :session_get_cb, :session_new_cb, :session_remove_cb, :renegotiation_cb, :keylog_cb
      alias ssl_timeout timeout
      alias ssl_timeout= timeout=

      Primitive.adopt def ssl_protocol_list(names)
        names.map { |name| Primitive.to_str(name).b }.each_with_object(String.new) do |name, list|
          Primitive.raise SSLError, "protocol must be 1..255 octets long" unless name.bytesize.between?(1, 255)
          list << name.bytesize << name
        end
      end
    end

    class SSLSocket
      def initialize(io, context = nil, sync_close: nil)
        context ||= SSLContext.new
        Primitive.raise TypeError, "wrong argument type #{Primitive.type_name(io)} (expected File)" unless Primitive.is_a(io, IO)
        Primitive.ssl_attach(context, io.fileno)
        io.nonblock = true
        { :@context => context, :@io => io, :@sync_close => sync_close }.each { |name, value| Primitive.set_field(self, name, value) }
        super()
      end

      def connect = Primitive.ssl_wait_until { Primitive.ssl_connect }
      def accept = Primitive.ssl_wait_until { Primitive.ssl_accept }
      def connect_nonblock(exception: true) = Primitive.ssl_at_once(Primitive.ssl_connect, exception)
      def accept_nonblock(exception: true) = Primitive.ssl_at_once(Primitive.ssl_accept, exception)
      def sysread(size, buffer = nil) = Primitive.ssl_read_into(size, buffer, true) { |most| Primitive.ssl_wait_until { Primitive.ssl_read(most) } }

      def syswrite(text)
        text = Primitive.to_str(text).dup
        Primitive.ssl_wait_until { Primitive.ssl_write(text) }
      end

      private

      def sysread_nonblock(size, buffer = nil, exception: true)
        Primitive.ssl_read_into(size, buffer, exception) { |most| Primitive.ssl_at_once(Primitive.ssl_read(most), exception) }
      end

      def syswrite_nonblock(text, exception: true) = Primitive.ssl_at_once(Primitive.ssl_write(text), exception)

      Primitive.adopt def ssl_wait_until
        while Primitive.is_a(outcome = yield, Symbol)
          is_reading = outcome == :wait_readable
          is_ready = is_reading ? io.wait_readable(io.timeout) : io.wait_writable(io.timeout)
          Primitive.raise IO::TimeoutError, "Timed out while waiting to become #{is_reading ? 'readable' : 'writable'}!" unless is_ready
        end
        outcome
      end

      Primitive.adopt def ssl_at_once(outcome, raises)
        Primitive.raise SSLErrorWaitReadable, "read would block" if raises && outcome == :wait_readable
        Primitive.raise SSLErrorWaitWritable, "write would block" if raises && outcome == :wait_writable
        outcome
      end

      Primitive.adopt def ssl_read_into(size, buffer, raises)
        Primitive.raise ArgumentError, "negative string size (or size too big)" if (size = Primitive.to_long(size)) < 0
        Primitive.check_frozen(buffer = Primitive.to_str(buffer)) if buffer
        bytes = size == 0 ? String.new : yield(size)
        Primitive.raise EOFError, "end of file reached" if raises && bytes.nil?
        buffer && Primitive.is_a(bytes, String) ? buffer.replace(bytes.force_encoding(buffer.encoding)) : bytes
      end

      Primitive.adopt def ssl_peer_address
        io.remote_address.inspect_sockaddr
      rescue SystemCallError, NoMethodError
        "(null)"
      end

      Primitive.adopt def ssl_decide(is_valid, verification)
        if is_valid && context.verify_hostname && verification.error_depth == 0 && !Primitive.ssl_is_server
          if hostname.nil?
            Primitive.warn("verify_hostname requires hostname to be set")
          elsif !SSL.verify_certificate_identity(verification.current_cert, hostname)
            is_valid = false
            verification.error = X509::V_ERR_HOSTNAME_MISMATCH
          end
        end
        Primitive.x509_decide(is_valid, verification, context.verify_callback)
      end
    end
  end
end
