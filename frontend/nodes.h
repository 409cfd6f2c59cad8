#pragma once

// Every kind of node, declared once: NODE(Name, FIELD(type, name)…), under the Ruby that produces it.
// A `Node*` may be null where the Ruby can leave that part out.
// clang-format off
#define CARMINE_NODES(NODE, FIELD) \
  NODE(Nil, ) NODE(True, ) NODE(False, ) NODE(Self, ) NODE(SourceFile, ) NODE(SourceEncoding, ) \
  NODE(Redo, ) NODE(Retry, ) \
  /* -0xff */ \
  NODE(Integer, FIELD(Text, digits) FIELD(int, base)) \
  /* 1.5e3 */ \
  NODE(Float, FIELD(double, value)) \
  /* 1.5r, which is 15 / 10**1 */ \
  NODE(Rational, FIELD(Node*, numerator) FIELD(int, decimals)) \
  /* 2i */ \
  NODE(Imaginary, FIELD(Node*, value)) \
  /* "text" */ \
  NODE(String, FIELD(Text, bytes) FIELD(bool, unicode)) \
  /* "a#{b}", whose parts are String and Embedded nodes */ \
  NODE(Interpolation, FIELD(NodeList, parts)) \
  NODE(Embedded, FIELD(Node*, body)) \
  /* :name and :"a#{b}", `ls` and /a/i, whose text is a String or an Interpolation */ \
  NODE(Symbol, FIELD(Node*, text)) \
  NODE(Command, FIELD(Node*, text)) \
  NODE(Regexp, FIELD(Node*, text) FIELD(Text, options)) \
  /* [a, *b] */ \
  NODE(Array, FIELD(NodeList, elements)) \
  /* {a => b, **c}, or without braces, the keywords of a call */ \
  NODE(Hash, FIELD(NodeList, elements) FIELD(bool, braces)) \
  NODE(Pair, FIELD(Node*, key) FIELD(Node*, value)) \
  /* *a, **a and &a */ \
  NODE(Splat, FIELD(Node*, value)) \
  NODE(DoubleSplat, FIELD(Node*, value)) \
  NODE(BlockPass, FIELD(Node*, value)) \
  /* a..b, and the same in a condition */ \
  NODE(Range, FIELD(Node*, left) FIELD(Node*, right) FIELD(bool, exclusive)) \
  NODE(FlipFlop, FIELD(Node*, left) FIELD(Node*, right) FIELD(bool, exclusive) FIELD(Variable*, state)) \
  /* a, @a, @@a, $a, A */ \
  NODE(Local, FIELD(Variable*, variable)) \
  NODE(InstanceVariable, FIELD(Text, name)) \
  NODE(ClassVariable, FIELD(Text, name)) \
  NODE(GlobalVariable, FIELD(Text, name)) \
  NODE(Constant, FIELD(Text, name)) \
  /* A::B, or ::B without an owner */ \
  NODE(ScopedConstant, FIELD(Node*, owner) FIELD(Text, name)) \
  /* $& and $1 */ \
  NODE(MatchReference, FIELD(Text, name)) \
  /* a = b, where the target is a variable, a constant, a Call or Targets */ \
  NODE(Assign, FIELD(Node*, target) FIELD(Node*, value)) \
  /* a += b, a ||= b */ \
  NODE(OperatorAssign, FIELD(Node*, target) FIELD(Text, name) FIELD(Node*, value)) \
  /* a, (b, c), *d */ \
  NODE(Targets, FIELD(NodeList, targets)) \
  /* a.b(c) { d }, a + b, a[b]; the block is a Block or a BlockPass */ \
  NODE(Call, FIELD(Node*, receiver) FIELD(Text, name) FIELD(NodeList, arguments) FIELD(Node*, block) \
             FIELD(CallStyle, style) FIELD(bool, safe) FIELD(uint32_t, name_offset)) \
  /* super(a), or a bare super, which passes the method's parameters on */ \
  NODE(Super, FIELD(NodeList, arguments) FIELD(Node*, block) FIELD(bool, implicit)) \
  NODE(Yield, FIELD(NodeList, arguments)) \
  /* { |a| b } and ->(a) { b } */ \
  NODE(Block, FIELD(Scope*, scope) FIELD(Node*, parameters) FIELD(Node*, body)) \
  NODE(Lambda, FIELD(Node*, block)) \
  /* (a, b = 1, *c, d, e:, **f, &g) */ \
  NODE(Parameters, FIELD(NodeList, required) FIELD(NodeList, optional) FIELD(Node*, rest) FIELD(NodeList, post) \
                   FIELD(NodeList, keywords) FIELD(Node*, keyword_rest) FIELD(Node*, block) \
                   FIELD(bool, refuses_keywords) FIELD(bool, trailing_comma)) \
  /* The value is a default, or the Targets that a parenthesised parameter is spread over. */ \
  NODE(Parameter, FIELD(Variable*, variable) FIELD(Node*, value)) \
  /* /(?<a>.)/ =~ b, which assigns a */ \
  NODE(MatchAssign, FIELD(Node*, call) FIELD(NodeList, targets)) \
  NODE(And, FIELD(Node*, left) FIELD(Node*, right)) \
  NODE(Or, FIELD(Node*, left) FIELD(Node*, right)) \
  NODE(Defined, FIELD(Node*, value)) \
  /* if, unless and ?: */ \
  NODE(If, FIELD(Node*, condition) FIELD(Node*, then_branch) FIELD(Node*, else_branch)) \
  /* while and until; `begin … end while a` runs its body first */ \
  NODE(While, FIELD(Node*, condition) FIELD(Node*, body) FIELD(bool, until) FIELD(bool, body_first)) \
  /* case a when b then c end, and case a in b if c then d end */ \
  NODE(Case, FIELD(Node*, subject) FIELD(NodeList, clauses) FIELD(Node*, else_branch)) \
  NODE(When, FIELD(NodeList, conditions) FIELD(Node*, body)) \
  NODE(CaseIn, FIELD(Node*, subject) FIELD(NodeList, clauses) FIELD(Node*, else_branch)) \
  NODE(In, FIELD(Node*, pattern) FIELD(Node*, guard) FIELD(bool, unless) FIELD(Node*, body)) \
  /* A[b, *c], A(b:, **c), a | b, a => b, ^a. A Local binds, and any other node is compared with ===. */ \
  NODE(ArrayPattern, FIELD(Node*, constant) FIELD(NodeList, elements)) \
  NODE(HashPattern, FIELD(Node*, constant) FIELD(NodeList, pairs) FIELD(Node*, rest) FIELD(bool, exact)) \
  NODE(AlternativePattern, FIELD(Node*, left) FIELD(Node*, right)) \
  NODE(CapturePattern, FIELD(Node*, pattern) FIELD(Node*, target)) \
  NODE(Pin, FIELD(Node*, value)) \
  /* begin a rescue B => c then d else e ensure f end */ \
  NODE(Begin, FIELD(Node*, body) FIELD(NodeList, rescues) FIELD(Node*, else_branch) FIELD(Node*, ensure) \
              FIELD(bool, keyword)) \
  NODE(Rescue, FIELD(NodeList, classes) FIELD(Node*, target) FIELD(Node*, body)) \
  NODE(Return, FIELD(Node*, value)) \
  NODE(Break, FIELD(Node*, value)) \
  NODE(Next, FIELD(Node*, value)) \
  NODE(Statements, FIELD(NodeList, statements)) \
  NODE(Parentheses, FIELD(Node*, body)) \
  /* def a.b(c) d end */ \
  NODE(Def, FIELD(Node*, receiver) FIELD(Text, name) FIELD(Scope*, scope) FIELD(Node*, parameters) FIELD(Node*, body)) \
  NODE(Class, FIELD(Node*, path) FIELD(Node*, superclass) FIELD(Scope*, scope) FIELD(Node*, body)) \
  NODE(Module, FIELD(Node*, path) FIELD(Scope*, scope) FIELD(Node*, body)) \
  /* class << a; end */ \
  NODE(SingletonClass, FIELD(Node*, object) FIELD(Scope*, scope) FIELD(Node*, body)) \
  /* alias a b, between Symbols or GlobalVariables */ \
  NODE(Alias, FIELD(Node*, new_name) FIELD(Node*, old_name)) \
  NODE(Undef, FIELD(NodeList, names)) \
  /* END { a } */ \
  NODE(AtExit, FIELD(Node*, block))
// clang-format on
