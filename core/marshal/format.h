#pragma once

#include "vm/binding.h"

// Marshal's format, version 4.8. Each value is a tag and its contents. A Symbol or an object that comes again is a
// link: its number in the order of first appearance.
namespace carmine::marshal {

inline constexpr int major_version = 4;
inline constexpr int minor_version = 8;

enum class Tag : char {
  Nil = '0',
  True = 'T',
  False = 'F',
  Fixnum = 'i',
  Bignum = 'l',
  Float = 'f',
  Symbol = ':',
  SymbolLink = ';',
  Link = '@',
  String = '"',
  Regexp = '/',
  Array = '[',
  Hash = '{',
  HashWithDefault = '}',
  Struct = 'S',
  Object = 'o',
  Data = 'd',
  Class = 'c',
  Module = 'm',
  ClassOrModule = 'M',
  UserBytes = 'u',   // By `_dump`.
  UserObject = 'U',  // By `marshal_dump`.
  // These three wrap another value.
  Extended = 'e',
  Subclass = 'C',
  WithVariables = 'I',
};

// The hidden fields of exceptions that go into a dump under their own names.
inline constexpr Symbol exception_details[] = {"cause"_sym,  "name"_sym,  "args"_sym,   "key"_sym,
                                               "status"_sym, "errno"_sym, "signo"_sym,  "result"_sym,
                                               "tag"_sym,    "value"_sym, "reason"_sym, "exit_value"_sym};

// A negative `depth_limit` is none.
String& dump(Context& cx, Value value, int64_t depth_limit);
// `source` is a String, or has `getbyte` and `read`. `visitor`, unless it is nil, is called with each value.
Value load(Context& cx, Value source, Value visitor, bool freezes);

}  // namespace carmine::marshal
