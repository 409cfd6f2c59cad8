#pragma once

#include "vm/calls/frame.h"

// Linked code, and how its handlers pass control.
//
// - An instruction is a head, which names its handler, and then words of operands and caches.
// - A handler gets the registers as arguments and ends by calling the next, which takes no machine stack.
// - Before anything that can call or raise, it saves a `pc` that lies after its head and no further than its end, and
//   an `sp` above every value that it still needs. Afterwards `env` may have moved, and is read from the frame again.
// - A fused handler stands in the head of the first instruction of a sequence and does the work of them all. The others
//   stay as they are, so a jump may land among them, and a fused handler that cannot cope just does the first.
namespace carmine {

union Word {
  struct {
    int32_t handler;  // Its distance from `leave_interpreter`.
    int32_t operand;
  } head;
  uint64_t bits;
};

#define REGISTERS                                                                                                 \
  [[maybe_unused]] Word *pc, [[maybe_unused]] Value *sp, [[maybe_unused]] Env *env, [[maybe_unused]] Context &cx, \
      [[maybe_unused]] Frame *frame

#define HANDLER __attribute__((preserve_none))
#define TAIL_CALL __attribute__((musttail))

HANDLER void leave_interpreter(REGISTERS);
using Handler = decltype(&leave_interpreter);

inline Handler handler_at(const Word* pc) {
  return reinterpret_cast<Handler>(reinterpret_cast<intptr_t>(&leave_interpreter) + pc->head.handler);
}

inline void set_handler(Word* pc, Handler handler) {
  pc->head.handler =
      static_cast<int32_t>(reinterpret_cast<intptr_t>(handler) - reinterpret_cast<intptr_t>(&leave_interpreter));
}

// Runs the instruction at `pc`.
[[gnu::always_inline]] HANDLER inline void next(REGISTERS) { TAIL_CALL return handler_at(pc)(pc, sp, env, cx, frame); }

// Goes on wherever a `start_` function, or unwinding, has left the fiber.
[[gnu::always_inline]] HANDLER inline void resume(REGISTERS) {
  frame = cx.frame;
  TAIL_CALL return next(frame->pc, frame->sp, frame->env, cx, frame);
}

// Attends to interrupts, then runs the instruction at `pc`.
HANDLER void poll_and_continue(REGISTERS);

inline bool needs_polling(const Context& cx, const Value* sp) {
  return sp > cx.stack_limit.load(std::memory_order_relaxed);
}

// `pc` is a jump instruction, which is taken.
[[gnu::always_inline]] HANDLER inline void take_jump(REGISTERS) {
  pc += pc->head.operand;
  if (needs_polling(cx, sp)) [[unlikely]]
    TAIL_CALL return poll_and_continue(pc, sp, env, cx, frame);
  TAIL_CALL return next(pc, sp, env, cx, frame);
}

inline void save(Frame* frame, Word* pc, Value* sp) {
  frame->pc = pc;
  frame->sp = sp;
}

// It may write one value too many, where the Env goes next.
inline void fill_with_nil(Value* first, const Value* last) {
  for (; first < last; first += 2) first[0] = first[1] = nil;
}

// Pushes the frame of an Env that has just been written.
inline Frame* enter_frame(Context& cx, Env* env, Frame* caller, Value* result) {
  auto* frame = reinterpret_cast<Frame*>(env + 1);
  frame->env = env;
  frame->caller = caller;
  frame->result = result;
  frame->native = nullptr;
  std::atomic_signal_fence(std::memory_order_release);
  return cx.frame = frame;
}

template <typename Layout>
Layout& operands(Word* pc) {
  return *reinterpret_cast<Layout*>(pc);
}

template <typename Layout>
inline constexpr int size_of = sizeof(Layout) / sizeof(Word);

// The layouts of instructions longer than their head. A comment says what the head's own operand is.

template <typename T>
struct With {
  Word head;
  T operand;
};

struct OuterLocal {
  Word head;  // The offset.
  uint64_t depth;
};

inline Env* env_at_depth(Env* env, uint64_t depth) {
  for (; depth > 0; --depth) env = env->parent;
  return env;
}

inline constexpr uint64_t no_header = UINT64_MAX;

struct FieldRead {
  Word head;  // The index, in an object with this header.
  uint64_t header;
  Symbol name;
  uint64_t header_without;  // Of an object that lacks it.
};

struct FieldWrite {
  Word head;  // Likewise.
  uint64_t header;
  Symbol name;
  uint64_t header_after;
};

struct ConstantRead {
  Word head;  // Which of the engine's versions to compare.
  uint64_t version;
  Value value;
  Symbol name;
  Value owner;  // Of a scoped one.
};

struct Hash;

// From literals to distances.
struct SwitchTable {
  IdentityMap<int64_t> immediates;
  Hash* strings = nullptr;
};

}  // namespace carmine
