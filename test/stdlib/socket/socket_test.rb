# frozen_string_literal: true

require "socket"
require_relative "../../support/fiber_scheduler"
require_relative "../../support/subprocess"

def connected
  TCPServer.open("127.0.0.1", 0) do |server|
    TCPSocket.open("127.0.0.1", server.addr[1]) { |client| yield client, server.accept }
  end
end

it "carries any bytes in any pieces over TCP" do
  random = Random.new(7)
  pieces = Array.new(40) { random.bytes(random.rand(60_000)) }
  connected do |client, peer|
    sender = Thread.new { pieces.each { |piece| client.write(piece) }.then { client.close_write } }
    peer.read.should == pieces.join
    sender.join
    peer.write("still open").then { peer.close }
    [client.recv(100), client.recv(1)].should == ["still open", nil]
  end
end

it "knows both ends' addresses" do
  connected do |client, peer|
    client.peeraddr.should == peer.addr
    peer.remote_address.inspect.should == "#<Addrinfo: 127.0.0.1:#{client.addr[1]} TCP>"
  end
end

it "does not wait in the nonblocking calls" do
  connected do |client, _peer|
    client.read_nonblock(1, exception: false).should == :wait_readable
    -> { client.recv_nonblock(1) }.should_raise IO::WaitReadable
    nil until client.write_nonblock("x" * 100_000, exception: false) == :wait_writable
  end
  TCPServer.open("127.0.0.1", 0) { |server| server.accept_nonblock(exception: false).should == :wait_readable }
end

it "names the host and port that refused" do
  idle = Addrinfo.tcp("127.0.0.1", 0).bind
  port = idle.local_address.ip_port
  -> { TCPSocket.new("127.0.0.1", port) }.should_raise Errno::ECONNREFUSED, %(Connection refused - connect(2) for "127.0.0.1" port #{port})
  -> { Socket.tcp("127.0.0.1", port) }.should_raise Errno::ECONNREFUSED
  idle.close
end

it "ends a wait when the time is up or another thread closes the socket" do
  server = TCPServer.new("127.0.0.1", 0)
  waiter = Thread.new { -> { server.accept }.should_raise IOError }
  Thread.pass until waiter.stop?
  server.close
  waiter.join
  connected do |client, _peer|
    client.timeout = 0.001
    -> { client.gets }.should_raise IO::TimeoutError
  end
end

it "keeps datagrams apart, empty ones too" do
  receiver = UDPSocket.new.tap { |socket| socket.bind("127.0.0.1", 0) }
  sender = UDPSocket.new
  ["one", "", "x" * 30_000].each { |text| sender.send(text, 0, "127.0.0.1", receiver.addr[1]) }
  receiver.recvfrom(9).should == ["one", ["AF_INET", sender.addr[1], "127.0.0.1", "127.0.0.1"]]
  receiver.recv(9).should == ""
  receiver.recvmsg[0].size.should == 30_000
end

it "passes descriptors over a UNIX socket" do
  in_folder_with do
    server = UNIXServer.new("socket")
    client = UNIXSocket.new("socket")
    peer = server.accept
    reader, writer = IO.pipe
    client.send_io(writer)
    peer.recv_io.tap { |copy| copy.should.close_on_exec? }.syswrite("a")
    client.sendmsg("m", 0, nil, Socket::AncillaryData.unix_rights(writer))
    peer.recvmsg(scm_rights: true).last.unix_rights[0].syswrite("b")
    [reader.read(2), server.path, peer.getpeereid].should == ["ab", "socket", [Process.euid, Process.egid]]
  end
end

it "sets and shows options" do
  connected do |client, _peer|
    client.setsockopt(:TCP, :NODELAY, true)
    client.setsockopt(Socket::Option.linger(true, 3))
    client.getsockopt(:TCP, :NODELAY).inspect.should == "#<Socket::Option: INET TCP NODELAY 1>"
    client.getsockopt(:SOCKET, :LINGER).linger.should == [true, 3]
    -> { client.getsockopt(:TCP, :NOTHING) }.should_raise SocketError
  end
end

it "packs, dumps and classifies addresses" do
  Socket.unpack_sockaddr_in(Socket.sockaddr_in(80, "::1")).should == [80, "::1"]
  [Addrinfo.tcp("::1", 80), Addrinfo.unix("a")].each { |info| Marshal.load(Marshal.dump(info)).inspect.should == info.inspect }
  Addrinfo.ip("::ffff:172.16.0.1").ipv6_to_ipv4.should.ipv4_private?
  -> { Addrinfo.getaddrinfo("a name", 80, nil, nil, nil, Socket::AI_NUMERICHOST) }.should_raise(Socket::ResolutionError).error_code.should == Socket::EAI_NONAME
  -> { Socket.sockaddr_un("a" * 200) }.should_raise ArgumentError
end

it "serves and connects in fibers, with names from the scheduler" do
  answer = nil
  TestScheduler.run do |scheduler|
    scheduler.define_singleton_method(:address_resolve) { |_name| ["127.0.0.1"] }
    server = TCPServer.new("127.0.0.1", 0)
    Fiber.schedule { server.accept.then { |peer| peer.puts(peer.gets.upcase) } }
    Fiber.schedule { answer = TCPSocket.new("localhost", server.addr[1]).tap { |client| client.puts("hi") }.gets }
  end
  answer.should == "HI\n"
end
