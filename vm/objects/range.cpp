#include "vm/objects/range.h"

#include "vm/calls/call.h"
#include "vm/errors.h"

namespace carmine {

Range& Range::create(Context& cx, Value begin, Value end, bool excludes_end) {
  auto& range = create_object<Range>(cx, cx.builtin(Builtin::Range));
  range.initialize(cx, begin, end, excludes_end);
  return range;
}

void Range::initialize(Context& cx, Value first, Value last, bool exclusive) {
  const bool plainly_comparable = (first.is_fixnum() && last.is_fixnum()) || first.is_nil() || last.is_nil();
  if (!plainly_comparable && call(cx, first, "<=>"_sym, {last}).is_nil())
    raise(cx, Builtin::ArgumentError, "bad value for range");
  begin = first;
  end = last;
  excludes_end = exclusive;
  initialized = true;
  if (klass == &cx.builtin(Builtin::Range)) freeze();
}

}  // namespace carmine
