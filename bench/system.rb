# frozen_string_literal: true

# Files, processes, threads, fibers and sockets. ONLY is a pattern that selects some.
require "fileutils"
require "harness"
require "socket"
require "tmpdir"

def time(name, &) = (run_benchmark(name:, &) if name.match?(ENV.fetch("ONLY", "")))

def write_lines(path, count, width)
  random = Random.new(1)
  File.write(path, Array.new(count) { "#{'x' * random.rand(width * 2)}\n" }.join)
end

def time_echo(name, size, count)
  server = TCPServer.new("127.0.0.1", 0)
  client = TCPSocket.new("127.0.0.1", server.addr[1])
  peer = server.accept
  [client, peer].each { |socket| socket.setsockopt(:TCP, :NODELAY, true) }
  echo = Thread.new { peer.write(peer.read(size)) until peer.eof? }
  message = "x" * size
  time(name) { count.times { client.write(message) && client.read(size) } }
  client.close
  echo.join
end

Dir.mktmpdir do |folder|
  Dir.chdir(folder) do
    write_lines("short", 500_000, 20)
    write_lines("long", 40_000, 500)
    write_lines("small", 20, 20)
    1000.times { |i| FileUtils.mkdir_p("tree/#{i % 10}/#{i % 70}").then { |made| File.write("#{made[0]}/#{i}.#{i.even? ? 'rb' : 'c'}", "") } }

    time("each_line, short") { File.foreach("short") { |line| line } }
    time("each_line, long") { File.foreach("long") { |line| line } }
    time("gets") { File.open("short") { |file| nil while file.gets } }
    time("read, small") { 10_000.times { File.read("small") } }
    time("read, large") { 5.times { File.read("long") } }
    time("read, 4 KiB") { 5.times { File.open("long") { |file| nil while file.read(4096) } } }
    time("puts") { File.open("out", "w") { |file| 500_000.times { file.puts "a line of ordinary length" } } }
    time("write, small") { File.open("out", "w") { |file| 1_000_000.times { file.write("word ") } } }
    block = "x" * 65_536
    time("write, large") { File.open("out", "w") { |file| 500.times { file.write(block) } } }
    time("glob") { 20.times { Dir.glob("tree/**/*.rb") } }
    time("Pathname") { 20_000.times { (Pathname("a/b") + "../c/./d").cleanpath.relative_path_from("a/e") } }
  end
end

time("spawn") { 50.times { Process.wait(spawn("true")) } }

time("Queue, stream") do
  queue = SizedQueue.new(1000)
  consumer = Thread.new { nil while queue.pop }
  300_000.times { |i| queue << i }
  queue.close
  consumer.join
end

time("Queue, ping-pong") do
  there = Queue.new
  back = Queue.new
  partner = Thread.new { back << true while there.pop }
  10_000.times { (there << true) && back.pop }
  there.close
  partner.join
end

mutex = Mutex.new
time("Mutex") { 1_000_000.times { mutex.synchronize { nil } } }
time("Fiber switch") { Fiber.new { loop { Fiber.yield } }.then { |fiber| 500_000.times { fiber.resume } } }
time("Fiber.new") { 100_000.times { Fiber.new { nil }.resume } }
time("Enumerator#next") { Enumerator.produce(0, &:succ).then { |source| 200_000.times { source.next } } }
time_echo("echo, 64 B", 64, 5000)
time_echo("echo, 256 KiB", 262_144, 100)
