# frozen_string_literal: true

require "ripper"
require_relative "../../frontend/syntax_examples"

def brief_tree(item)
  return item.inspect unless item.is_a?(Array)
  return "‹#{item[1].dump[1..-2]}›" if item[0].is_a?(Symbol) && item[0].start_with?("@")

  item[0].is_a?(Symbol) ? "#{item[0]}(#{item.drop(1).map { |each| brief_tree(each) }.join(' ')})" : "[#{item.map { |each| brief_tree(each) }.join(' ')}]"
end

def brief_tokens(source) = Ripper.lex(source).map { |_, event, text, state| "#{event[3..]}‹#{text.dump[1..-2]}›#{state}" }.join(" ")

# What CRuby gives.
TOKENS = {
  "def a(b, c: 1) = b" => <<~'TOKENS',
    kw‹def›FNAME sp‹ ›FNAME ident‹a›ENDFN lparen‹(›BEG|LABEL ident‹b›ARG comma‹,›BEG|LABEL sp‹ ›BEG|LABEL
    label‹c:›ARG|LABELED sp‹ ›ARG|LABELED int‹1›END rparen‹)›ENDFN sp‹ ›BEG op‹=›BEG sp‹ ›BEG ident‹b›END|LABEL
  TOKENS
  "def self.+ a\nend" => <<~'TOKENS',
    kw‹def›FNAME sp‹ ›FNAME kw‹self›ENDFN period‹.›DOT op‹+›ARG sp‹ ›ENDFN|LABEL ident‹a›END nl‹\n›BEG kw‹end›END
  TOKENS
  "a.b c, :d do |e| e end" => <<~'TOKENS',
    ident‹a›CMDARG period‹.›DOT ident‹b›ARG sp‹ ›ARG ident‹c›ARG comma‹,›BEG|LABEL sp‹ ›BEG|LABEL symbeg‹:›FNAME
    ident‹d›ENDFN sp‹ ›END kw‹do›BEG sp‹ ›BEG op‹|›BEG|LABEL ident‹e›ARG op‹|›BEG|LABEL sp‹ ›BEG|LABEL
    ident‹e›END|LABEL sp‹ ›END|LABEL kw‹end›END
  TOKENS
  "a # b\n  .c\n\n-1" => <<~'TOKENS',
    ident‹a›CMDARG sp‹ ›CMDARG comment‹# b\n›CMDARG sp‹  ›CMDARG period‹.›DOT ident‹c›ARG nl‹\n›BEG
    ignored_nl‹\n›BEG op‹-›BEG int‹1›END
  TOKENS
  "\"a\#{b}\#@c\" /d/i" => <<~'TOKENS',
    tstring_beg‹\"›BEG tstring_content‹a›BEG embexpr_beg‹\#{›BEG ident‹b›CMDARG embexpr_end‹}›CMDARG embvar‹#›BEG
    ivar‹@c›END tstring_end‹\"›END sp‹ ›END op‹/›BEG ident‹d›ARG op‹/›BEG ident‹i›ARG
  TOKENS
  "x = <<~A + ?b\n  c\n   \#{d}\nA" => <<~'TOKENS',
    ident‹x›CMDARG sp‹ ›CMDARG op‹=›BEG sp‹ ›BEG heredoc_beg‹<<~A›BEG sp‹ ›END op‹+›BEG sp‹ ›BEG CHAR‹?b›END
    nl‹\n›BEG ignored_sp‹  ›BEG tstring_content‹c\n›BEG ignored_sp‹  ›BEG tstring_content‹ ›BEG embexpr_beg‹\#{›BEG
    ident‹d›CMDARG embexpr_end‹}›CMDARG tstring_content‹\n›BEG heredoc_end‹A›BEG
  TOKENS
  "%w[a\n b] ; :\"c\"; {\"d\": 1r}" => <<~'TOKENS',
    qwords_beg‹%w[›BEG tstring_content‹a›BEG words_sep‹\n›BEG words_sep‹ ›BEG tstring_content‹b›BEG
    tstring_end‹]›END sp‹ ›END semicolon‹;›BEG sp‹ ›BEG symbeg‹:\"›FNAME tstring_content‹c›FNAME tstring_end‹\"›END
    semicolon‹;›BEG sp‹ ›BEG lbrace‹{›BEG|LABEL tstring_beg‹\"›BEG|LABEL tstring_content‹d›BEG|LABEL
    label_end‹\":›ARG|LABELED sp‹ ›ARG|LABELED rational‹1r›END rbrace‹}›END
  TOKENS
  "-> a { a in {b:} }" => <<~'TOKENS',
    tlambda‹->›ENDFN sp‹ ›ENDFN ident‹a›END sp‹ ›END tlambeg‹{›BEG sp‹ ›BEG ident‹a›END|LABEL sp‹ ›END|LABEL
    kw‹in›BEG sp‹ ›BEG|LABEL lbrace‹{›BEG|LABEL label‹b:›ARG|LABELED rbrace‹}›END sp‹ ›END rbrace‹}›END
  TOKENS
  "alias + -" => <<~'TOKENS',
    kw‹alias›FNAME|FITEM sp‹ ›FNAME|FITEM op‹+›ARG sp‹ ›FNAME|FITEM op‹-›ARG
  TOKENS
  "=begin\n=end\nclass A < B; end\n__END__\n" => <<~'TOKENS',
    embdoc_beg‹=begin\n›BEG embdoc_end‹=end\n›BEG kw‹class›CLASS sp‹ ›CLASS const‹A›ARG sp‹ ›ARG op‹<›BEG sp‹ ›BEG
    const‹B›CMDARG semicolon‹;›BEG sp‹ ›BEG kw‹end›END nl‹\n›BEG __end__‹__END__\n›BEG
  TOKENS
}.freeze

TREES = {
  "a.b = c[1], *d" => <<~'TREE',
    [assign(field(vcall(‹a›) ‹.› ‹b›) mrhs_add_star(mrhs_new_from_args([aref(vcall(‹c›) args_add_block([‹1›]
    false))]) vcall(‹d›)))]
  TREE
  "a, (b, *c), d.e = f g" => <<~'TREE',
    [massign([var_field(‹a›) mlhs(var_field(‹b›) rest_param(var_field(‹c›))) field(vcall(‹d›) ‹.› ‹e›)] command(‹f›
    args_add_block([vcall(‹g›)] false)))]
  TREE
  "a&.b ||= -1 ** ::C" => <<~'TREE',
    [opassign(field(vcall(‹a›) ‹&.› ‹b›) ‹||=› unary(:-@ binary(‹1› :** top_const_ref(‹C›))))]
  TREE
  "f(a, *b, c: 1, 'd': 2, e:, **g, &h)" => <<~'TREE',
    [method_add_arg(fcall(‹f›) arg_paren(args_add_block(args_add_star([vcall(‹a›)] vcall(‹b›)
    bare_assoc_hash([assoc_new(‹c:› ‹1›) assoc_new(dyna_symbol(string_content(‹d›)) ‹2›) assoc_new(‹e:› nil)
    assoc_splat(vcall(‹g›))])) vcall(‹h›))))]
  TREE
  "a b do |c, (d, e), f = 1, *g, h:; i| end.j k" => <<~'TREE',
    [method_add_arg(call(method_add_block(command(‹a› args_add_block([vcall(‹b›)] false))
    do_block(block_var(params([‹c› mlhs(‹d› ‹e›)] [[‹f› ‹1›]] rest_param(‹g›) nil [[‹h:› false]] nil nil) [‹i›])
    bodystmt([void_stmt()] nil nil nil))) ‹.› ‹j›) args_add_block([vcall(‹k›)] false))]
  TREE
  "def a.b(...) = c(1, ...)" => <<~'TREE',
    [defs(vcall(‹a›) ‹.› ‹b› paren(params(nil nil nil nil nil args_forward() nil))
    bodystmt(method_add_arg(fcall(‹c›) arg_paren([‹1› args_forward()])) nil nil nil))]
  TREE
  "def a(*, **nil, &) yield(1); super; return 1, 2 end" => <<~'TREE',
    [def(‹a› paren(params(nil nil rest_param(nil) nil nil :nil blockarg(nil)))
    bodystmt([yield(paren(args_add_block([‹1›] false))) zsuper() return(args_add_block([‹1› ‹2›] false))] nil nil
    nil))]
  TREE
  "begin;a;rescue B, C => d;rescue;else;ensure;end" => <<~'TREE',
    [begin(bodystmt([void_stmt() vcall(‹a›)] rescue(mrhs_new_from_args([var_ref(‹B›)] var_ref(‹C›)) var_field(‹d›)
    [void_stmt()] rescue(nil nil [void_stmt()] nil)) [void_stmt()] ensure([void_stmt()])))]
  TREE
  "if a then b elsif not c\nelse d ? e : f end" => <<~'TREE',
    [if(vcall(‹a›) [vcall(‹b›)] elsif(unary(:not vcall(‹c›)) [void_stmt()] else([ifop(vcall(‹d›) vcall(‹e›)
    vcall(‹f›))])))]
  TREE
  "for a, b in c..d do next while defined?(e) end" => <<~'TREE',
    [for([var_field(‹a›) var_field(‹b›)] dot2(vcall(‹c›) vcall(‹d›)) [while_mod(defined(vcall(‹e›)) next([]))])]
  TREE
  "case a when 1, *b then c else end" => <<~'TREE',
    [case(vcall(‹a›) when(args_add_star([‹1›] vcall(‹b›)) [vcall(‹c›)] else([void_stmt()])))]
  TREE
  "case a\nin [1, *] | nil => c unless d then 1\nin A(e: ^(1), **f) then end" => <<~'TREE',
    [case(vcall(‹a›) in(unless_mod(vcall(‹d›) binary(binary(aryptn(nil [‹1›] var_field(nil) nil) :| var_ref(‹nil›))
    :"=>" var_field(‹c›))) [‹1›] in(hshptn(var_ref(‹A›) [[‹e:› begin(‹1›)]] var_field(‹f›)) [void_stmt()] nil)))]
  TREE
  "a in [*, 1, *b]" => <<~'TREE',
    [case(vcall(‹a›) in(fndptn(nil var_field(nil) [‹1›] var_field(‹b›)) nil nil))]
  TREE
  "class A::B < C; class << self; undef a, :b end end" => <<~'TREE',
    [class(const_path_ref(var_ref(‹A›) ‹B›) var_ref(‹C›) bodystmt([sclass(var_ref(‹self›)
    bodystmt([undef([symbol_literal(‹a›) symbol_literal(symbol(‹b›))])] nil nil nil))] nil nil nil))]
  TREE
  "'a' \"b\#{c}\" \n%W[d\#$e]\n/f/; `g`; <<~H\n  i\nH" => <<~'TREE',
    [string_concat(string_literal(string_content(‹a›)) string_literal(string_content(‹b›
    string_embexpr([vcall(‹c›)])))) array([[‹d› string_dvar(var_ref(‹$e›))]]) regexp_literal([‹f›] ‹/›)
    xstring_literal([‹g›]) string_literal(string_content(‹i\n›))]
  TREE
  "->(a) { _b = a rescue nil }" => <<~'TREE',
    [lambda(paren(params([‹a›] nil nil nil nil nil nil)) [assign(var_field(‹_b›) rescue_mod(var_ref(‹a›)
    var_ref(‹nil›)))])]
  TREE
  "a { it }; END { b }" => <<~'TREE',
    [method_add_block(method_add_arg(fcall(‹a›) []) brace_block(nil [vcall(‹it›)])) END([vcall(‹b›)])]
  TREE
}.freeze

TOKENS.each { |source, tokens| it("lexes #{source.inspect}") { brief_tokens(source).split.should == tokens.split } }
TREES.each { |source, tree| it("parses #{source.inspect}") { brief_tree(Ripper.sexp(source)[1]).split.should == tree.split } }

it "gives tokens that make up the source" do
  SyntaxExamples::VALID.reject { |source| source.include?("__END__") || Ripper.tokenize(source).join == source }.should == []
end

it "lexes unfinished code, and says that it is wrong" do
  Ripper.tokenize("def a(b\n  'c").join.should == "def a(b\n  'c"
  Ripper.sexp("a(").should == nil
  -> { Ripper.sexp("a(", raise_errors: true) }.should_raise SyntaxError, /unexpected end-of-input/
  SyntaxExamples::INVALID.grep_v(/coding/).each { |source| Ripper.lex(source).should.is_a?(Array) }
end

it "counts lines from where it is told, and columns in bytes" do
  Ripper.lex("é + 1\nb", "-", 10).map(&:first).should == [[10, 0], [10, 2], [10, 3], [10, 4], [10, 5], [10, 6], [11, 0]]
end

it "passes on what a subclass's handlers return" do
  calculator = Class.new(Ripper) do
    def on_int(digits) = Integer(digits)
    def on_binary(left, name, right) = left.public_send(name, right)
    def on_stmts_add(_list, value) = value
  end
  calculator.parse("1 + 2 * (3 + 4)").should == 15
end

it "tells a subclass of magic comments, errors and the end marker" do
  seen = []
  parser = Class.new(Ripper) do
    define_method(:on_magic_comment) { |*pair| seen << pair }
    define_method(:on_parse_error) { |_| seen << lineno }
  end.new("# a-b: c\n1 1\n")
  parser.parse
  [seen, parser.error?, parser.end_seen?, parser.lineno].should == [[%w[a_b c], 2], true, false, nil]
  Ripper.new("__END__\n").tap(&:parse).end_seen?.should == true
end

it "runs a Filter over a source that is read with gets" do
  lines = ["a # b\n", "# c\n"]
  reader = Object.new.tap { |object| object.define_singleton_method(:gets) { lines.shift } }
  filter = Class.new(Ripper::Filter) { def on_comment(text, found) = found << [lineno, text] }
  filter.new(reader).parse([]).should == [[1, "# b\n"], [2, "# c\n"]]
end
