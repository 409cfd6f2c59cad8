# frozen_string_literal: true

transcoding = "invalid undef replace fallback xml newline universal_newline crlf_newline partial_input"

reflect "String", <<~'RUBY', keywords: "chomp offset capacity encoding #{transcoding}", extras: <<~'EXTRAS'
  "hello world" ; "" ; "héllo\nwörld\r\n" * 9 ; "a" * 100 ; ("abc" * 100)[1..] ; "a\xFFb\xE3\x81" ; "\xFF\x00a".b ; "Az9".freeze ; "-12.5e3" ; "%s %*d %c"
  "aé\n".encode("UTF-16LE") ; encoded("a\0\0\0b", "UTF-32LE") ; encoded("\x82\xA0a\x82", "Shift_JIS") ; encoded("ab", "UTF-7") ; "\"\\u{61}\\x\""
RUBY
  "l" ; /l+/ ; :replace ; :turkic ; :fold ; :nfd ; "a*" ; "U*w" ; "x9X*" ; "m0uM" ; "B99h*" ; "@5N" ; "Q>*G"
EXTRAS
reflect "Symbol", ':abc ; :"" ; :é ; "\xFF".b.to_sym ; "a".encode("UTF-16LE").to_sym'
reflect "Array", <<~'RUBY', extras: '"a*" ; "U*" ; "w*" ; "x9X*" ; "m0uM" ; "B99h*" ; "@5N" ; "Q>*G" ; "C*"'
  [3, 1, 2] ; [] ; [*1..40] ; [*1..99][5..60] ; [1, 2].freeze ; %w[a b é] ; [[1, 2], [3, [4]]] ; [1.5, nil, "a"] ; [1].tap { _1 << _1 }
  [].tap { |a| 20.times { a << liar(1) { shrink a } } } ; [].tap { |a| 20.times { a << liar(nil) { shrink a } } }
  [].tap { |a| 20.times { a << like([1, 2]) { shrink a } } } ; [].tap { |a| 20.times { a << like("a") { shrink a } } }
RUBY
reflect "Hash", <<~'RUBY'
  { a: 1, 1 => 2 } ; {} ; (1..40).to_h { [_1, _1] } ; { a: 1 }.freeze ; { "a" => 1 }.compare_by_identity ; Hash.new { |h, _| shrink h } ; {}.tap { _1[_1] = _1 }
  {}.tap { |h| armed = false; 20.times { |i| h[liar(i) { shrink h if armed }] = liar(1) { shrink h } }; armed = true }
RUBY
reflect "Set", "Set[1, 2] ; Set[] ; Set[*1..40] ; Set[Set[1], 2].freeze ; Set[1].compare_by_identity ; Set[].tap { _1 << _1 }", extras: "Set[1, 9]"
reflect "Range", '(1..5) ; (5...1) ; (1.0..2.5) ; ("a".."zz") ; (..3) ; (nil..nil) ; (2**62 - 2..2**62 + 2) ; (2**64..2**64 + 3) ; (:a..:e) ; (Time.at(0)..Time.at(3))'
reflect "Integer", "7 ; 0 ; -1 ; 255 ; 2**62 - 1 ; -2**62 ; 2**62 ; -2**63 ; 2**64 ; -10**40"
reflect "Float", "1.5 ; 0.0 ; -0.0 ; 1e308 ; 5e-324 ; -2.0**63 ; Float::NAN ; Float::INFINITY", extras: ":even ; :up"
reflect "Rational", "1/3r ; 0r ; -5r ; Rational(10**30, 7) ; Rational(1, 2**64)"
reflect "Complex", "Complex(1, 2) ; Complex(0, 0) ; Complex(1.5, Float::NAN) ; Complex(1/3r, 2**64)"
reflect "Numeric", "Class.new(Numeric).new"
reflect "nil", "nil"
reflect "true", "true ; false"
reflect "Regexp", '/(?<a>l+)|b/ ; // ; /\xFF/n ; /é\b/i ; /(a)\g<1>?/ ; Regexp.new("a".encode("UTF-16LE"))', keywords: "timeout"
reflect "MatchData", '/(?<a>l+)(?<b>x)?/.match("héllo") ; //.match("") ; /(.)(.)/.match("\xFFab".b)', keywords: "symbolize_names"
reflect "Time", 'Time.at(0) ; Time.utc(2000, 2, 29) ; Time.at(2**62, in: "+09:00") ; Time.at(-10**17) ; Time.at(1/3r).freeze', extras: '"%c %N %::z %10s" ; "+01:00" ; "UTC"'
reflect "Struct", "Struct.new(:a, :b).new(1, 2) ; Struct.new(:a, keyword_init: true).allocate ; Struct.new(:a).new.tap { _1.a = _1 }", keywords: "a b"
reflect "Data", "Data.define(:a, :b).new(1, 2) ; Data.define(:a, :b).allocate", keywords: "a b"
reflect "Enumerator", "[1, 2, 3].each ; [1].each.tap(&:next) ; Enumerator.new { _1.yield(1, 2) << 3 } ; Enumerator.produce(1) { turn 1 } ; 'ab'.each_char.with_index"
reflect "Lazy", "[1, 2, 3].lazy ; (1..).lazy.map { turn 1 } ; [[1, 2]].lazy.zip([1]).take(2)"
reflect "Chain", "[1].each + [2]"
reflect "Product", "Enumerator.product([1, 2], [3])"
reflect "ArithmeticSequence", "1.step(10, 3) ; 1.0.step(0.0, -0.3) ; (2**64..2**64 + 5) % 2"
reflect "Yielder", "Enumerator::Yielder.new { turn }"
reflect "Generator", "Enumerator::Generator.new { _1 << 1 }"
reflect "Proc", "proc { |a, b| turn a } ; ->(a, b = 1, *c, d: 1) { turn a } ; :size.to_proc ; 1.method(:+).to_proc ; proc { 1 }.curry ; proc { 1 } >> proc { 2 }"
reflect "Method", '"a".method(:center) ; [1].method(:each) ; liar(1).method(:call) ; Struct.new(:a).new.method(:a=)'
reflect "UnboundMethod", "String.instance_method(:center) ; Comparable.instance_method(:clamp) ; Array.instance_method(:each) ; Struct.new(:a).instance_method(:a)"
reflect "Random", "Random.new(1) ; Random.new(2**200).freeze"
reflect "Encoding", "Encoding::UTF_8 ; Encoding::UTF_7"
reflect "Converter", 'Encoding::Converter.new("UTF-8", "ISO-2022-JP") ; Encoding::Converter.new("UTF-16LE", "EUC-JP") ; Encoding::Converter.new("", "", crlf_newline: true)', keywords: transcoding
%w[RuntimeError NameError NoMethodError KeyError StopIteration FrozenError SystemExit SyntaxError LoadError LocalJumpError
   NoMatchingPatternKeyError Errno::ENOENT Interrupt Encoding::UndefinedConversionError Encoding::InvalidByteSequenceError].each do |name|
  reflect name, "#{name}.new", keywords: "highlight order receiver key matchee"
end
reflect "UncaughtThrowError", "try { throw :a }"
reflect "Location", "caller_locations(0).first"
reflect "Queue", "Queue.new([1, 2, 3]) ; Queue.new.close", keywords: "timeout"
reflect "SizedQueue", "SizedQueue.new(5) << 1 << 2", keywords: "timeout"
reflect "Mutex", "Mutex.new ; Mutex.new.lock"
reflect "ConditionVariable", "ConditionVariable.new"
reflect "ThreadGroup", "ThreadGroup.new"
reflect "Fiber", "Fiber.new { Fiber.yield } ; Fiber.new { Fiber.yield }.tap(&:resume) ; Fiber.new {}.tap(&:resume)", keywords: "storage blocking cause"
reflect "Thread", "Thread.new {}.join ; Thread.new { sleep 0.001 }", except: "abort_on_exception=" # It would raise between lines.
reflect "WeakMap", "ObjectSpace::WeakMap.new.tap { _1[1] = 2 }"
reflect "WeakKeyMap", "ObjectSpace::WeakKeyMap.new.tap { _1[String] = 2 }"
reflect "TracePoint", "TracePoint.new(:class) {}", keywords: "target target_line target_thread"
reflect "Module", "Module.new ; Module.new { def a = 1 }.freeze ; Module.allocate", except: "autoload", extras: ':size ; :A ; "A::B" ; :@@a ; Module.new'
reflect "Class", "Class.new { def a = 1 } ; Class.new(Array) ; Class.allocate ; Object.new.singleton_class ; Struct.new(:a) ; Data.define(:a)",
        except: "autoload", extras: ":size ; :A ; Module.new ; Class.new"

reflect_on_modules "String Symbol Array Hash Set Range Integer Rational Complex Regexp Math Struct Data Enumerator Enumerator::Lazy Proc"
reflect_on_modules "Random Exception SystemCallError SignalException Encoding::Converter Queue SizedQueue Module Class"
reflect_on_modules "Time", extras: '2000 ; 12 ; "jan" ; "2000-01-02 03:04:05 +01:00" ; :nsec ; "+01:00"'
reflect_on_modules "Marshal", extras: 'Marshal.dump([1, "a", { a: 1.5 }, 1..2]) ; "\x04\b[\x04\xFF\xFF\xFF\x7F"'
list "Encoding.", "Encoding", "aliases compatible? find list name_list"
list "Fiber.", "Fiber", "[] []= blocking blocking? current new", keywords: "storage blocking"
list "Thread.", "Thread", "each_caller_location handle_interrupt pending_interrupt? pass"
list "Ractor.", "Ractor", "shareable? shareable_proc shareable_lambda [] []= store_if_absent"
list "GC.", "GC", "count latest_gc_info stat stat_heap"
list "Binding", "binding ; proc { |a| binding }.call", <<~NAMES
  clone dup eval implicit_parameter_defined? implicit_parameter_get local_variable_defined? local_variable_get local_variable_set
  local_variables receiver source_location
NAMES
list "Object", 'Object.new ; 1 ; :a ; nil ; 2.5 ; "a" ; [1] ; Class.new ; proc {} ; (1..2) ; Time.at(0) ; Object.new.freeze', <<~NAMES, extras: ":@a ; :size"
  ! != !~ <=> == === __id__ __send__ class clone define_singleton_method dup enum_for eql? equal? extend freeze frozen? hash initialize_clone
  initialize_copy initialize_dup inspect instance_exec instance_of? instance_variable_defined? instance_variable_get instance_variable_set
  instance_variables is_a? method method_missing methods private_methods public_method public_send remove_instance_variable respond_to?
  singleton_class singleton_method singleton_methods tap then to_s
NAMES
list "Ractor::Port", "Ractor::Port.new << 1 ; Ractor::Port.new.tap(&:close)", "<< close closed? inspect receive"
reflect "Enumerable", "Class.new { include Enumerable; def each = [yield, yield(1), yield(2, 3), yield([4])] }.new"
list "Module, privately", "Module.new { def a = 1 } ; Class.new { const_set(:A, 1) } ; Module.new.freeze", <<~NAMES, extras: ":A ; Module.new ; Class.new"
  append_features extend_object initialize_clone module_function prepend_features private protected public refine remove_const ruby2_keywords using
NAMES
list "Refinement", "Module.new { refine(Class.new) { def a = 1 } }.refinements[0] ; Refinement.new", <<~NAMES, extras: "Module.new { def a = 1 } ; Comparable"
  alias_method ancestors clone define_method dup import_methods inspect instance_method instance_methods remove_method target undef_method
NAMES
list "Object, evaluating", 'Object.new ; 1 ; "a" ; Class.new', "instance_eval loop protected_methods public_methods"
list "Warning.", "Warning", "[] []= categories warn", keywords: "category", extras: ":deprecated ; :performance"
reflect "Comparable", "Class.new { include Comparable; def <=>(other) = other }.new"
