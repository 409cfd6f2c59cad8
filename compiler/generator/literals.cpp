#include <algorithm>
#include <bit>
#include <charconv>

#include "compiler/generator/generator.h"

namespace carmine {
namespace {

// A long literal is built in pieces of this many values, so that the stack stays shallow.
constexpr uint32_t piece_size = 64;
constexpr size_t longest_untabulated = 12;

template <typename Integer>
std::optional<Integer> value_of(const IntegerNode& node) {
  Integer value = 0;
  const char* end = node.digits.data() + node.digits.size();
  return std::from_chars(node.digits.data(), end, value, node.base).ec == std::errc{} ? std::optional(value)
                                                                                      : std::nullopt;
}

Instruction wide(Opcode opcode, uint64_t bits) {
  return {opcode, false, 0, static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

uint32_t encoding_of(const StringNode& node) {
  return static_cast<uint32_t>(node.unicode ? LiteralEncoding::Utf8 : LiteralEncoding::Source);
}

}  // namespace

// The one instruction that pushes the node's value, frozen, if there is such an instruction.
std::optional<Instruction> Generator::as_literal(Node* node) {
  auto of_text = [&](Opcode opcode, StringNode& text) {
    return Instruction{opcode, false, 0, intern(text.bytes), encoding_of(text)};
  };
  switch (node->kind) {
    case NodeKind::Nil: return wide(Opcode::PushNil, 0);
    case NodeKind::True: return wide(Opcode::PushTrue, 0);
    case NodeKind::False: return wide(Opcode::PushFalse, 0);
    case NodeKind::Float: return wide(Opcode::PushFloat, std::bit_cast<uint64_t>(node->as<FloatNode>().value));
    case NodeKind::String: return of_text(Opcode::PushFrozenString, node->as<StringNode>());
    case NodeKind::Symbol:
      if (auto* text = node_cast<StringNode>(node->as<SymbolNode>().text)) return of_text(Opcode::PushSymbol, *text);
      return std::nullopt;
    case NodeKind::Integer: {
      const IntegerNode& integer = node->as<IntegerNode>();
      if (const std::optional<int64_t> value = value_of<int64_t>(integer))
        return wide(Opcode::PushInteger, static_cast<uint64_t>(*value));
      return Instruction{Opcode::PushBigInteger, false, 0, intern(integer.digits), static_cast<uint32_t>(integer.base)};
    }
    default: return std::nullopt;
  }
}

void Generator::generate(NilNode& /*node*/) { emit(Opcode::PushNil); }
void Generator::generate(TrueNode& /*node*/) { emit(Opcode::PushTrue); }
void Generator::generate(FalseNode& /*node*/) { emit(Opcode::PushFalse); }
void Generator::generate(SelfNode& /*node*/) { emit(Opcode::PushSelf); }
void Generator::generate(SourceFileNode& /*node*/) { call_primitive("source_file", 0); }
void Generator::generate(SourceEncodingNode& /*node*/) { call_primitive("source_encoding", 0); }
void Generator::generate(SourceLineNode& node) { push_integer(compilation_.tree.source.line_at(node.range.begin)); }
void Generator::generate(IntegerNode& node) { emit(as_literal(&node).value_or(Instruction{})); }
void Generator::generate(FloatNode& node) { emit(as_literal(&node).value_or(Instruction{})); }

void Generator::generate(RationalNode& node) {
  once([&] {
    push(node.numerator);
    push(make<IntegerNode>(node.range, keep("1" + std::string(node.decimals, '0')), 10));
    call_primitive("rational_literal", 2);
  });
}

void Generator::generate(ImaginaryNode& node) {
  once([&] {
    push(node.value);
    call_primitive("imaginary_literal", 1);
  });
}

void Generator::generate(StringNode& node) {
  const bool frozen = compilation_.strings == LiteralStrings::Frozen;
  emit(frozen ? Opcode::PushFrozenString : Opcode::NewString, intern(node.bytes), encoding_of(node));
}

void Generator::push_parts(NodeList parts) {
  for (Node* part : parts) {
    if (auto* text = node_cast<StringNode>(part)) {
      emit(Opcode::PushFrozenString, intern(text->bytes), encoding_of(*text));
    } else {
      push(make<ParenthesesNode>(part->range, part->as<EmbeddedNode>().body));  // A lone statement starts no line.
      emit(Opcode::Stringify);
    }
  }
}

void Generator::generate(InterpolationNode& node) {
  push_parts(node.parts);
  emit(Opcode::Concatenate, static_cast<uint32_t>(node.parts.size()));
}

void Generator::generate(SymbolNode& node) {
  if (const std::optional<Instruction> literal = as_literal(&node)) return emit(*literal);
  push(node.text);
  call_primitive("symbol_literal", 1);
}

void Generator::generate(CommandNode& node) {
  if (const std::optional<Instruction> literal = as_literal(node.text)) {
    emit(*literal);
  } else {
    push(node.text);
  }
  call_method("`", 1, CallDescription::ImplicitReceiver | CallDescription::MayBePrivate);
}

void Generator::generate(RegexpNode& node) {
  auto* interpolation = node_cast<InterpolationNode>(node.text);
  auto build = [&] {
    const NodeList parts = interpolation != nullptr ? interpolation->parts : NodeList(&node.text, 1);
    emit(Opcode::PushFrozenString, intern(node.options));
    for (Node*& part : parts) {
      push_parts({&part, 1});
      if (!part->is<StringNode>()) call_primitive("regexp_part", 1);
    }
    call_primitive("regexp_literal", static_cast<uint32_t>(parts.size()) + 1);
  };
  if (interpolation != nullptr && !node.options.contains('o')) return build();
  once(build);
}

// Generated tables have up to a million integers, and an instruction for each would take ten times their room.
void Generator::generate(ArrayNode& node) {
  if (node.elements.size() <= longest_untabulated || !std::ranges::all_of(node.elements, &Node::is<IntegerNode>))
    return push_array(node.elements);
  std::string table;
  for (Node* element : node.elements) {
    const std::optional<int32_t> value = value_of<int32_t>(element->as<IntegerNode>());
    if (!value) return push_array(node.elements);
    table.append(reinterpret_cast<const char*>(&*value), sizeof(int32_t));
  }
  emit(Opcode::NewIntegerArray, intern(keep(table)));
}

void Generator::push_array(NodeList elements) {
  bool created = false;
  uint32_t pending = 0;
  auto gather = [&] {
    if (!created || pending > 0) emit(created ? Opcode::AppendToArray : Opcode::NewArray, pending);
    created = true;
    pending = 0;
  };
  for (Node* element : elements) {
    auto* keywords = node_cast<HashNode>(element);
    if (auto* splat = node_cast<SplatNode>(element)) {
      gather();
      push(splat->value);
      emit(Opcode::SplatIntoArray);
    } else if (keywords != nullptr && !keywords->braces &&
               std::ranges::all_of(keywords->elements, &Node::is<DoubleSplatNode>)) {
      gather();
      push(keywords);
      call_primitive("append_unless_empty", 2);
    } else {
      push(element);
      if (++pending == piece_size) gather();
    }
  }
  gather();
}

void Generator::generate(HashNode& node) {
  bool created = false;
  uint32_t pending = 0;
  auto gather = [&] {
    locate(node.range);
    if (!created || pending > 0) emit(Opcode::NewHash, pending);
    if (created && pending > 0) call_primitive("merge_into_hash", 2);
    created = true;
    pending = 0;
  };
  for (Node* element : node.elements) {
    if (auto* pair = node_cast<PairNode>(element)) {
      if (const std::optional<Instruction> key = as_literal(pair->key)) {
        emit(*key);
      } else {
        push(pair->key);
      }
      push(pair->value);
      if (++pending == piece_size) gather();
    } else {
      gather();
      push(element->as<DoubleSplatNode>().value);
      call_primitive("merge_into_hash", 2);
    }
  }
  gather();
}

void Generator::generate(RangeNode& node) {
  auto build = [&] {
    push(node.left);
    push(node.right);
    locate(node.range);
    emit(Opcode::NewRange, node.exclusive ? 1 : 0);
  };
  auto is_fixed = [](Node* bound) { return bound == nullptr || bound->is<IntegerNode>() || bound->is<NilNode>(); };
  if (is_fixed(node.left) && is_fixed(node.right)) return once(build);
  build();
}

}  // namespace carmine
