# frozen_string_literal: true

# Paths come from the vocabulary, so they name files in the sweep's own folder.

list "Kernel.", "Kernel", <<~NAMES, keywords: "exception uplevel category cause", extras: '"%s %5.2f %c" ; "%-+#0*.*b" ; "%<a>s %{b}" ; "%1$s" ; "0x1f"'
  Array BigDecimal Complex Float Hash Integer Rational String binding block_given? caller caller_locations catch eval format lambda
  local_variables p print printf proc putc puts raise rand srand throw warn
NAMES
list "Process.", "Process", "clock_getres clock_gettime getpgid getpriority getrlimit getsid times", extras: ":millisecond ; :NOFILE"
list "Signal.", "Signal", "list signame"
list "ENV", "ENV", <<~NAMES
  [] []= assoc delete each_pair except fetch filter_map has_value? include? key merge! rassoc select slice store to_h values_at
NAMES

io_keywords = "chomp exception mode encoding external_encoding binmode textmode universal_newline invalid"
io_methods = <<~NAMES
  << advise binmode binmode? close close_on_exec= close_on_exec? close_read close_write closed? dup each each_byte each_char each_codepoint
  each_line eof? external_encoding fileno flush getbyte getc gets inspect internal_encoding isatty lineno lineno= nonblock? path pid pos pos=
  pread print printf putc puts pwrite read read_nonblock readbyte readchar readline readlines readpartial rewind seek set_encoding
  set_encoding_by_bom stat sync sync= sysread sysseek syswrite timeout timeout= to_io ungetbyte ungetc wait_readable write write_nonblock
NAMES
list "IO", "own_pipe ; own_pipe.tap(&:getc) ; own_pipe.tap(&:close) ; IO.allocate", io_methods, keywords: io_keywords
list "File", 'own_file ; own_file("r:utf-8:utf-16le") ; own_file("rb:utf-16le") ; own_file("a+t") ; own_file.tap(&:getc) ; own_file.freeze ; File.allocate',
     "#{io_methods} atime ctime flock lstat mtime reopen size truncate", keywords: io_keywords
list "IO.", "IO", "binread binwrite copy_stream foreach read readlines try_convert write", keywords: io_keywords, extras: "own_file ; own_pipe"
list "File.", "File", <<~NAMES, extras: '"a/b.c" ; "{a,b}*[a-" ; "**/?"'
  absolute_path absolute_path? atime basename delete directory? dirname empty? exist? expand_path extname file? fnmatch ftype identical? join
  link lstat path readable? readlink realdirpath realpath rename size size? split stat truncate utime world_readable? zero?
NAMES
list "File::Stat", 'File.stat(".") ; File::Stat.allocate', <<~NAMES
  <=> atime blksize blocks dev_major directory? executable? ftype grpowned? initialize initialize_copy inspect mode readable? size? writable_real?
NAMES
list "Dir", 'Dir.new(".") ; Dir.new(".").tap(&:close) ; Dir.allocate', "children close each each_child fileno initialize inspect path pos pos= read rewind seek"
list "Dir.", "Dir", "[] children each_child empty? entries exist? foreach glob open", keywords: "base sort flags encoding", extras: '"{a,b}*[a-" ; "**/?"'
list "Pathname", 'Pathname("a/b.c") ; Pathname("") ; Pathname("\xFF/") ; Pathname.allocate', <<~NAMES, extras: 'Pathname("a")'
  + <=> == absolute? ascend basename cleanpath descend dirname each_filename extname fnmatch? freeze hash initialize inspect join parent
  relative_path_from root? split sub sub_ext to_s
NAMES
list "IO::Buffer", 'IO::Buffer.new(16) ; IO::Buffer.new(0) ; IO::Buffer.for("abcdefgh") ; IO::Buffer.new(64).slice(8, 16) ; IO::Buffer.allocate',
     <<~NAMES, extras: ":U8 ; :f64 ; [:U8, :s64] ; IO::Buffer.new(4)"
       & <=> ^ and! clear copy each each_byte empty? free get_string get_value get_values hexdump initialize initialize_copy inspect locked not!
       or! resize set_string set_value set_values size slice to_s transfer valid? values xor! | ~
     NAMES

socket_methods = "close close_read close_write getpeereid getpeername getsockname getsockopt local_address read_nonblock recv recv_nonblock " \
                 "recvfrom recvmsg recvmsg_nonblock remote_address shutdown write write_nonblock"
list "UNIXSocket", "own_socket(UNIXSocket) ; UNIXSocket.allocate", "#{socket_methods} addr path peeraddr", keywords: "exception scm_rights"
list "Socket", "own_socket(Socket, :UNIX, :STREAM) ; Socket.allocate", socket_methods, keywords: "exception scm_rights"
list "Socket.", "Socket", "pack_sockaddr_un unpack_sockaddr_in unpack_sockaddr_un", extras: 'Socket.pack_sockaddr_un("a") ; "\2\0"'
list "Addrinfo", 'Addrinfo.unix("a") ; Addrinfo.new([2, 80, 127, 1].pack("SnCx2Cx8")) ; Addrinfo.new("\n\0") ; Addrinfo.allocate', <<~NAMES
  afamily canonname inspect inspect_sockaddr ip? ip_address ip_port ip_unpack ipv4_loopback? ipv6_loopback? ipv6_to_ipv4 marshal_dump to_sockaddr unix_path
NAMES
list "Socket::Option", 'Socket::Option.linger(true, 1) ; Socket::Option.new(:INET, :SOCKET, :LINGER, "") ; Socket::Option.allocate',
     "bool byte data family initialize inspect int level linger optname unpack", extras: ":INET ; :SOCKET ; :LINGER"
list "Etc.", "Etc", "confstr nprocessors sysconf uname"
list "ObjectSpace.", "ObjectSpace", "count_objects memsize_of reachable_objects_from internal_class_of undefine_finalizer"
list "ObjectSpace., finalizing", "ObjectSpace", "_id2ref define_finalizer", extras: "Object.new ; Object.new.object_id ; :a.object_id"
list "ARGF", 'own_file.close || ARGF.class.new(+"a", +"a") ; own_file.close || ARGF.class.new(+"a").tap(&:getc)', <<~NAMES, keywords: io_keywords
  argv binmode close closed? each_byte each_char each_line eof? external_encoding file filename getbyte getc gets lineno lineno= pos pos= read
  read_nonblock readchar readline readlines readpartial rewind seek set_encoding skip to_a
NAMES
list "Socket::AncillaryData", 'Socket::AncillaryData.int(:UNIX, :SOCKET, :RIGHTS, 1) ; Socket::AncillaryData.new(:UNIX, :SOCKET, :TIMESTAMP, "a" * 16)',
     "cmsg_is? data family initialize inspect int level timestamp type unix_rights", extras: ":UNIX ; :SOCKET ; :TIMESTAMP"
