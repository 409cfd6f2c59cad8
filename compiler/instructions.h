#pragma once

#include <cstdint>
#include <string_view>

// Every instruction, declared once: X(name, first operand, second operand, values popped, values pushed).
// In the two counts, `first` and `second` are the operands, and `call` is what the first operand's call takes.
// clang-format off
#define CARMINE_INSTRUCTIONS(X) \
  X(PushNil,               None,    None,     0, 1) \
  X(PushTrue,              None,    None,     0, 1) \
  X(PushFalse,             None,    None,     0, 1) \
  X(PushSelf,              None,    None,     0, 1) \
  X(PushInteger,           Integer, HighBits, 0, 1) \
  X(PushFloat,             Float,   HighBits, 0, 1) \
  X(PushBigInteger,        Text,    Number,   0, 1)  /* digits, base */ \
  X(PushSymbol,            Text,    Encoding, 0, 1) \
  X(PushFrozenString,      Text,    Encoding, 0, 1) \
  X(NewString,             Text,    Encoding, 0, 1) \
  X(Pop,                   None,    None,     1, 0) \
  X(Drop,                  Number,  None,     first, 0) \
  X(Pick,                  Number,  None,     first + 1, first + 2)  /* copies the value so far below the top */ \
  X(Put,                   Number,  None,     first + 1, first + 1)  /* copies the top to so far below it */ \
  X(Slide,                 Number,  None,     first + 1, 1)          /* drops values from under the top */ \
  X(Reverse,               Number,  None,     first, first) \
  X(GetLocal,              Slot,    Depth,    0, 1) \
  X(SetLocal,              Slot,    Depth,    1, 0) \
  X(GetBlockParameter,     Slot,    Depth,    0, 1)  /* makes the Proc */ \
  X(SetBlockParameter,     Slot,    Depth,    1, 0) \
  X(PassBlockParameter,    Slot,    Depth,    0, 1)  /* makes no Proc: only a call or a jump may take the value */ \
  X(PassBlock,             None,    Depth,    0, 1)  /* likewise, for the block that a method was given */ \
  X(GetInstanceVariable,   Name,    None,     0, 1) \
  X(SetInstanceVariable,   Name,    None,     1, 0) \
  X(GetGlobal,             Name,    None,     0, 1) \
  X(SetGlobal,             Name,    None,     1, 0) \
  X(GetConstant,           Name,    None,     0, 1) \
  X(GetScopedConstant,     Name,    None,     1, 1) \
  X(NewArray,              Number,  None,     first, 1) \
  X(NewIntegerArray,       Text,    None,     0, 1)  /* the bytes of 32-bit integers */ \
  X(AppendToArray,         Number,  None,     first + 1, 1) \
  X(SplatIntoArray,        None,    None,     2, 1) \
  X(Unpack,                Number,  Number,   1, first + second)  /* leading targets, then the splat and those after */ \
  X(NewHash,               Number,  None,     2 * first, 1) \
  X(NewRange,              Number,  None,     2, 1)  /* 1 if it excludes its end */ \
  X(Stringify,             None,    None,     1, 1) \
  X(Concatenate,           Number,  Encoding, first, 1) \
  X(Call,                  Call,    Child,    call, 1) \
  X(Super,                 Call,    Child,    call, 1) \
  X(Yield,                 Call,    Depth,    call, 1) \
  X(Jump,                  Target,  None,     0, 0) \
  X(JumpIf,                Target,  None,     1, 0) \
  X(JumpUnless,            Target,  None,     1, 0) \
  X(JumpIfNil,             Target,  None,     1, 0) \
  X(JumpIfGiven,           Target,  Slot,     0, 0)  /* skips a keyword's default */ \
  X(Switch,                Target,  Table,    1, 1)  /* falls through if only === can tell */ \
  X(Once,                  Target,  None,     0, 0)  /* jumps with the value, once Remember has one */ \
  X(Remember,              Target,  None,     1, 1) \
  X(PushResumePoint,       Target,  None,     0, 1)  /* where an ensure clause goes on afterwards */ \
  X(EndEnsure,             None,    None,     2, 1) \
  X(Reraise,               None,    None,     1, 0) \
  X(Return,                None,    None,     1, 0) \
  X(ReturnFromBlock,       None,    None,     1, 0) \
  X(BreakFromBlock,        None,    None,     1, 0) \
  X(DefineMethod,          None,    Child,    0, 1) \
  X(DefineSingletonMethod, None,    Child,    1, 1) \
  X(RunClassBody,          None,    Child,    1, 1)
// clang-format on

namespace carmine {

enum class Opcode : uint8_t {
#define X(name, ...) name,
  CARMINE_INSTRUCTIONS(X)
#undef X
};

enum class OperandKind : uint8_t {
  None,
  Number,
  Integer,   // The low half of a 64-bit value.
  Float,     // Likewise.
  HighBits,  // The other half.
  Text,      // An index into the ISeq's texts.
  Name,      // Likewise, of a text that becomes a Symbol.
  Encoding,  // A LiteralEncoding.
  Slot,
  Depth,  // How many scopes out.
  Call,   // An index into the ISeq's calls.
  Child,  // An index into its children, or `no_child`.
  Table,  // An index into its switch tables.
  Target,
};

enum class LiteralEncoding : uint8_t { Source, Utf8 };

inline constexpr uint32_t no_child = UINT32_MAX;

struct Instruction {
  Opcode opcode;
  bool starts_line;
  uint16_t reserved;
  uint32_t first;
  uint32_t second;

  uint64_t wide_operand() const { return uint64_t{second} << 32 | first; }
};

struct InstructionInfo {
  std::string_view name;
  OperandKind first;
  OperandKind second;
};

inline constexpr InstructionInfo instruction_infos[] = {
#define X(name, first, second, ...) {#name, OperandKind::first, OperandKind::second},
    CARMINE_INSTRUCTIONS(X)
#undef X
};

constexpr const InstructionInfo& info_of(Opcode opcode) { return instruction_infos[static_cast<size_t>(opcode)]; }

struct StackEffect {
  uint32_t popped;
  uint32_t pushed;
};

constexpr StackEffect stack_effect(const Instruction& instruction, uint32_t call) {
  const uint32_t first = instruction.first;
  const uint32_t second = instruction.second;
  switch (instruction.opcode) {  // NOLINTBEGIN(bugprone-branch-clone)
#define X(name, first_kind, second_kind, popped, pushed) \
  case Opcode::name: return {popped, pushed};
    CARMINE_INSTRUCTIONS(X)
#undef X
  }  // NOLINTEND(bugprone-branch-clone)
  return {};
}

constexpr bool falls_through(Opcode opcode) {
  return opcode != Opcode::Jump && (opcode < Opcode::Reraise || opcode > Opcode::BreakFromBlock);
}

}  // namespace carmine
