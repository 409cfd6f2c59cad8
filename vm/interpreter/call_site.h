#pragma once

#include "vm/interpreter/words.h"

namespace carmine {

// What a call does for one class of receiver.
struct CallTarget {
  enum class Kind : uint8_t {
    Ruby,
    Native,
    Reader,
    Writer,
    // The rest are only for a site that has seen one class.
    RubyWithBlockParameter,
    RubyWithSplat,
    RubyWithRest,
    RubyWithKeywords,
    Constructor,
    ConstructorWithKeywords,
    Closure,
    Primitive,
    RubyPrimitive,
    Polymorphic,
    Megamorphic,
    General,
  };

  uint64_t serial;
  Method* method;
  uint64_t data;    // Ruby: where to start. Native: the function. An accessor: the header that `number` holds for.
  uint16_t number;  // Ruby: how many locals. An accessor: the field's index.
  Kind kind;
  uint32_t shape_after;  // A writer's. It differs from the header's if the field is new to the object.
};

// The engine's one cache for the sites that see more classes than they can keep. Such a site's `data` is a serial.
// It keeps nothing alive: while a class has the target's serial, the class's own cache holds the method.
struct SharedTargets {
  struct Entry {
    uint64_t site;
    CallTarget target;
  };

  // Accessors differ by shape too.
  Entry& entry_for(uint64_t site, uint64_t serial, Value receiver) {
    const bool is_plain = receiver.is_object() && receiver.as_object().type == Type::Plain;
    const uint64_t shape = is_plain ? receiver.as_object().shape : 0;
    return entries[(site * 0x1f3 + serial * 0x9e37 + shape * 0x2f1) % std::size(entries)];
  }

  Entry entries[8192];
};

// How to fill the slots after a call's positional arguments, when its keywords are not just the callee's, in order.
struct KeywordPlan {
  static constexpr size_t most_slots = 14;
  // A source is one of these, or `FirstKeyword` plus the index of one of the call's keywords.
  enum Source : uint8_t { OmittedOptional, OmittedKeyword, FirstKeyword };

  uint8_t slot_count = 0;
  uint8_t keyword_count = 0;
  uint8_t sources[most_slots] = {};
};

// What the fast paths of a call site do not need.
struct CallInfo {
  static constexpr size_t most_targets = 8;

  bool has(CallDescription::Flag flag) const { return description->has(flag); }

  Code* block;
  const CallDescription* description;
  Symbol name;
  Symbol* keywords;
  CallTarget* targets;          // Once it has seen several classes.
  uint64_t constructed_serial;  // Of the class that `new` makes.
  const KeywordPlan* keyword_plan;
  uint32_t misses;
  bool is_in_prelude;
};

// Its handler changes with the kind of method that it finds.
struct CallSite {
  int32_t handler;
  uint16_t argument_count;
  uint16_t number;
  uint64_t serial;
  Method* method;
  uint64_t data;
  CallInfo* info;
};

struct YieldSite {
  Word head;  // How many arguments.
  uint64_t depth;
  CallInfo* info;
};

// An operator is a head of its own, followed by the call to make if it cannot be computed at once.
inline constexpr int operator_size = 1 + size_of<CallSite>;

// Whether the arguments lie on the stack as the callee gets them.
inline bool has_plain_arguments(const CallDescription& call) {
  return (call.flags & (CallDescription::Splat | CallDescription::KeywordSplat | CallDescription::BlockArgument)) == 0;
}

// For `super`, a site's `data` is the running method that it looked beyond. This `number` means the general path.
inline constexpr uint16_t no_direct_entry = UINT16_MAX;

// The handlers that the linker installs.
HANDLER void call_generally(REGISTERS);
HANDLER void call_super(REGISTERS);
HANDLER void call_operator_generally(REGISTERS);
Handler super_handler(const CallInfo& info);
Handler yield_handler(const CallDescription& call, uint32_t depth);

// Makes the site as it was before its first call.
void forget_callees(CallSite& site);

// The rest is between the fast paths and the general one.
HANDLER void yield_generally(REGISTERS);
Handler quick_handler(CallTarget::Kind kind, const CallInfo& info);

}  // namespace carmine
