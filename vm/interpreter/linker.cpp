#include "vm/interpreter/linker.h"

#include <algorithm>
#include <vector>

#include "vm/classes/constants.h"
#include "vm/compilation.h"
#include "vm/debugging.h"
#include "vm/globals.h"
#include "vm/interpreter/call_site.h"
#include "vm/interpreter/definitions.h"
#include "vm/interpreter/fusion.h"
#include "vm/interpreter/interpreter.h"
#include "vm/objects/array.h"
#include "vm/objects/hash.h"
#include "vm/objects/number.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

// What an instruction can be in a fused handler. The defaults mean that it cannot be that.
struct Role {
  Origin origin = Origin::Stack;
  Sink sink = Sink::Push;
  Operation operation = Operation::Count;
};

class Linker {
 public:
  Linker(Context& cx, Code& code) : cx_(cx), code_(code), iseq_(*code.iseq), symbols_(iseq_.texts.size()) {}

  void link() {
    const uint32_t count = iseq_.instructions.size();
    code_.word_offsets = static_cast<uint32_t*>(heap::allocate_bytes((count + 1) * sizeof(uint32_t)));
    code_.word_offsets[0] = 0;
    roles_.reserve(count);
    for (uint32_t i = 0; i < count; ++i) {
      roles_.push_back(role_of(iseq_.instructions[i]));
      code_.word_offsets[i + 1] = code_.word_offsets[i] + size_in_words(i);
    }
    words_ = heap::allocate_array<Word>(code_.word_offsets[count]);
    for (uint32_t i = 0; i < count; ++i) write_operands(i);
    choose_handlers();
    describe_signature();
    cx_.deepest_operand_stack = std::max(cx_.deepest_operand_stack, iseq_.max_depth);
    code_.words = words_;
  }

  Vector<Handler> lone_handlers() {
    Vector<Handler> handlers;
    for (const Instruction& instruction : iseq_.instructions) handlers.push_back(lone_handler(instruction));
    return handlers;
  }

 private:
  Word* address_of(uint32_t index) const { return words_ + code_.word_offsets[index]; }
  int32_t distance(uint32_t from, uint32_t to) const { return static_cast<int32_t>(address_of(to) - address_of(from)); }
  Encoding encoding_of(uint32_t literal) const {
    return static_cast<LiteralEncoding>(literal) == LiteralEncoding::Utf8 ? Encoding::Utf8 : code_.unit->encoding;
  }

  Symbol symbol(uint32_t text) {
    if (symbols_[text].is_nil()) symbols_[text] = intern(cx_, iseq_.text(text), code_.unit->encoding);
    return symbols_[text];
  }

  Operation operation_of(const Instruction& instruction) {
    const CallDescription& call = iseq_.calls[instruction.first];
    if (instruction.second != no_child || !has_plain_arguments(call) || call.keyword_count > 0) return Operation::Count;
    const Symbol name = symbol(call.name);
    if (call.has(CallDescription::Primitive)) {
      if (name == "array_has_index"_sym) return Operation::ArrayHasIndex;
      if (name == "array_element"_sym) return Operation::ArrayElement;
      if (name == "array_append"_sym) return Operation::ArrayAppend;
      return name == "is_truthy"_sym ? Operation::IsTruthy : Operation::Count;
    }
    const std::optional<Operator> which = operator_named(name);
    if (!which || call.has(CallDescription::ImplicitReceiver)) return Operation::Count;
    const auto operation = static_cast<Operation>(*which);
    const bool applies = operand_count(operation) == call.argument_count + 1 &&
                         fused_handler(operation, Origin::Stack, Origin::Stack, Sink::Push) != nullptr;
    return applies ? operation : Operation::Count;
  }

  Role role_of(const Instruction& instruction) {
    switch (instruction.opcode) {
      case Opcode::PushSelf: return {.origin = Origin::Self};
      case Opcode::Pick: return {.origin = Origin::Pick};
      case Opcode::GetLocal:
      case Opcode::PassBlockParameter: return {.origin = instruction.second == 0 ? Origin::Local : Origin::Outer};
      case Opcode::GetInstanceVariable: return {.origin = Origin::Field};
      case Opcode::SetLocal:
      case Opcode::SetBlockParameter: return {.sink = instruction.second == 0 ? Sink::Local : Sink::Outer};
      case Opcode::SetInstanceVariable: return {.sink = Sink::Field};
      case Opcode::JumpIf: return {.sink = Sink::JumpIf};
      case Opcode::JumpUnless: return {.sink = Sink::JumpUnless};
      case Opcode::Return: return {.sink = Sink::Return};
      case Opcode::Jump:
        return {.sink = iseq_.instructions[instruction.first].opcode == Opcode::Return ? Sink::Return : Sink::Push};
      case Opcode::Pop: return {.sink = Sink::Discard};
      case Opcode::Call: return {.operation = operation_of(instruction)};
      default: return {.origin = instruction.opcode <= Opcode::PushFrozenString ? Origin::Constant : Origin::Stack};
    }
  }

  uint32_t size_in_words(uint32_t index) const {
    const Role role = roles_[index];
    if (role.origin == Origin::Constant || role.origin == Origin::Outer || role.sink == Sink::Outer) return 2;
    switch (iseq_.instructions[index].opcode) {
      case Opcode::Call:
      case Opcode::Super: return role.operation != Operation::Count ? operator_size : size_of<CallSite>;
      case Opcode::Yield: return size_of<YieldSite>;
      case Opcode::GetInstanceVariable: return size_of<FieldRead>;
      case Opcode::SetInstanceVariable: return size_of<FieldWrite>;
      case Opcode::GetConstant:
      case Opcode::GetScopedConstant: return size_of<ConstantRead>;
      case Opcode::NewString:
      case Opcode::NewIntegerArray:
      case Opcode::GetBlockParameter:
      case Opcode::GetGlobal:
      case Opcode::SetGlobal:
      case Opcode::Unpack:
      case Opcode::Concatenate:
      case Opcode::JumpIfGiven:
      case Opcode::Switch:
      case Opcode::Once:
      case Opcode::DefineMethod:
      case Opcode::DefineSingletonMethod: return 2;
      default: return 1;
    }
  }

  Value literal(const Instruction& instruction) {
    switch (instruction.opcode) {
      case Opcode::PushNil: return nil;
      case Opcode::PushTrue: return true_value;
      case Opcode::PushFalse: return false_value;
      case Opcode::PushInteger: return make_integer(cx_, static_cast<int64_t>(instruction.wide_operand()));
      case Opcode::PushFloat: return make_float(cx_, std::bit_cast<double>(instruction.wide_operand()));
      case Opcode::PushBigInteger:
        return integer_from_digits(cx_, iseq_.text(instruction.first), static_cast<int>(instruction.second));
      case Opcode::PushSymbol: return intern(cx_, iseq_.text(instruction.first), encoding_of(instruction.second));
      default:
        return string_literal(iseq_.text(instruction.first), encoding_of(instruction.second),
                              instruction.opcode == Opcode::PushFrozenString);
    }
  }

  // Equal literals then are not one object.
  Value literal_with_origin(uint32_t index) {
    const Value value = literal(iseq_.instructions[index]);
    auto* string = value.try_as<String>();
    if (string == nullptr || code_.unit->is_prelude) return value;
    if (iseq_.instructions[index].opcode == Opcode::NewString && !string->is_chilled()) return value;
    String& own = string->duplicate(cx_);
    own.take_chill_of(*string);
    own.freeze();
    note_origin(cx_, own, {code_.unit->path, static_cast<int>(iseq_.positions[index].line)});
    return own;
  }

  String& string_literal(std::string_view bytes, Encoding encoding, bool is_shown) {
    String& string = String::create(cx_, bytes, encoding);
    if (!string.is_valid() && encoding == Encoding::UsAscii) string.set_encoding(cx_, Encoding::Binary);
    if (!is_shown && code_.unit->compiled->traits.strings == LiteralStrings::Chilled)
      string.chill(String::Chill::OfLiteral);
    string.freeze();
    return is_shown ? deduplicate(cx_, string) : string;
  }

  Array& integer_array(std::string_view table) {
    Array& array = Array::with_capacity(cx_, table.size() / sizeof(int32_t));
    for (int32_t value = 0; table.size() >= sizeof value; table.remove_prefix(sizeof value)) {
      std::memcpy(&value, table.data(), sizeof value);
      array.push(cx_, Value::fixnum(value));
    }
    return array;
  }

  Code& child(uint32_t index, Code* parent) {
    return Code::create(*code_.unit, iseq_.child(index), *code_.scope, parent);
  }

  Code& method_body(uint32_t index) {
    Code& body = child(index, nullptr);
    note_use_of_block(cx_, body);
    return body;
  }

  CallInfo& call_info(const Instruction& instruction) {
    const CallDescription& call = iseq_.calls[instruction.first];
    auto& info = *new (cx_.free_lists.take(heap::FreeLists::Storage, sizeof(CallInfo))) CallInfo{};
    if (instruction.opcode != Opcode::Yield && instruction.second != no_child)
      info.block = &child(instruction.second, &code_);
    info.description = &call;
    info.name = symbol(call.name);
    info.is_in_prelude = code_.unit->is_prelude;
    if (call.keyword_count > 0) info.keywords = heap::allocate_array<Symbol>(call.keyword_count);
    for (uint32_t i = 0; i < call.keyword_count; ++i) info.keywords[i] = symbol(call.first_keyword + i);
    return info;
  }

  void write_call(const Instruction& instruction, Word* pc) {
    auto& site = operands<CallSite>(pc);
    site.info = &call_info(instruction);
    site.argument_count = static_cast<uint16_t>(site.info->description->argument_count);
    set_handler(pc, instruction.opcode == Opcode::Super ? super_handler(*site.info) : call_generally);
  }

  // Null if a literal can match a value that is not identical to it, as 1.0 does 1.
  SwitchTable* switch_table(uint32_t index) {
    auto& table = heap::make<SwitchTable>();
    for (const SwitchCase& each : iseq_.switch_tables[iseq_.instructions[index].second]) {
      const Value key = literal(each.literal);
      if (key.is_float() || key.is<BigInteger>()) return nullptr;
      if (!key.is<String>()) {
        if (table.immediates.find(key) == nullptr) table.immediates[key] = distance(index, each.target);
        continue;
      }
      if (table.strings == nullptr) table.strings = &Hash::create(cx_);
      if (table.strings->find(cx_, key).is_undefined())
        table.strings->set(cx_, key, Value::fixnum(distance(index, each.target)));
    }
    return &table;
  }

  int32_t head_operand(uint32_t index) {
    const Instruction& instruction = iseq_.instructions[index];
    if (info_of(instruction.opcode).first == OperandKind::Target) return distance(index, instruction.first);
    if (info_of(instruction.opcode).first == OperandKind::Slot) {
      const Code* owner = &code_;
      for (uint32_t depth = instruction.second; depth > 0; --depth) owner = owner->parent;
      return owner->offset_of(instruction.first);
    }
    switch (instruction.opcode) {
      case Opcode::GetConstant:
      case Opcode::GetScopedConstant: return static_cast<int32_t>(constant_version_index(symbol(instruction.first)));
      case Opcode::Yield: return static_cast<int32_t>(iseq_.calls[instruction.first].argument_count);
      case Opcode::PassBlock:
      case Opcode::RunClassBody: return static_cast<int32_t>(instruction.second);
      default: return static_cast<int32_t>(instruction.first);
    }
  }

  void write_operands(uint32_t index) {
    const Instruction& instruction = iseq_.instructions[index];
    Word* pc = address_of(index);
    auto write = [&]<typename T>(T operand) { operands<With<T>>(pc).operand = operand; };
    if (instruction.opcode == Opcode::Call || instruction.opcode == Opcode::Super)
      return write_call(instruction, address_of(index + 1) - size_of<CallSite>);
    pc->head.operand = head_operand(index);
    if (roles_[index].origin == Origin::Constant || instruction.opcode == Opcode::NewString)
      return write(notes_literal_origins(cx_) ? literal_with_origin(index) : literal(instruction));
    if (roles_[index].origin == Origin::Outer || roles_[index].sink == Sink::Outer)
      return write(uint64_t{instruction.second});
    switch (instruction.opcode) {
      case Opcode::GetBlockParameter:
      case Opcode::Unpack: return write(uint64_t{instruction.second});
      case Opcode::NewIntegerArray: return write(&integer_array(iseq_.text(instruction.first)));
      case Opcode::Concatenate: return write(static_cast<uint64_t>(encoding_of(instruction.second)));
      case Opcode::GetGlobal:
      case Opcode::SetGlobal: return write(&global_named(cx_, symbol(instruction.first)));
      case Opcode::JumpIfGiven: return write(int64_t{code_.offset_of(instruction.second)});
      case Opcode::Switch: return write(switch_table(index));
      case Opcode::Once: return write(undefined);
      case Opcode::DefineMethod:
      case Opcode::DefineSingletonMethod: return write(&method_body(instruction.second));
      case Opcode::GetInstanceVariable:
        operands<FieldRead>(pc) = {*pc, no_header, symbol(instruction.first), no_header};
        break;
      case Opcode::SetInstanceVariable: operands<FieldWrite>(pc) = {*pc, no_header, symbol(instruction.first)}; break;
      case Opcode::GetConstant:
      case Opcode::GetScopedConstant:
        operands<ConstantRead>(pc) = {*pc, UINT64_MAX, nil, symbol(instruction.first), undefined};
        break;
      case Opcode::Yield:
        operands<YieldSite>(pc) = {*pc, instruction.second, &call_info(instruction)};
        return set_handler(pc, yield_handler(iseq_.calls[instruction.first], instruction.second));
      default: break;
    }
  }

  // Nothing fuses with the start of a line, which tracing has to see.
  Role role_after(uint32_t first, uint32_t count) const {
    const uint32_t index = first + count;
    return index < roles_.size() && (count == 0 || !iseq_.instructions[index].starts_line) ? roles_[index] : Role{};
  }

  // The handler for `origins` origins from `index` on, then an operation on them, and then a sink if there can be one.
  Handler fuse_operation(uint32_t index, uint32_t origins) const {
    const Operation operation = role_after(index, origins).operation;
    if (operation == Operation::Count || operand_count(operation) < origins) return nullptr;
    const Origin left = origins == 2 ? roles_[index].origin : Origin::Stack;
    const Origin right = origins > 0 ? role_after(index, origins - 1).origin : Origin::Stack;
    if ((origins == 2 && left == Origin::Stack) || (origins > 0 && right == Origin::Stack)) return nullptr;
    const Handler with_sink = fused_handler(operation, left, right, role_after(index, origins + 1).sink);
    return with_sink != nullptr ? with_sink : fused_handler(operation, left, right, Sink::Push);
  }

  // One that does more than push what the origin at `index` has.
  Handler fuse_origin(uint32_t index) const {
    if (const Handler handler = fuse_operation(index, 2)) return handler;
    if (const Handler handler = fuse_operation(index, 1)) return handler;
    const Sink sink = role_after(index, 1).sink;
    return sink != Sink::Push ? fused_handler(Operation::Move, Origin::Stack, roles_[index].origin, sink) : nullptr;
  }

  Handler choose_handler(uint32_t index) const {
    const Role role = roles_[index];
    if (role.operation != Operation::Count) return fuse_operation(index, 0);
    if (role.sink != Sink::Push && role.sink != Sink::Discard)
      return fused_handler(Operation::Move, Origin::Stack, Origin::Stack, role.sink);
    if (role.origin == Origin::Stack) return handler_for(iseq_.instructions[index]);
    if (const Handler handler = fuse_origin(index)) return handler;
    const Origin second = role_after(index, 1).origin;
    if (second != Origin::Stack && fuse_origin(index + 1) == nullptr) return pair_handler(role.origin, second);
    return fused_handler(Operation::Move, Origin::Stack, role.origin, Sink::Push);
  }

  Handler lone_handler(const Instruction& instruction) {
    const Role role = role_of(instruction);
    if (instruction.opcode == Opcode::Yield) return yield_generally;
    if (instruction.opcode == Opcode::Super) return call_super;
    if (instruction.opcode == Opcode::Call && role.operation == Operation::Count) return call_generally;
    if (instruction.opcode == Opcode::Call)
      return code_.unit->is_prelude ? fused_handler(role.operation, Origin::Stack, Origin::Stack, Sink::Push)
                                    : call_operator_generally;
    if (role.origin != Origin::Stack) return fused_handler(Operation::Move, Origin::Stack, role.origin, Sink::Push);
    const bool is_sink = role.sink != Sink::Push && role.sink != Sink::Discard && instruction.opcode != Opcode::Jump;
    return is_sink ? fused_handler(Operation::Move, Origin::Stack, Origin::Stack, role.sink) : handler_for(instruction);
  }

  void choose_handlers() const {
    for (uint32_t i = 0; i < roles_.size(); ++i)
      if (const Handler handler = choose_handler(i)) set_handler(address_of(i), handler);
  }

  void describe_signature() {
    const Signature& signature = iseq_.signature;
    if (signature.block) code_.block_offset = code_.offset_of(signature.block_slot());
    code_.has_handlers = std::ranges::any_of(
        iseq_.catch_table, [](const CatchEntry& entry) { return entry.kind != CatchEntry::Kind::Break; });
    if (signature.keywords > 0) code_.keywords = heap::allocate_array<Symbol>(signature.keywords);
    for (uint32_t i = 0; i < signature.keywords; ++i)
      code_.keywords[i] = symbol(iseq_.locals[signature.keyword_slot() + i].name);
    if (!signature.has_only_required() || signature.block || signature.required >= 32 || !fits_stack_slack(code_))
      return;
    code_.plain_yields = signature.packs ? 2 : UINT32_MAX << signature.required;
    if (signature.spreads) code_.plain_yields &= ~2U;
  }

  Context& cx_;
  Code& code_;
  const ISeq& iseq_;
  Vector<Symbol> symbols_;
  std::vector<Role> roles_;
  Word* words_ = nullptr;
};

}  // namespace

Vector<Handler> lone_handlers(Context& cx, Code& code) { return Linker(cx, code).lone_handlers(); }

void link(Context& cx, Code& code) {
  if (code.iseq->is_deferred()) complete_method(cx, code);
  Linker(cx, code).link();
}

}  // namespace carmine
