# frozen_string_literal: true

# Small programs at the edges of the grammar. `¦` stands between two, and `⏎` is a newline.
module SyntaxExamples
  def self.split(text) = text.split(/\n+| ¦ /).map { |example| example.tr("⏎", "\n") }.freeze

  VALID = split(<<~'EXAMPLES')
    a = b c and d ¦ a = b c or d ¦ a += b c and d ¦ a = b = c d ¦ a = b += c d ¦ ! ! a ¦ a = b c rescue d e
    a = b c, d ¦ a = b c do end, 1

    a b do end + 1 ¦ a b do end[0] ¦ a b do end.c + 1 ¦ a b do end.c[0] ¦ a b do end.c = 1 ¦ a b do end::C
    a b do end && c ¦ a b do end ? 1 : 2 ¦ a b do end in c ¦ a b do end => c ¦ a b do end.c in d ¦ p(a b do end)
    p a b do end ¦ x[a b do end] ¦ p(a b, c) ¦ x = a b do end.c ¦ x = a b do end.c d ¦ a (1) {}.b ¦ a (1) {} + 1
    a b {} ¦ a.b (1) {} ¦ a &b.c ¦ a(b⏎⏎)

    p(a => b) ¦ p((a in b)) ¦ x = a in b ¦ a in b => c ¦ not a in b ¦ !a in b ¦ def a = b in c ¦ def a = b c in d

    case a⏎in 1..⏎2⏎end ¦ case a⏎in *⏎foo⏎end ¦ a in {a: 1,} ¦ a in a: 1, ¦ a in A[a: 1] ¦ a in A(a: 1) ¦ a in nil..1
    a in +1 ¦ a in ^(a b) ¦ a in {if:} ¦ a in _b | 1 ¦ a in **nil ¦ a in ** ¦ a in {a:⏎1} ¦ a in [⏎1⏎] ¦ a in (⏎1⏎)
    a in {⏎a:⏎} ¦ a in "a" "b" ¦ a in ?a ¦ a in `a` ¦ case a when b then end ¦ case a; in b if c d then end

    (a, b) = 1 ¦ ((a, b)) = 1 ¦ (*a) = 1 ¦ (a,) = 1 ¦ for a&.b in c do end ¦ for (a, b) in c do end
    for a, in b do end ¦ for * in b do end ¦ for A in b do end ¦ (a, b⏎) = 1 ¦ a, b⏎= 1 ¦ a, b = *c, d ¦ a, b = c d, e
    a, b = c, d = 1, 2 ¦ a = b, c = 1 ¦ a, b = c = 1, 2 ¦ a, b = c, d = e, f ¦ a, b = *c, d = 1 ¦ x = (a, b = 1)
    a = *b rescue c ¦ a { it = 1; it } ¦ a { it += 1 } ¦ -> { _1 } ¦ a { it, b = 1 }

    def a; A ||= 1; end ¦ def a; A += 1; end ¦ def a; A::B ||= 1; end ¦ def a; ::A ||= 1; end ¦ def a; rescue => A; end
    def a; class << b; A = 1; end; end ¦ def a; class << b; class C; end; end; end

    def a(b = yield) end ¦ defined?(yield) ¦ defined?(x { yield }) ¦ def a; yield(1,); end ¦ def a; END { yield }; end
    class A; x { return }; end ¦ def a; class << b; return; end; end ¦ x { class << b; return; end } ¦ BEGIN { return }
    x { break } ¦ END { break } ¦ END { next } ¦ break while a ¦ while (break; a) do end ¦ a while (break; a)
    defined?(break) ¦ defined?(retry) ¦ a rescue retry ¦ begin; rescue; while a do retry end; end
    x { |a = (break; 1)| } ¦ begin; rescue; begin; rescue; else; retry; end; end

    a and return 1 ¦ a || return ¦ a ? return : 1 ¦ a ? (return) : (return) ¦ x = (a or return)
    x = begin; return; rescue; 1; end ¦ x = begin; return; rescue; return; else; 1; end
    x = begin; 1; rescue; return; else; return; end ¦ x = case a; when 1 then return; else return; end
    x = case a; in 1 then return; end ¦ x = (return; 1) ¦ x = (return rescue 1) ¦ return + 1 ¦ "#{return}"
    defined?(return) ¦ def a = return ¦ return a, b ¦ return *a ¦ return a b ¦ return a b do end ¦ x { break 1.. }
    x = if a then return end ¦ a && (return) && b ¦ x = (a && return)

    def a(⏎b⏎) end ¦ def a(b = 1, ...) end ¦ def a(if:) end ¦ def a(_, _) end ¦ def a((b)) end ¦ def a b; end
    def a *b; end ¦ def a &b; end ¦ def a b = 1; end ¦ def a() = 1 ¦ def ==(b) = 1 ¦ def a = b c ¦ p(def a = b c)
    x = def a = b c ¦ private def a = b c ¦ def a = b c do end ¦ def a = not b ¦ def a = b and c ¦ def a()⏎= 1
    def (a).b; end ¦ def @a.b; end ¦ def nil.a; end ¦ def self⏎.a; end ¦ def self.⏎a; end ¦ def a::B; end ¦ def⏎a; end
    def a (b) end ¦ def a(b) c end ¦ def a(b = b) end ¦ def a b:⏎end ¦ def a ...⏎end

    def a(...) b(...) end ¦ def a(...) b ... end ¦ def a(...) b(1, ...) end ¦ def a(...) b(*c, ...) end
    def a(...) b(...⏎) end ¦ def a(...) -> { b(...) } end ¦ b(...1) ¦ def a(*) [*] end ¦ def a(*) b[*] = 1 end
    def a(**) {**} end ¦ def a(&) b(&) end

    a { |b,| } ¦ a { |b, c,| } ¦ a { |b,; c| } ¦ a { |b⏎| } ¦ a { |⏎b| } ¦ a { |b: 1| } ¦ a { |b:| } ¦ a do rescue; end
    -> a, b {} ¦ -> (a) {} ¦ ->(;a) {} ¦ -> a = b {} ¦ -> a = b do end ¦ -> a: b {} ¦ -> a: {} ¦ -> *a {}
    -> a = -> {} {} ¦ p -> do end ¦ A::B {} ¦ x = A::B {} ¦ A {} ¦ a = 1; a {} ¦ a[1] do end ¦ super {}

    BEGIN {} ¦ BEGIN { BEGIN {} } ¦ BEGIN {} if a ¦ END {} if a ¦ alias $& $a ¦ alias $1 $a ¦ alias a⏎b
    alias :"a#{b}" c ¦ alias %s(a) b ¦ class a::B; end ¦ class A < b c; end ¦ class A end ¦ class A 1 end
    class (a)::B; end ¦ class A[1]::B; end ¦ class A; rescue; end ¦ class ::A; end ¦ module⏎A; end

    1 < 2 < 3 ¦ 1.. ? 1 : 2 ¦ 1.. == 2 ¦ 1.. && 2 ¦ 1..2 ? 1 : 2 ¦ ..1 ? 1 : 2 ¦ (1..).a ¦ 1 + ..2 ¦ 1 + ..2 + 3 ¦ -..1
    a ? b⏎: c ¦ a ?⏎b :⏎c ¦ a ? b = 1 : c = 2 ¦ a ? "b": c ¦ a ? b: c ¦ a ? not(b) : c ¦ not() ¦ not(a b) ¦ not⏎a
    not not a ¦ x = not a ¦ x = not(a) ¦ x = not (a) ¦ p not a ¦ p(not a) ¦ p not(a) ¦ not(a).b ¦ defined?(a b)
    defined?⏎a ¦ defined?(a and b) ¦ defined?(a).b ¦ defined?(⏎a⏎) ¦ defined? (a; b) ¦ -1.a b ¦ -1 ** 2 ¦ 2 ** -1
    2 ** !a ¦ 1 + a = 2 ¦ a + if b then end ¦ a::() ¦ a&.() ¦ a&.[] ¦ a.[] 1 ¦ a.[]= 1, 2 ¦ a. ⏎ b ¦ a.b= 1 ¦ a⏎#⏎.b
    a⏎&& b ¦ a⏎and b ¦ a⏎..b ¦ a⏎::B ¦ p(a⏎.b) ¦ {a: 1,⏎and: 2} ¦ a \⏎b

    if a then; end ¦ if a; then end ¦ if a⏎⏎then end ¦ while a b do end ¦ while (a do end) do end ¦ while a = b do end
    while a { b do end } do end ¦ while a ? b : c do end ¦ p(1) if a b do end ¦ case a b when 1 then end
    begin; rescue => a[1]; end ¦ begin; rescue => a&.b; end ¦ begin; rescue then end ¦ begin; end while a

    p("a": 1) ¦ {"a#{b}": 1} ¦ {A:} ¦ ["a": 1] ¦ p "a": 1 ¦ a[b: 1, &c] ¦ a => b, c ¦ ?a "b" ¦ <<A "b"⏎A ¦ "a" <<A⏎A
    "a" %(b) ¦ :a= ¦ :!@ ¦ :+@ ¦ :[] ¦ :=~ ¦ {:a=>1} ¦ {:a==>1} ¦ {:+=>1} ¦ {:<=>=>1} ¦ :+==1 ¦ %i[\xff]

    1.e1 ¦ 1._0 ¦ 1ri ¦ 0d1 ¦ 1if a ¦ 1rescue 1 ¦ $-a ¦ "#$%" ¦ "#@1" ¦ "#$-" ¦ "\u{}" ¦ "\u{ 1 2 }" ¦ "\M-\C-a"
    "\c\M-a" ¦ "\u3042\xff" ¦ "\xff\u3042" ¦ ?é ¦ ?\C-a ¦ %=a= ¦ x = %=a= ¦ /(#{a}/ ¦ /\xff/n ¦ /a**/ ¦ <<-A⏎ A
    <<""⏎⏎ ¦ <<A⏎#{⏎A⏎}⏎A ¦ <<A⏎a\⏎A⏎A ¦ =begin⏎=end ¦ __END__⏎( ¦ #⏎# coding: foo ¦ /(?<A>.)/ =~ a
    /(?<nil>.)/ =~ a; nil
  EXAMPLES

  INVALID = split(<<~'EXAMPLES')
    if a = b c then end ¦ a, b = c and d ¦ a = 1, 2 and b ¦ !a = b c ¦ not a = b c ¦ p(a = b c) ¦ p a = b c
    x and a = b c ¦ a = !b c ¦ p !a b ¦ !!a b ¦ a && !b c ¦ a = b rescue d e ¦ a, b = c rescue d e ¦ a rescue b, c = 1
    a rescue alias b c ¦ a rescue b = 1, 2 ¦ a = b c rescue alias b c

    a b in c ¦ p(1, a b) ¦ [a b] ¦ {a: b c} ¦ p(a: b c) ¦ p(*a b) ¦ a 1 {} ¦ a (1), 2 {} ¦ a 1, (2) {} ¦ a :b {}
    a &b do end ¦ a(&b) {} ¦ a(&b,) ¦ a(&b, 1) ¦ a(1,,) ¦ a(,) ¦ a 1, ¦ a(b⏎, c) ¦ [a⏎, b] ¦ {a: 1⏎, b: 2} ¦ a(b;)
    [;]

    p(a in b) ¦ [a in b] ¦ p a in b ¦ p((a => b)) ¦ x = (a => b) ¦ a in b in c ¦ a => b and c ¦ a in b && c
    p(1, a in b) ¦ {a: b in c} ¦ x[a in b] ¦ a in b ? 1 : 2 ¦ a in b.c ¦ a in 1 + 1 ¦ if a => b then end
    a ? b in c : d

    a in 1..⏎b ¦ case a⏎in 1..⏎foo⏎end ¦ case a⏎in a,⏎foo()⏎end ¦ a in b, *c, ¦ a in [*b,] ¦ a in [*a, b,]
    a in {a:, **b,} ¦ a in {**b, a:} ¦ a in [a: 1] ¦ a in [1, a: 1] ¦ a in 1, a: 1 ¦ a in (a: 1) ¦ a in (1, 2)
    a in () ¦ a in A..B ¦ a in 1..A ¦ a in -a ¦ a in ^() ¦ a in ^(1;2) ¦ a in ^A ¦ a in @a ¦ a in {A:} ¦ a in {a?:}
    a in {"a b":} ¦ a in {"a" => 1} ¦ a in b | c ¦ a in 1 | (2 => c) ¦ a in [*, *] ¦ a in [*a, 1, *b, 2] ¦ a in A ()
    a in A [1] ¦ a in 1 => A ¦ a in _1 ¦ a in b? ¦ a in 1..2..3 ¦ a in ..1.. ¦ a in {a: 1⏎, b: 1} ¦ a in [1⏎, 2]
    a in A::b ¦ a in *b => c ¦ case; in a; end ¦ case a end ¦ case a; else end

    a, (b), c = 1 ¦ (a), b = 1 ¦ (a) = 1 ¦ (a, b) ¦ (*a) ¦ a, *b, = 1 ¦ *a, = 1 ¦ *(a, b) = 1 ¦ a, b ¦ a, b += 1
    a&.b, c = 1 ¦ a, b&.c = 1 ¦ for a&.b, c in d do end ¦ for (a) in b do end ¦ for 1 in b do end ¦ a, 1 = 1
    a, b() = 1 ¦ a, b? = 1 ¦ a.b? = 1 ¦ a.+ = 1 ¦ a.() = 1 ¦ a[1] {} = 2 ¦ a[&b] = 1 ¦ a[b: 1] += 1 ¦ (a, b; c) = 1
    (c; a, b) = 1 ¦ a, b = c, d e ¦ a += 1, 2 ¦ a += *b ¦ a = b = *c ¦ if a, b = 1 then end ¦ a = 1, 2, ¦ a = **b
    a = b: 1 ¦ $1 = 1 ¦ $1 += 1 ¦ nil ||= 1 ¦ __LINE__ = 1 ¦ _1 = 1 ¦ a { _1 = 1 } ¦ a { _1; b { _1 } }
    a { b { _1 }; _1 } ¦ a { || _1 } ¦ a { it; _1 } ¦ ->() { it } ¦ def _1; end ¦ def a(_1) end ¦ a { _1, b = 1 }

    def a; A = 1; end ¦ def a; A::B = 1; end ¦ def a; A, b = 1; end ¦ def a; for A in b do end; end
    def a; x { class B; end }; end ¦ def a(b = (class C; end)) end ¦ def a(b = (A = 1)) end

    yield ¦ class A; yield; end ¦ def a; class << b; yield; end; end ¦ x { yield } ¦ def a; yield {}; end
    def a; yield do end; end ¦ def a; yield &b; end ¦ def a; yield 1 do end; end ¦ def a(...) yield(...) end
    class A; return; end ¦ class << a; return; end ¦ class A; for a in b do return end; end
    module A; END { return }; end ¦ break ¦ x { def a; break; end } ¦ for a in (break; b) do end ¦ retry
    begin; rescue; x { retry }; end ¦ begin; rescue (retry; A); end ¦ begin; rescue; else; retry; end
    def a; redo; end

    a && return 1 ¦ x = a ? (return) : (return) ¦ x = return ¦ x = (return) ¦ x = (return or a)
    x = begin; return; end ¦ x = begin; 1; ensure; return; end ¦ x = begin; return; rescue; return; end
    x = return rescue 1 ¦ p(return) ¦ return.a ¦ (return).a ¦ (return)[1] ¦ !return ¦ -(return) ¦ not return
    (return) + 1 ¦ 1 + return ¦ [return] ¦ {a: return} ¦ return if return ¦ (return)..1 ¦ 1..(return)
    defined?(x = return) ¦ def a(b = return) end ¦ class A < (return); end ¦ return return ¦ return &a ¦ return a: 1
    return 1 do end ¦ return 1 + 1 and 2 ¦ return 1 in a ¦ (return)::A ¦ x = if a then return else return end
    x = unless a then return else return end ¦ case (return); when 1; end ¦ a(&(return)) ¦ (a => b).c ¦ return a, b c

    def a(b,) end ¦ def a(b⏎, c) end ¦ def a(b = 1, c, d = 2) end ¦ def a(*b, c = 1) end ¦ def a(*b, *c) end
    def a(b:, c) end ¦ def a(&b, c) end ¦ def a(**b, c:) end ¦ def a(b:, **nil) end ¦ def a(*, ...) end
    def a(b = 1, c, ...) end ¦ def a(b:, ...) end ¦ def a(..., b) end ¦ def a(@b) end ¦ def a(B) end ¦ def a(B:) end
    def a(b?) end ¦ def a(b?:) end ¦ def a(b, (b, c)) end ¦ def a(()) end ¦ def a((b,)) end ¦ def a(b; c) end
    def a b end ¦ def a *⏎end ¦ def a=(b) = 1 ¦ def a b = 1 = 2 ¦ [def a = b c] ¦ def a = b = c d ¦ def a⏎= 1
    def a.b.c; end ¦ def (1).b; end ¦ def ("a").b; end ¦ def (a; b).c; end ¦ def ().a; end ¦ def 1.a; end ¦ def @a; end
    def if.a; end ¦ def a?.b; end ¦ def a&.b; end ¦ def a(&nil) end ¦ def a end ¦ def a("b":) end

    def a(...) b(..., 1) end ¦ def a(...) b(c: 1, ...) end ¦ def a(...) b(...) {} end ¦ def a(...) b[...] end
    def a(...) b(*) end ¦ def a(...) b(&) end ¦ b(...) ¦ b(...1 ? 2 : 3) ¦ def a(*) b = * end
    def a(*) b, c = 1, * end ¦ def a(*) x { |*| b(*) } end ¦ def a(*) case b; when * then end end ¦ x { |*| b(*) }
    x { |...| } ¦ ->(...) {} ¦ def a(&) b & end

    a { |b = 1,| } ¦ a { |*b,| } ¦ a { |,| } ¦ a { |;| } ¦ a { |b; b| } ¦ a { |b; C| } ¦ a { |b⏎, c| }
    a { |b = 1 | 2| } ¦ a { |b = 1 + 2| } ¦ a { |b = c ? 1 : 2| } ¦ a { |b = c = 1| } ¦ a { |b = 1..| } ¦ a { rescue }
    a do else end ¦ ->(a,) {} ¦ -> a; b {} ¦ ->⏎{} ¦ -> { rescue } ¦ 1 + A::B {} ¦ A::B do end ¦ @a {} ¦ 1 {}

    (BEGIN {}) ¦ if a; BEGIN {}; end ¦ BEGIN⏎{} ¦ END⏎{} ¦ BEGIN do end ¦ x = END {} ¦ END { |a| } ¦ END {}.a ¦ alias a
    alias $a b ¦ alias a $b ¦ alias $a $1 ¦ alias $a⏎$b ¦ alias "a" b ¦ alias a b and c ¦ x = alias a b ¦ undef a,
    undef $a ¦ undef a b ¦ alias @a b ¦ class a; end ¦ class A.b; end ¦ class A < B end ¦ class << a end
    module A < B; end ¦ class A(); end

    1..2..3 ¦ ..1..2 ¦ 1.. .. ¦ 1 == 2 == 3 ¦ 1 == 2 != 3 ¦ 1 <=> 2 =~ 3 ¦ 1.. * 2 ¦ 1.. .a ¦ 1..2 || 3..4 ¦ .. ¦ a ? b
    a ? b : ¦ a ? b c : d ¦ a ? b : c d ¦ a ?b :c ¦ not ¦ not(a; b) ¦ a && not b ¦ defined? a b ¦ defined?(a; b)
    defined?() ¦ defined?(;a) ¦ defined?(a, b = 1) ¦ defined? a = b c ¦ defined?(a if b) ¦ defined? ¦ defined?(a) = 1
    -a b ¦ - 1.a b ¦ 1 + a = b c ¦ a && b = 1, 2 ¦ ::a ¦ ::A b ¦ ::A() ¦ a.1 ¦ a.@b ¦ a."b" ¦ a⏎⏎.b ¦ a⏎=begin⏎=end⏎.b
    a⏎&&= b ¦ a⏎||= b ¦ a;⏎.b ¦ a \ b

    if a;; then end ¦ if a⏎; then end ¦ if a end ¦ if then end ¦ unless a; elsif b; end ¦ if a; else; else; end
    while a end ¦ while a; do end ¦ while a do b end do end ¦ while def a = b do end ¦ p if a do end then end
    case a when then end ¦ case a when 1, then end ¦ case a when b c then end ¦ case a when a: 1 then end
    case a; b; when 1; end ¦ begin rescue end ¦ begin; rescue A end ¦ begin; rescue => 1; end
    begin; rescue => a, b; end ¦ begin; rescue A,; end ¦ begin; ensure; rescue; end ¦ begin; else; end
    begin; rescue; else; rescue; end ¦ begin; rescue a b; end

    "a": 1 ¦ p("a" "b": 1) ¦ {"a":} ¦ {a?:} ¦ {a} ¦ {a => } ¦ {*a} ¦ {&a} ¦ {a: 1,,} ¦ {,} ¦ {%(a): 1} ¦ [&a]
    [a: 1, 2] ¦ p(a: 1, *b) ¦ p(**a, b) ¦ p(*a => 1) ¦ p(1 + "a": 1) ¦ x = "a": 1 ¦ p(x = "a": 1) ¦ p(a ? 1 : "a": 1)
    p(("a": 1)) ¦ p a => b, c ¦ ?a ?b ¦ "a" ?b ¦ "a" `b` ¦ :a "b" ¦ %w[a] "b" ¦ : a ¦ :1 ¦ :@1 ¦ :$ ¦ :a?= ¦ :&& ¦ :[
    := ¦ {:a!=>1} ¦ {:a?=>1} ¦ {:<=>1} ¦ {:*=>1} ¦ {:[]=>1} ¦ {:===>1} ¦ {:==>1} ¦ {:>=>1} ¦ {:!=>1} ¦ {:>>=>1} ¦ :&&&a
    :"\xff" ¦ %I[\xff]

    0x ¦ 0_8 ¦ 08 ¦ 0b2 ¦ 1_ ¦ 1__0 ¦ 1e ¦ 1e+ ¦ 1e1r ¦ 1ir ¦ 0x_1 ¦ 0_x ¦ 0o ¦ 00.1 ¦ 0x1.1 ¦ 1.0.1 ¦ .5 ¦ a .5 ¦ 1a
    @ ¦ @1 ¦ @@ ¦ $ ¦ $- ¦ $-ab ¦ $01 ¦ $0a ¦ $1a ¦ $% ¦ "#$" ¦ "\x" ¦ "\xg" ¦ "\u1" ¦ "\u{110000}" ¦ "\ud800" ¦ "\u{1"
    "\u{1234567}" ¦ "\M-" ¦ "\M" ¦ "\M-\M-a" ¦ "\C-\C-a" ¦ "\C-é" ¦ "\M-\u0041" ¦ ?\u{1 2} ¦ ? ¦ ?ab ¦ %a a ¦ %z() ¦ %q
    %é ¦ /a/z ¦ /(/ ¦ /[/ ¦ /\xff/ ¦ /\p{Foo}/ ¦ /(?<a>.)\k<b>/ ¦ /*/ ¦ /\u{}/ ¦ /\x/ ¦ <<"A⏎A ¦ <<A⏎ A ¦ <<A⏎a\⏎A
    =begin ¦ =begin⏎=ending ¦ __END__ ⏎( ¦ (⏎__END__⏎) ¦ # coding: foo ¦ # coding: utf-16le ¦ /(?<_1>.)/ =~ a
  EXAMPLES
end
