#pragma once

#include "vm/calls/frame.h"
#include "vm/objects/hash.h"

// The rules for arguments that the general path and the quick ones share.
namespace carmine {

// Whether `ruby2_keywords` has marked it, so that it gives keywords again at the end of a splat.
inline bool holds_keywords(Value value) { return value.is<Hash>() && value.as<Hash>().has(Hash::HoldsKeywords); }

// What the `**` parameter holds when it gets nothing. An anonymous one can only be splatted, so nil serves.
inline Value empty_keyword_rest(Context& cx, const Code& code) {
  return code.iseq->local_name(code.iseq->signature.keyword_rest_slot()) == "**" ? nil : Value(Hash::create(cx));
}

}  // namespace carmine
