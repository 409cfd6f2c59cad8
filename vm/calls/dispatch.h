#pragma once

#include "vm/calls/frame.h"

// Calls inside the VM. A `start_` function never runs the callee's Ruby code: it leaves the fiber ready to go on, in a
// new frame, or after the call with the result in place, or at whatever catches an exception.
namespace carmine {

struct Binding;
struct Hash;

// A call whose arguments are the top of the value stack.
struct Call {
  Value* end() const { return arguments + count; }
  // Puts keywords that lie there one by one into a Hash.
  void gather_keywords(Context& cx);
  Arguments to_arguments(Context& cx) {
    if (keyword_count > 0) gather_keywords(cx);
    return {arguments, count, has_keyword_hash};
  }
  // Raises ArgumentError with `if_none` if there is no argument.
  Value take_first(Context& cx, const char* if_none);
  void insert_first(Context& cx, Value argument);

  Value self;
  Value* arguments;
  Value* result;
  uint32_t count;
  uint16_t keyword_count = 0;     // Of the last arguments.
  bool has_keyword_hash = false;  // The last argument, which is not empty and belongs to this call.
  const Symbol* keyword_names = nullptr;
  Value block = nil;
  uint64_t env_flags = 0;  // For the callee.
};

// Why `method_missing` was called. `Function` is an undefined one whose call could have reached a private method.
enum class MissingReason : uint8_t { Undefined, Function, Variable, Private, Protected, Super };

void start_call(Context& cx, Method& method, Call& call);
void start_send(Context& cx, Symbol name, Call& call);
void start_public_send(Context& cx, Symbol name, Call& call);
void start_method_missing(Context& cx, Symbol name, MissingReason reason, Call& call);
// The block keeps its own self, unless `call.env_flags` say that it evaluates in `call.self`.
void start_block(Context& cx, Value block, Call& call);
// Runs a program, a class body or an `eval`.
void start_body(Context& cx, Code& code, Env* parent, Call& call);
// `Class#new` and `Proc#call`. Call sites know them by their addresses.
void start_proc(Context& cx, Call& call);
void start_new(Context& cx, Call& call);

inline void finish_call(Context& cx, const Call& call, Value result) {
  *call.result = (call.env_flags & Env::Constructs) != 0 ? call.self : result;
  cx.frame->sp = call.result + 1;
}

// Runs such a body from C++. `keeper`, unless it is null, gets the body's variables.
Value run_body(Context& cx, Code& code, Env* parent, Value self, uint64_t env_flags, Binding* keeper = nullptr);

// Raises SystemStackError unless the stack has room up to `end`, and has the collector look that far.
void reserve_stack(Context& cx, Value* end);
[[noreturn]] void raise_method_missing(Context& cx, Value receiver, Symbol name, MissingReason reason,
                                       Arguments arguments);
[[noreturn]] void raise_local_jump(Context& cx, const char* message, Symbol reason, Value value);

// Turns the arguments into the first locals of `code`, and returns the instruction to start at.
uint32_t bind_arguments(Context& cx, Code& code, const Method* method, Call& call, bool is_strict);

}  // namespace carmine
