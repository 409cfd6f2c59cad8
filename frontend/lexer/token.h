#pragma once

#include <cstdint>
#include <string_view>

#include "frontend/source.h"

// X(kind, spelling, state after it, kind when it follows an expression)
// clang-format off
#define CARMINE_KEYWORDS(X) \
  X(SourceEncoding, "__ENCODING__", End, SourceEncoding) X(SourceLine, "__LINE__", End, SourceLine) \
  X(SourceFile, "__FILE__", End, SourceFile) X(UpperBegin, "BEGIN", End, UpperBegin) X(UpperEnd, "END", End, UpperEnd) \
  X(Alias, "alias", ItemName, Alias) X(And, "and", Beginning, And) X(Begin, "begin", Beginning, Begin) \
  X(Break, "break", Middle, Break) X(Case, "case", Beginning, Case) X(Class, "class", Class, Class) \
  X(Def, "def", MethodName, Def) X(Defined, "defined?", Argument, Defined) X(Do, "do", Beginning, Do) \
  X(Else, "else", Beginning, Else) X(Elsif, "elsif", Beginning, Elsif) X(End, "end", End, End) \
  X(Ensure, "ensure", Beginning, Ensure) X(False, "false", End, False) X(For, "for", Beginning, For) \
  X(If, "if", Beginning, IfModifier) X(In, "in", Beginning, In) X(Module, "module", Beginning, Module) \
  X(Next, "next", Middle, Next) X(Nil, "nil", End, Nil) X(Not, "not", Argument, Not) X(Or, "or", Beginning, Or) \
  X(Redo, "redo", End, Redo) X(Rescue, "rescue", Middle, RescueModifier) X(Retry, "retry", End, Retry) \
  X(Return, "return", Middle, Return) X(Self, "self", End, Self) X(Super, "super", Argument, Super) \
  X(Then, "then", Beginning, Then) X(True, "true", End, True) X(Undef, "undef", ItemName, Undef) \
  X(Unless, "unless", Beginning, UnlessModifier) X(Until, "until", Beginning, UntilModifier) \
  X(When, "when", Beginning, When) X(While, "while", Beginning, WhileModifier) X(Yield, "yield", Argument, Yield)
// clang-format on

// X(kind, how a message describes it)
// clang-format off
#define CARMINE_TOKENS(X) \
  /* The first seven never reach the parser. */ \
  X(Space, "space") X(Comment, "comment") X(IgnoredNewline, "newline") X(DocumentBegin, "'=begin'") \
  X(DocumentLine, "embedded document") X(DocumentEnd, "'=end'") X(EndMarker, "'__END__'") X(Invalid, "character") \
  X(EndOfInput, "end-of-input") X(Newline, "newline") X(Semicolon, "';'") X(Comma, "','") \
  X(Identifier, "local variable or method") X(MethodName, "method name") X(Constant, "constant") \
  X(InstanceVariable, "instance variable") X(ClassVariable, "class variable") X(GlobalVariable, "global variable") \
  X(BackReference, "back reference") X(NumberedReference, "numbered reference") X(Label, "label") \
  X(Integer, "integer") X(Float, "float") X(Character, "character literal") X(Symbol, "symbol literal") \
  X(StringBegin, "string literal") X(CommandBegin, "'`'") X(SymbolBegin, "symbol literal") \
  X(RegexpBegin, "regular expression") X(WordsBegin, "word list") X(SymbolsBegin, "symbol list") \
  X(StringContent, "string content") X(WordSeparator, "string separator") X(InterpolationBegin, "'#{'") \
  X(InterpolationEnd, "'}'") X(InterpolatedVariable, "'#'") X(StringEnd, "string ending") X(LabelEnd, "label terminator") \
  X(IfModifier, "`if`") X(UnlessModifier, "`unless`") X(WhileModifier, "`while`") X(UntilModifier, "`until`") \
  X(RescueModifier, "`rescue` modifier") X(LeftParenthesis, "'('") X(RightParenthesis, "')'") X(ArrayBracket, "'['") \
  X(IndexBracket, "'['") X(RightBracket, "']'") X(LeftBrace, "'{'") X(RightBrace, "'}'") X(Dot, "'.'") \
  X(SafeDot, "'&.'") X(Scope, "'::'") X(TopScope, "'::'") X(Question, "'?'") X(Colon, "':'") X(Assign, "'='") \
  X(OperatorAssign, "operator assignment") X(HashRocket, "'=>'") X(Arrow, "'->'") X(Range, "range operator") \
  X(BeginlessRange, "range operator") X(LogicalOr, "'||'") X(LogicalAnd, "'&&'") X(Equality, "equality operator") \
  X(Comparison, "comparison operator") X(Pipe, "'|'") X(Caret, "'^'") X(Ampersand, "'&'") X(Shift, "shift operator") \
  X(Additive, "additive operator") X(Multiplicative, "multiplicative operator") X(Power, "'**'") X(Bang, "'!'") \
  X(Tilde, "'~'") X(UnaryPlus, "'+'") X(UnaryMinus, "'-'") X(NegativeSign, "'-'") X(Splat, "*") X(DoubleSplat, "**") \
  X(BlockAmpersand, "'&'")
// clang-format on

namespace carmine {

enum class TokenKind : uint8_t {
#define X(kind, ...) kind,
  CARMINE_TOKENS(X) CARMINE_KEYWORDS(X)
#undef X
};

std::string_view name_of(TokenKind kind);
std::string_view describe(TokenKind kind);

// What may come next. The bits are those that Ripper reports as EXPR_*.
struct LexerState {
  enum : uint16_t {
    Beginning = 1,
    End = 2,
    EndOfArgument = 4,
    EndOfName = 8,
    Argument = 16,
    CommandArgument = 32,
    Middle = 64,
    MethodName = 128,
    Dot = 256,
    Class = 512,
    Label = 1024,
    Labeled = 2048,
    MethodItem = 4096,

    ItemName = MethodName | MethodItem,
    ValueOrLabel = Beginning | Label,
    AfterLabel = Argument | Labeled,
    AnyBeginning = Beginning | Middle | Class,
    AnyArgument = Argument | CommandArgument,
    AnyEnd = End | EndOfArgument | EndOfName,
  };
};

struct Token {
  enum Flag : uint8_t {
    SpaceBefore = 1,
    UnicodeEscape = 2,  // Content whose encoding is UTF-8, whatever the source's.
    LineStart = 4,      // Content that starts a line of a `<<~` heredoc.
    Rational = 8,
    Imaginary = 16,
    Heredoc = 32,          // The opening or closing of one.
    OfLambda = 64,         // The brace that opens its body.
    StartsArgument = 128,  // The parenthesis in `a (b)`.
  };

  TokenKind kind = TokenKind::EndOfInput;
  uint8_t flags = 0;
  uint8_t base = 10;
  uint16_t state = 0;  // The LexerState after it.
  SourceRange range;
  // The name without punctuation, the digits without underscores, or the content without escapes.
  std::string_view value;

  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool is_trivia() const { return kind <= TokenKind::EndMarker; }
  bool is_keyword() const { return kind >= TokenKind::SourceEncoding; }
  bool is_modifier() const { return kind >= TokenKind::IfModifier && kind <= TokenKind::RescueModifier; }
  bool is_operator() const { return kind >= TokenKind::Scope && kind <= TokenKind::BlockAmpersand; }
};

}  // namespace carmine
