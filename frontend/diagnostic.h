#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/source.h"

// X(id, message). Each `%s` takes the next argument.
#define CARMINE_DIAGNOSTICS(X)                                                                               \
  X(UnexpectedToken, "unexpected %s, ignoring it")                                                           \
  X(ExpectedToken, "unexpected %s; expected %s")                                                             \
  X(ExpectedClosing, "unexpected %s; expected %s to close the %s")                                           \
  X(UnexpectedCharacter, "Invalid character 0x%s")                                                           \
  X(InvalidMultibyte, "invalid multibyte char (%s)")                                                         \
  X(UnterminatedLiteral, "unterminated %s meets end of file")                                                \
  X(UnterminatedHeredoc, "unterminated heredoc; can't find string \"%s\" anywhere before EOF")               \
  X(UnterminatedComment, "embedded document meets end of file")                                              \
  X(UnknownPercentLiteral, "unknown type of `%string`")                                                      \
  X(UnknownRegexpOption, "unknown regexp option - %s")                                                       \
  X(InvalidEscape, "invalid %s escape sequence")                                                             \
  X(InvalidNumber, "%s")                                                                                     \
  X(InvalidVariableName, "'%s' is not allowed as %s variable name")                                          \
  X(NestingTooDeep, "nesting too deep")                                                                      \
  X(InvalidTarget, "unexpected write target")                                                                \
  X(ReadOnlyTarget, "Can't %s")                                                                              \
  X(DynamicConstant, "dynamic constant assignment")                                                          \
  X(MultipleSplats, "multiple splats in multiple assignment")                                                \
  X(DuplicateParameter, "duplicated argument name")                                                          \
  X(ParameterOrder, "unexpected parameter order")                                                            \
  X(NoAnonymousParameter, "unexpected `%s`; no anonymous %s parameter")                                      \
  X(NumberedParameterReserved, "%s is reserved for numbered parameters")                                     \
  X(ImplicitParameterConflict, "%s not allowed when %s")                                                     \
  X(BlockGivenTwice, "both block arg and actual block given; only one block is allowed")                     \
  X(ArgumentAfterBlock, "unexpected argument after a block argument")                                        \
  X(BlockArgumentNotAllowed, "block argument should not be given")                                           \
  X(InvalidJump, "Invalid %s")                                                                               \
  X(ReturnInClassBody, "Invalid return in class/module body")                                                \
  X(DefinitionInMethod, "unexpected %s definition in method body")                                           \
  X(ConstantNameExpected, "class/module name must be CONSTANT")                                              \
  X(EndlessSetter, "invalid method name; a setter method cannot be defined in an endless method definition") \
  X(ElseWithoutRescue, "unexpected `else` in `begin` block; else without rescue is useless")                 \
  X(BeginNotAtTopLevel, "BEGIN blocks allowed only at toplevel")                                             \
  X(NonAssociative, "unexpected %s; %s is a non-associative operator")                                       \
  X(VoidValue, "unexpected void value expression")                                                           \
  X(NoSuchLocal, "%s: no such local variable")                                                               \
  X(DuplicatePatternName, "duplicated %s name")                                                              \
  X(CaptureInAlternative, "variable capture in alternative pattern")                                         \
  X(AmbiguousAnonymousParameter, "unexpected `%s`; anonymous %s parameter is also used within block")        \
  X(NestedNumberedParameter, "numbered parameter is already used in %s block")                               \
  X(IndexTargetKeywords, "unexpected keyword arg given in index assignment")                                 \
  X(IndexTargetBlock, "unexpected block arg given in index assignment")                                      \
  X(InvalidShorthand, "identifier %s is not valid to get")                                                   \
  X(InterpolatedPatternKey, "symbol literal with interpolation is not allowed")                              \
  X(InvalidSymbol, "invalid symbol in encoding %s '%s'")                                                     \
  X(InvalidRegexp, "%s: /%s/")                                                                               \
  /* Warnings, and from DuplicateWhen on, those that only -w shows. */                                       \
  X(DuplicateKey, "key %s is duplicated and overwritten on line %s")                                         \
  X(LiteralInCondition, "%s literal in %s")                                                                  \
  X(TopLevelReturnValue, "argument of top-level return is ignored")                                          \
  X(EndInMethod, "END in method; use at_exit")                                                               \
  X(DuplicateWhen, "'when' clause on line %s duplicates 'when' clause on line %s and is ignored")            \
  X(UselessInVoid, "possibly useless use of %s in void context")

namespace carmine {

enum class DiagnosticId : uint8_t {
#define X(id, message) id,
  CARMINE_DIAGNOSTICS(X)
#undef X
};

struct Diagnostic {
  bool is_verbose() const { return id >= DiagnosticId::DuplicateWhen; }

  DiagnosticId id;
  SourceRange range;
  std::string message;
};

class Diagnostics {
 public:
  void error(DiagnosticId id, SourceRange range, std::string_view first = {}, std::string_view second = {},
             std::string_view third = {});
  std::span<const Diagnostic> errors() const { return errors_; }
  void warning(DiagnosticId id, SourceRange range, std::string_view first = {}, std::string_view second = {});
  std::span<const Diagnostic> warnings() const { return warnings_; }

  // The text of the SyntaxError: each error under its line, with two lines of context.
  std::string report(const Source& source, std::string_view path) const;

 private:
  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace carmine
