#pragma once

// Every kind of node, declared once: NODE(Name, FIELD(type, name)…), under the Ruby that produces it.
//
// A `Node*` may be null where the Ruby can leave that part out. A body is Statements, or a Begin if it has clauses.
// A node that the source only implies, such as the value in `{a:}`, has the range of the text that implies it.
// clang-format off
#define CARMINE_NODES(NODE, FIELD) \
  /* nil, true, false, self, __FILE__, __ENCODING__, __LINE__ */ \
  NODE(Nil, ) NODE(True, ) NODE(False, ) NODE(Self, ) NODE(SourceFile, ) NODE(SourceEncoding, ) NODE(SourceLine, ) \
  /* -0xff, whose digits are "-ff" */ \
  NODE(Integer, FIELD(Text, digits) FIELD(int, base)) \
  /* 1.5e3 */ \
  NODE(Float, FIELD(double, value)) \
  /* 1.5r, which is 15 / 10**1 */ \
  NODE(Rational, FIELD(Node*, numerator) FIELD(int, decimals)) \
  /* 2i */ \
  NODE(Imaginary, FIELD(Node*, value)) \
  /* "a", ?a, "a" "b" or a heredoc, with its escapes resolved. A `\u` makes it UTF-8, whatever the source is. */ \
  NODE(String, FIELD(Text, bytes) FIELD(bool, unicode)) \
  /* "a#{b}", whose parts are String and Embedded nodes */ \
  NODE(Interpolation, FIELD(NodeList, parts)) \
  NODE(Embedded, FIELD(Node*, body)) \
  /* :name and :"a#{b}", `ls` and /a/i, whose text is a String or an Interpolation */ \
  NODE(Symbol, FIELD(Node*, text)) \
  NODE(Command, FIELD(Node*, text)) \
  NODE(Regexp, FIELD(Node*, text) FIELD(Text, options)) \
  /* [a, *b] and %w[a b], or without brackets, the values in `a = b, c` */ \
  NODE(Array, FIELD(NodeList, elements) FIELD(bool, brackets)) \
  /* {a => b, **c}, or without braces, the keywords of a call */ \
  NODE(Hash, FIELD(NodeList, elements) FIELD(bool, braces)) \
  NODE(Pair, FIELD(Node*, key) FIELD(Node*, value)) \
  /* *a, **a and &a. In a call, `...` implies all three. */ \
  NODE(Splat, FIELD(Node*, value)) \
  NODE(DoubleSplat, FIELD(Node*, value)) \
  NODE(BlockPass, FIELD(Node*, value)) \
  /* a..b, and the same in a condition */ \
  NODE(Range, FIELD(Node*, left) FIELD(Node*, right) FIELD(bool, exclusive)) \
  NODE(FlipFlop, FIELD(Node*, left) FIELD(Node*, right) FIELD(bool, exclusive) FIELD(Variable*, state)) \
  /* /a/ in a condition, which is matched against $_ */ \
  NODE(LastLineMatch, FIELD(Node*, regexp)) \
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
  NODE(Assign, FIELD(Node*, target) FIELD(Node*, value) FIELD(Sharing, sharing)) \
  /* a += b and a ||= b, whose names are "+" and "||" */ \
  NODE(OperatorAssign, FIELD(Node*, target) FIELD(Text, name) FIELD(Node*, value) FIELD(Sharing, sharing)) \
  /* a, (b, c), *d */ \
  NODE(Targets, FIELD(NodeList, targets)) \
  /* a.b(c) { d }, a&.b, a + b, -a, not a, a[b]; the block is a Block or a BlockPass */ \
  NODE(Call, FIELD(Node*, receiver) FIELD(Text, name) FIELD(NodeList, arguments) FIELD(Node*, block) \
             FIELD(CallStyle, style) FIELD(bool, safe) FIELD(uint32_t, name_offset)) \
  /* super(a), or a Bare super, which passes the method's parameters on */ \
  NODE(Super, FIELD(NodeList, arguments) FIELD(Node*, block) FIELD(CallStyle, style)) \
  /* yield a */ \
  NODE(Yield, FIELD(NodeList, arguments) FIELD(CallStyle, style)) \
  /* { |a| b } and ->(a) { b } */ \
  NODE(Block, FIELD(Scope*, scope) FIELD(Node*, parameters) FIELD(Node*, body)) \
  NODE(Lambda, FIELD(Node*, block)) \
  /* (a, b = 1, *c, d, e:, **f, &g; h), each a Parameter. `it` and `_1` make implicit ones. */ \
  NODE(Parameters, FIELD(NodeList, required) FIELD(NodeList, optional) FIELD(Node*, rest) FIELD(NodeList, post) \
                   FIELD(NodeList, keywords) FIELD(Node*, keyword_rest) FIELD(Node*, block) FIELD(NodeList, locals) \
                   FIELD(bool, refuses_keywords) FIELD(bool, trailing_comma) FIELD(bool, implicit)) \
  /* The value is a default, or the Targets that a parenthesised parameter is spread over. */ \
  NODE(Parameter, FIELD(Variable*, variable) FIELD(Node*, value)) \
  /* /(?<a>.)/ =~ b, which assigns a */ \
  NODE(MatchAssign, FIELD(Node*, call) FIELD(NodeList, targets)) \
  /* a && b, a and b, a || b, a or b */ \
  NODE(And, FIELD(Node*, left) FIELD(Node*, right)) \
  NODE(Or, FIELD(Node*, left) FIELD(Node*, right)) \
  /* defined?(a) */ \
  NODE(Defined, FIELD(Node*, value)) \
  /* if, unless and ?:. An `elsif` is an If in the else branch. */ \
  NODE(If, FIELD(Node*, condition) FIELD(Node*, body) FIELD(Node*, else_branch) FIELD(bool, unless) FIELD(Form, form)) \
  /* while a do b end, b until a */ \
  NODE(While, FIELD(Node*, condition) FIELD(Node*, body) FIELD(bool, until) FIELD(Form, form)) \
  /* for a in b do c end */ \
  NODE(For, FIELD(Node*, target) FIELD(Node*, collection) FIELD(Scope*, scope) FIELD(Node*, body)) \
  /* case a when b then c end, and case a in b if c then d end */ \
  NODE(Case, FIELD(Node*, subject) FIELD(NodeList, clauses) FIELD(Node*, else_branch)) \
  NODE(When, FIELD(NodeList, conditions) FIELD(Node*, body)) \
  NODE(CaseIn, FIELD(Node*, subject) FIELD(NodeList, clauses) FIELD(Node*, else_branch)) \
  NODE(In, FIELD(Node*, pattern) FIELD(Node*, guard) FIELD(bool, unless) FIELD(Node*, body)) \
  /* a in b, and a => b, which raises */ \
  NODE(Match, FIELD(Node*, subject) FIELD(Node*, pattern) FIELD(bool, raises)) \
  /* A[b, *c], A(b:, **c), a | b, a => b, ^a. A Local binds, and any other node is compared with ===. */ \
  NODE(ArrayPattern, FIELD(Node*, constant) FIELD(NodeList, elements)) \
  NODE(HashPattern, FIELD(Node*, constant) FIELD(NodeList, pairs) FIELD(Node*, rest) FIELD(bool, exact)) \
  NODE(AlternativePattern, FIELD(NodeList, alternatives)) \
  NODE(CapturePattern, FIELD(Node*, pattern) FIELD(Node*, target)) \
  NODE(Pin, FIELD(Node*, value)) \
  /* begin a rescue B => c then d else e ensure f end, or without the keyword, a body with such clauses */ \
  NODE(Begin, FIELD(Node*, body) FIELD(NodeList, rescues) FIELD(Node*, else_branch) FIELD(Node*, ensure) \
              FIELD(bool, keyword)) \
  NODE(Rescue, FIELD(NodeList, classes) FIELD(Node*, target) FIELD(Node*, body)) \
  /* a rescue b */ \
  NODE(RescueModifier, FIELD(Node*, body) FIELD(Node*, handler)) \
  /* return a, break a, next a, redo, retry */ \
  NODE(Return, FIELD(NodeList, arguments)) \
  NODE(Break, FIELD(NodeList, arguments)) \
  NODE(Next, FIELD(NodeList, arguments)) \
  NODE(Redo, ) NODE(Retry, ) \
  /* a; b. There are none only after `else` or `ensure`: any other empty body is null. */ \
  NODE(Statements, FIELD(NodeList, statements)) \
  /* (a) */ \
  NODE(Parentheses, FIELD(Node*, body)) \
  /* def a.b(c) d end, def b = d. One that stands alone can be parsed again from its range, with nothing else. */ \
  NODE(Def, FIELD(Node*, receiver) FIELD(Text, name) FIELD(Scope*, scope) FIELD(Node*, parameters) FIELD(Node*, body) \
            FIELD(uint32_t, name_offset) FIELD(bool, endless) FIELD(bool, stands_alone)) \
  /* class A < B; end, module A; end, class << a; end */ \
  NODE(Class, FIELD(Node*, path) FIELD(Node*, superclass) FIELD(Scope*, scope) FIELD(Node*, body)) \
  NODE(Module, FIELD(Node*, path) FIELD(Scope*, scope) FIELD(Node*, body)) \
  NODE(SingletonClass, FIELD(Node*, object) FIELD(Scope*, scope) FIELD(Node*, body)) \
  /* alias a b, between Symbols or GlobalVariables, and undef a, b */ \
  NODE(Alias, FIELD(Node*, new_name) FIELD(Node*, old_name)) \
  NODE(Undef, FIELD(NodeList, names)) \
  /* BEGIN { a }, END { a } */ \
  NODE(AtStart, FIELD(Node*, body)) \
  NODE(AtExit, FIELD(Node*, block)) \
  /* Stands for what a syntax error left out. */ \
  NODE(Missing, )
// clang-format on
