# frozen_string_literal: true

# The library's ripper/*.rb add `lex`, `sexp`, Filter and a default handler for each event.
class Ripper
  Version = "0.1.0"

  13.times { |bit| const_set(:"EXPR_#{lex_state_name(1 << bit)}", 1 << bit) }
  EXPR_VALUE = EXPR_BEG
  EXPR_BEG_ANY = EXPR_BEG | EXPR_MID | EXPR_CLASS
  EXPR_ARG_ANY = EXPR_ARG | EXPR_CMDARG
  EXPR_END_ANY = EXPR_END | EXPR_ENDARG | EXPR_ENDFN
  EXPR_NONE = 0

  events_by_arity = [
    %i[args_forward args_new excessed_comma mlhs_new mrhs_new qsymbols_new qwords_new redo regexp_new retry return0
       stmts_new string_content symbols_new void_stmt word_new words_new xstring_new yield0 zsuper],
    %i[BEGIN END arg_ambiguous arg_paren array assoc_splat assoclist_from_args bare_assoc_hash begin blockarg break
       const_ref defined dyna_symbol else ensure fcall hash kwrest_param mlhs_paren mrhs_new_from_args next nokw_param
       paren parse_error program rest_param return string_dvar string_embexpr string_literal super symbol symbol_literal
       top_const_field top_const_ref undef var_field var_ref vcall xstring_literal yield],
    %i[alias alias_error aref aref_field args_add args_add_block args_add_star assign assign_error assoc_new block_var
       brace_block case class_name_error command const_path_field const_path_ref do_block dot2 dot3 heredoc_dedent if_mod
       lambda magic_comment massign method_add_arg method_add_block mlhs_add mlhs_add_post mlhs_add_star module mrhs_add
       mrhs_add_star operator_ambiguous param_error qsymbols_add qwords_add regexp_add regexp_literal rescue_mod sclass
       stmts_add string_add string_concat symbols_add unary unless_mod until until_mod var_alias while while_mod word_add
       words_add xstring_add],
    %i[binary call class def elsif field for hshptn if ifop in opassign unless when],
    %i[aryptn bodystmt command_call fndptn rescue],
    %i[defs],
    [],
    %i[params]
  ]
  PARSER_EVENT_TABLE = events_by_arity.each_with_index.flat_map { |events, arity| events.product([arity]) }.sort.to_h

  SCANNER_EVENT_TABLE = %i[
    CHAR __end__ backref backtick comma comment const cvar embdoc embdoc_beg embdoc_end embexpr_beg embexpr_end embvar
    float gvar heredoc_beg heredoc_end ident ignored_nl imaginary int ivar kw label label_end lbrace lbracket lparen nl op
    period qsymbols_beg qwords_beg rational rbrace rbracket regexp_beg regexp_end rparen semicolon sp symbeg symbols_beg
    tlambda tlambeg tstring_beg tstring_content tstring_end words_beg words_sep
  ].to_h { |event| [event, 1] }

  def initialize(source, filename = nil, line = nil)
    if !(String === source) && source.respond_to?(:gets)
      lines = []
      while (text = source.gets)
        Primitive.raise TypeError, "gets returned #{text.class} (expected String or nil)" unless String === text
        lines << text
      end
      source = lines.join
    end
    Primitive.ripper_open(source, filename || "(ripper)", line || 1)
  end

  # There are no parser tables to trace.
  def yydebug = false
  def debug_output = @debug_output || $stdout

  def yydebug=(flag)
    Primitive.raise NotImplementedError, "Carmine's parser has no trace" if flag
  end

  def debug_output=(output)
    @debug_output = output
  end
end
