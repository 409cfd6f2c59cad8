#pragma once

#include "compiler/iseq.h"
#include "support/encoding.h"
#include "vm/classes/method.h"
#include "vm/context.h"

// A fiber's value stack grows upwards. Each Ruby call takes
//
//   [result slot] [locals, the arguments first] [Env] [Frame] [operands…]
//
// and the caller's last operands are the callee's first locals. A call from C++ first pushes a boundary: a Frame alone.
namespace carmine {

struct LexicalScope;
struct String;
struct TracedCode;
union Word;

// One compiled file or string.
struct Unit {
  const CompiledUnit* compiled;
  String* path;
  String* real_path;  // Null unless it is a file.
  Encoding encoding;
  bool is_prelude;
  const CompiledUnit** completed_methods = nullptr;  // By `deferred_index`, once each is first called.
};

// An ISeq in one engine and one lexical scope. It is linked when it first runs.
struct Code {
  static Code& create(Unit& unit, const ISeq& iseq, LexicalScope& scope, Code* parent);

  bool is_linked() const { return words != nullptr; }
  // A local's distance from its Env, in values.
  int32_t offset_of(uint32_t slot) const { return static_cast<int32_t>(slot) - static_cast<int32_t>(local_count); }
  Word* address_of(uint32_t instruction) const;
  // The instruction that `pc` lies in, or at the end of.
  uint32_t instruction_at(const Word* pc) const;
  int line_at(const Word* pc) const {
    return pc != nullptr ? iseq->positions[instruction_at(pc)].line : iseq->position.line;
  }

  Word* words = nullptr;
  uint32_t local_count = 0;
  uint32_t required = 0;
  uint32_t plain_yields = 0;  // Bit n: as a block, it takes n values as they lie. Zero until it is linked.
  int32_t block_offset = 0;   // Of its block parameter, if it has one.
  bool has_handlers = false;  // A `rescue` or an `ensure`.
  bool is_ruby2_keywords = false;
  bool has_warned_of_block = false;
  const ISeq* iseq = nullptr;
  Unit* unit = nullptr;
  LexicalScope* scope = nullptr;
  Module* definee = nullptr;         // Where `def` defines, inside a method that `class_eval` or its like defined.
  Code* parent = nullptr;            // Whose locals it can see.
  uint32_t* word_offsets = nullptr;  // Of each instruction, and of the end.
  Symbol* keywords = nullptr;
  TracedCode* traced = nullptr;  // While its handlers are swapped for tracing.
};

// A stack has this many values beyond its limit, so that a call need only check where it stands.
inline constexpr size_t stack_slack = 512;

// `$~` and `$_`
struct SpecialVariables {
  Value last_match;
  Value last_line;
};

// What a running body and its blocks share. The locals lie just before it, on the stack or on the heap.
struct Env {
  enum Flag : uint64_t {
    OnHeap = 1,
    OfMethod = 2,  // `method` is set, not `own_code`.
    Lambda = 4,
    Constructs = 8,  // The call's result is `self`.
    EvaluatesInstance = 0x10,
    EvaluatesModule = 0x20,
    DefinesPrivate = 0x40,
    DefinesProtected = 0x80,
    DefinesModuleFunctions = 0x100,
    PackedSeveral = 0x200,  // A prelude block was given several values, or none, for its one parameter.
    PackedNone = 0x400,
    OfEval = 0x800,
  };
  static constexpr uint64_t default_visibility = DefinesPrivate | DefinesProtected | DefinesModuleFunctions;

  bool has(uint64_t flag) const { return (flags & flag) != 0; }
  Code& code() const { return *(has(OfMethod) ? method->code : own_code); }
  Value& local(int32_t offset) { return reinterpret_cast<Value*>(this)[offset]; }
  Value* locals() { return &local(code().offset_of(0)); }

  // The nearest one, itself included, that has one of the flags, or else the outermost.
  Env& nearest(uint64_t wanted) {
    Env* env = this;
    while (!env->has(wanted) && env->parent != nullptr) env = env->parent;
    return *env;
  }
  Env& outermost() { return nearest(0); }
  // The one that holds the default visibility, and says where `def` defines.
  Env& definition_scope() { return nearest(OfMethod | OfEval | EvaluatesInstance | EvaluatesModule); }
  Method* running_method() {
    const Env& env = nearest(OfMethod);
    return env.has(OfMethod) ? env.method : nullptr;
  }

  Value self;
  union {
    Code* own_code;
    Method* method;
  };
  Value block;
  uint64_t flags;
  Env* parent;
  SpecialVariables* special_variables;
};

struct Frame {
  bool is_boundary() const { return env == nullptr; }
  Value* operands() { return reinterpret_cast<Value*>(this + 1); }

  Env* env;
  Frame* caller;
  Value* result;
  Method* native;  // The built-in method that it is calling, for backtraces.
  // These are stored only before something that can call or raise.
  Word* pc;
  Value* sp;
  Code* block_code;  // Of the block literal that it is passing.
};

inline Value frame_block(Frame& frame) {
  return Value::from_bits(reinterpret_cast<uint64_t>(&frame) << 8 | Value::frame_block_tag);
}
inline Frame& frame_of(Value block) { return *reinterpret_cast<Frame*>(block.bits() >> 8); }

// Keeps an Env on the heap alive, which a pointer into the middle of its block would not.
class CapturedEnv {
 public:
  CapturedEnv() = default;
  explicit CapturedEnv(Env& env) : env_(&env), start_(env.locals()) {}

  Env* get() const { return env_; }
  Env* operator->() const { return env_; }

 private:
  Env* env_ = nullptr;
  [[maybe_unused]] Value* start_ = nullptr;
};

// Moves `env`, and those around it, to the heap. Pointers to their places on the stack are then stale.
Env& move_to_heap(Context& cx, Env& env);

// The innermost frame from `frame` outwards that runs a program's own code, not the prelude's. It may be null.
Frame* user_frame(Frame* frame);
inline Env* user_env(Context& cx) {
  const Frame* frame = user_frame(cx.frame);
  return frame != nullptr ? frame->env : nullptr;
}

// Those of the program's code that made the current call.
SpecialVariables& special_variables(Context& cx);
// Where `def` defines.
Module& default_definee(Context& cx, Env& env);

}  // namespace carmine
