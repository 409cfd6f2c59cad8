#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/instructions.h"
#include "frontend/source.h"
#include "support/encoding.h"

// Compiled code is one block of plain bytes, whose parts refer to each other by distance. It can be stored, mapped
// or embedded in a program, and used where it lies.
namespace carmine {

template <typename T>
class Slice {
 public:
  Slice() = default;
  Slice(const Slice&) = delete;  // A copy would point elsewhere.
  Slice& operator=(const Slice&) = delete;
  ~Slice() = default;

  const T* begin() const { return reinterpret_cast<const T*>(reinterpret_cast<const char*>(this) + distance_); }
  const T* end() const { return begin() + size_; }
  const T& operator[](size_t index) const { return begin()[index]; }
  uint32_t size() const { return size_; }
  std::string_view text() const { return {begin(), size_}; }

  void point_at(const void* elements, size_t size) {
    distance_ = static_cast<int32_t>(static_cast<const char*>(elements) - reinterpret_cast<const char*>(this));
    size_ = static_cast<uint32_t>(size);
  }

 private:
  int32_t distance_ = 0;
  uint32_t size_ = 0;
};

struct Position {
  int32_t line;
  SourceRange range;
};

// The stack holds the receiver, the arguments, the keywords' values and a block argument, as far as each is present.
struct CallDescription {
  enum Flag : uint16_t {
    ImplicitReceiver = 1,  // The receiver is self, and is not on the stack.
    MayBePrivate = 2,
    VariableLike = 4,
    Splat = 8,          // The last positional argument is spread.
    KeywordSplat = 16,  // The last argument is a Hash of keywords.
    BlockArgument = 32,
    Primitive = 64,  // It names one of the runtime's hidden functions, not a method.
    ImplicitSuper = 128,
    Unpack = 256,            // A yield of what the enclosing prelude block packed into its one parameter.
    OnBlockParameter = 512,  // The receiver comes from PassBlockParameter.
  };

  uint32_t name;
  uint16_t flags;
  uint16_t keyword_count;
  uint32_t argument_count;  // Keywords included.
  uint32_t first_keyword;   // Their names follow one another in the ISeq's texts.

  bool has(Flag flag) const { return (flags & flag) != 0; }
  uint32_t stack_size() const {
    return argument_count + (has(ImplicitReceiver) ? 0 : 1) + (has(BlockArgument) ? 1 : 0);
  }
};

// What happens when unwinding reaches an instruction in [begin, end). Inner entries come first.
struct CatchEntry {
  enum class Kind : uint32_t {
    Rescue,         // Goes to `target` with the exception pushed.
    Ensure,         // Goes to `target` with a value and what to resume pushed.
    Break,          // The call's block broke out: goes to `target` with the value pushed.
    RescueRunning,  // Catches nothing: `$!` is the value at `depth`.
    EnsureRunning,  // Likewise, if an exception brought the clause about.
  };

  Kind kind;
  uint32_t begin;
  uint32_t end;
  uint32_t target;
  uint32_t depth;
};

struct SwitchCase {
  Instruction literal;
  uint32_t target;
};

// Parameters take the first slots, in the order of these fields.
struct Signature {
  uint32_t required = 0;
  uint32_t optional = 0;
  uint32_t post = 0;
  uint32_t keywords = 0;
  bool rest = false;  // Its slot lies before the post parameters.
  bool keyword_rest = false;
  bool block = false;
  bool refuses_keywords = false;
  bool spreads = false;  // As a block, it spreads a lone Array over its parameters.
  bool packs = false;    // As a block, it gathers several values into its one parameter.
  bool has_it = false;
  bool uses_block = false;  // It has a block parameter, a `yield` or a `super`.

  uint32_t rest_slot() const { return required + optional; }
  uint32_t post_slot() const { return rest_slot() + (rest ? 1 : 0); }
  uint32_t keyword_slot() const { return post_slot() + post; }
  uint32_t keyword_rest_slot() const { return keyword_slot() + keywords; }
  uint32_t block_slot() const { return keyword_rest_slot() + (keyword_rest ? 1 : 0); }
  uint32_t slot_count() const { return block_slot() + (block ? 1 : 0); }
  bool takes_keywords() const { return keywords > 0 || keyword_rest; }
  bool has_only_required() const { return optional == 0 && !rest && post == 0 && !takes_keywords(); }
};

struct LocalVariable {
  uint32_t name;
  uint32_t is_required_keyword;
};

// The code of one program, class body, method or block.
struct ISeq {
  enum class Kind : uint32_t { Program, Class, Method, Block, Eval };

  std::string_view text(uint32_t index) const { return texts[index].text(); }
  std::string_view name() const { return text(0); }
  std::string_view local_name(uint32_t slot) const { return text(locals[slot].name); }
  const ISeq& child(uint32_t index) const { return children[index][0]; }
  // A method or block that has only its name, position and parameters, until `compile_deferred` makes the whole of it.
  bool is_deferred() const { return deferred_body.size() > 0; }

  Kind kind = Kind::Program;
  Position position{};
  Signature signature;
  uint32_t max_depth = 0;
  uint32_t deferred_index = 0;  // Among the deferred bodies of its unit.
  Slice<char> deferred_body;
  Slice<Instruction> instructions;
  Slice<Position> positions;
  Slice<uint32_t> entry_points;  // By how many optional arguments were given. Empty if there are none to give.
  Slice<LocalVariable> locals;
  Slice<CallDescription> calls;
  Slice<CatchEntry> catch_table;
  Slice<Slice<SwitchCase>> switch_tables;
  Slice<Slice<char>> texts;
  Slice<Slice<ISeq>> children;
};

// A chilled string warns when it is first changed.
enum class LiteralStrings : uint8_t { Chilled, Mutable, Frozen };

struct UnitTraits {
  Encoding encoding = Encoding::Utf8;
  LiteralStrings strings = LiteralStrings::Chilled;
  bool is_precompiled = false;  // Its deferred bodies are encoded ISeqs, and not source.
  uint32_t methods_seen = 0;
  uint32_t methods_compiled = 0;
  uint32_t bodies_deferred = 0;  // Not counting those inside them.
};

// Starts the block of bytes.
struct CompiledUnit {
  static const CompiledUnit& at(const void* bytes) { return *static_cast<const CompiledUnit*>(bytes); }

  Slice<ISeq> program;
  UnitTraits traits;
};

// The instructions, slots and catch tables of `iseq` and everything inside it.
std::string disassemble(const ISeq& iseq);

// Checks the tables, and follows every path to check operands and stack depths. Returns the first fault, or nothing.
std::string verify(const ISeq& iseq);

}  // namespace carmine
