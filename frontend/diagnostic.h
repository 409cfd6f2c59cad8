#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/source.h"

// X(id, severity, message). Each `%s` takes the next argument.
// clang-format off
#define CARMINE_DIAGNOSTICS(X) \
  X(UnexpectedToken, Error, "unexpected %s, ignoring it") \
  X(ExpectedToken, Error, "unexpected %s; expected %s") \
  X(ExpectedClosing, Error, "unexpected %s; expected %s to close the %s") \
  X(UnexpectedCharacter, Error, "Invalid character 0x%s") \
  X(InvalidMultibyte, Error, "invalid multibyte char (%s)") \
  X(MixedEncodings, Error, "UTF-8 mixed within %s source") \
  X(UnknownEncoding, Error, "unknown or invalid encoding in the magic comment") \
  X(UnterminatedLiteral, Error, "unterminated %s meets end of file") \
  X(UnterminatedHeredoc, Error, "unterminated heredoc; can't find string \"%s\" anywhere before EOF") \
  X(UnterminatedHeredocName, Error, "unterminated here document identifier meets end of file") \
  X(UnterminatedComment, Error, "embedded document meets end of file") \
  X(UnknownPercentLiteral, Error, "unknown type of `%string`") \
  X(UnknownRegexpOption, Error, "unknown regexp option - %s") \
  X(InvalidEscape, Error, "invalid %s escape sequence") \
  X(InvalidNumber, Error, "%s") \
  X(InvalidVariableName, Error, "'%s' is not allowed as %s variable name") \
  X(SourceTooLong, Error, "source is too long") \
  X(NestingTooDeep, Error, "nesting too deep") \
  X(InvalidTarget, Error, "unexpected write target") \
  X(ReadOnlyTarget, Error, "Can't %s") \
  X(DynamicConstant, Error, "dynamic constant assignment") \
  X(MultipleSplats, Error, "multiple splats in multiple assignment") \
  X(SafeNavigationTarget, Error, "&. inside multiple assignment destination") \
  X(DuplicateParameter, Error, "duplicated argument name") \
  X(ParameterOrder, Error, "unexpected parameter order") \
  X(NoAnonymousParameter, Error, "unexpected `%s`; no anonymous %s parameter") \
  X(NumberedParameterReserved, Error, "%s is reserved for numbered parameters") \
  X(ImplicitParameterConflict, Error, "%s not allowed when %s") \
  X(BlockGivenTwice, Error, "both block arg and actual block given; only one block is allowed") \
  X(ArgumentAfterBlock, Error, "unexpected argument after a block argument") \
  X(BlockArgumentNotAllowed, Error, "block argument should not be given") \
  X(InvalidJump, Error, "Invalid %s") \
  X(ReturnInClassBody, Error, "Invalid return in class/module body") \
  X(DefinitionInMethod, Error, "unexpected %s definition in method body") \
  X(ConstantNameExpected, Error, "class/module name must be CONSTANT") \
  X(SingletonOfLiteral, Error, "cannot define singleton method for literals") \
  X(EndlessSetter, Error, "invalid method name; a setter method cannot be defined in an endless method definition") \
  X(ElseWithoutRescue, Error, "unexpected `else` in `begin` block; else without rescue is useless") \
  X(BeginNotAtTopLevel, Error, "BEGIN blocks allowed only at toplevel") \
  X(NonAssociative, Error, "unexpected %s; %s is a non-associative operator") \
  X(VoidValue, Error, "unexpected void value expression") \
  X(NoSuchLocal, Error, "%s: no such local variable") \
  X(DuplicatePatternName, Error, "duplicated %s name") \
  X(CaptureInAlternative, Error, "variable capture in alternative pattern") \
  X(InvalidPatternKey, Error, "key must be valid as local variables") \
  X(AmbiguousAnonymousParameter, Error, "unexpected `%s`; anonymous %s parameter is also used within block") \
  X(NestedNumberedParameter, Error, "numbered parameter is already used in %s block") \
  X(IndexTargetKeywords, Error, "unexpected keyword arg given in index assignment") \
  X(IndexTargetBlock, Error, "unexpected block arg given in index assignment") \
  X(InvalidShorthand, Error, "identifier %s is not valid to get") \
  X(InterpolatedPatternKey, Error, "symbol literal with interpolation is not allowed") \
  X(InvalidSymbol, Error, "invalid symbol in encoding %s '%s'") \
  X(InvalidRegexp, Error, "%s: /%s/") \
  X(DuplicateKey, Warning, "key %s is duplicated and overwritten on line %s") \
  X(TextInCondition, Warning, "%s literal in %s") \
  X(AssignmentInCondition, Warning, "found '= literal' in conditional, should be ==") \
  X(TopLevelReturnValue, Warning, "argument of top-level return is ignored") \
  X(EndInMethod, Warning, "END in method; use at_exit") \
  X(DotsAtLineEnd, Warning, "... at EOL, should be parenthesized?") \
  X(HugeGroupNumber, Warning, "'%s' is too big for a number variable, always nil") \
  X(StrayCarriageReturn, Warning, "encountered \\r in middle of line, treated as a mere space") \
  X(SpaceAfterQuestionMark, Warning, "invalid character syntax; use ?\\%s") \
  X(DuplicateWhen, Verbose, "'when' clause on line %s duplicates 'when' clause on line %s and is ignored") \
  X(LiteralInCondition, Verbose, "%s in %s") \
  X(UselessInVoid, Verbose, "possibly useless use of %s in void context") \
  X(Unreachable, Verbose, "statement not reached") \
  X(UnusedVariable, Verbose, "assigned but unused variable - %s") \
  X(MismatchedIndentation, Verbose, "mismatched indentations at '%s' with '%s' at %s") \
  X(KeywordAtLineEnd, Verbose, "`%s` at the end of line without an expression") \
  X(ChainedComparison, Verbose, "comparison '%s' after comparison") \
  X(FloatOutOfRange, Verbose, "Float %s out of range") \
  X(AmbiguousSign, Verbose, "ambiguous first argument; put parentheses or a space even after `%s` operator") \
  X(AmbiguousSlash, Verbose, "ambiguous `/`; wrap regexp in parentheses or add a space after `/` operator") \
  X(AmbiguousPrefix, Verbose, "ambiguous `%s` has been interpreted as an argument prefix") \
  X(AmbiguousOperator, Verbose, \
    "'%s' after local variable or literal is interpreted as binary operator even though it seems like %s") \
  X(MagicCommentAfterCode, Verbose, "'frozen_string_literal' is ignored after any tokens") \
  X(MagicCommentBesideCode, Verbose, "'shareable_constant_value' is ignored unless in comment-only line") \
  X(InvalidMagicValue, Verbose, "invalid value for %s: %s")
// clang-format on

namespace carmine {

enum class DiagnosticId : uint8_t {
#define X(id, ...) id,
  CARMINE_DIAGNOSTICS(X)
#undef X
};

// Ruby shows a Verbose warning only under -w.
enum class Severity : uint8_t { Error, Warning, Verbose };

struct Diagnostic {
  DiagnosticId id;
  Severity severity;
  SourceRange range;
  std::string message;
};

class Diagnostics {
 public:
  // Later ones are dropped.
  static constexpr size_t most_errors = 100;

  void add(DiagnosticId id, SourceRange range, std::string_view first = {}, std::string_view second = {},
           std::string_view third = {});
  // In the order of the source.
  std::span<const Diagnostic> errors() const { return errors_; }
  // In the order in which they were found.
  std::span<const Diagnostic> warnings() const { return warnings_; }

  // The text of the SyntaxError: each error under its line, with two lines of context. There must be an error.
  std::string report(const Source& source, std::string_view path) const;

 private:
  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace carmine
