#pragma once

#include <cstdint>

// The classes and modules that exist before any method does. A class comes after its superclass.
// clang-format off
#define CARMINE_BUILTIN_CLASSES(X) \
  X(BasicObject, BasicObject) X(Object, BasicObject) X(Module, Object) X(Class, Module) \
  X(NilClass, Object) X(TrueClass, Object) X(FalseClass, Object) \
  X(Numeric, Object) X(Integer, Numeric) X(Float, Numeric) X(Rational, Numeric) X(Complex, Numeric) \
  X(String, Object) X(Symbol, Object) X(Encoding, Object) X(Regexp, Object) X(MatchData, Object) \
  X(Array, Object) X(Hash, Object) X(Range, Object) X(Struct, Object) X(Data, Object) X(Set, Object) \
  X(Enumerator, Object) X(Proc, Object) X(Method, Object) X(UnboundMethod, Object) X(Binding, Object) \
  X(Fiber, Object) X(Thread, Object) X(IO, Object) X(File, IO) X(Dir, Object) X(Time, Object) \
  X(Exception, Object) X(NoMemoryError, Exception) X(SecurityError, Exception) X(SystemExit, Exception) \
  X(SystemStackError, Exception) X(SignalException, Exception) X(Interrupt, SignalException) \
  X(ScriptError, Exception) X(LoadError, ScriptError) X(NotImplementedError, ScriptError) \
  X(SyntaxError, ScriptError) X(StandardError, Exception) \
  X(ArgumentError, StandardError) X(UncaughtThrowError, ArgumentError) X(EncodingError, StandardError) \
  X(FiberError, StandardError) X(IOError, StandardError) X(EOFError, IOError) \
  X(IndexError, StandardError) X(KeyError, IndexError) X(StopIteration, IndexError) \
  X(ClosedQueueError, StopIteration) X(LocalJumpError, StandardError) \
  X(NameError, StandardError) X(NoMethodError, NameError) \
  X(NoMatchingPatternError, StandardError) X(NoMatchingPatternKeyError, NoMatchingPatternError) \
  X(RangeError, StandardError) X(FloatDomainError, RangeError) X(RegexpError, StandardError) \
  X(RuntimeError, StandardError) X(FrozenError, RuntimeError) X(SystemCallError, StandardError) \
  X(ThreadError, StandardError) X(TypeError, StandardError) X(ZeroDivisionError, StandardError)

#define CARMINE_BUILTIN_MODULES(X) X(Kernel) X(Comparable) X(Enumerable) X(Warning)
// clang-format on

namespace carmine {

enum class Builtin : uint8_t {
#define X(name, ...) name,
  CARMINE_BUILTIN_CLASSES(X) CARMINE_BUILTIN_MODULES(X)
#undef X
      CompatibilityError,  // Encoding::CompatibilityError
  Fatal,
  Count,
};

}  // namespace carmine
