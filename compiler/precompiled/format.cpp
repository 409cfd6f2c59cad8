#include "compiler/precompiled/format.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "compiler/precompiled/streams.h"
#include "compiler/unit_writer.h"
#include "frontend/parse.h"
#include "support/hashing.h"

namespace carmine {
namespace {

constexpr size_t checked_from = offsetof(PrecompiledHeader, magic);

template <typename Stream, typename T, typename Each>
[[gnu::always_inline]] inline void transfer_list(Stream& stream, std::vector<T>& elements, Each each) {
  stream.length(elements);
  for (T& element : elements) each(element);
}

template <typename Stream>
[[gnu::always_inline]] inline void transfer(Stream& stream, Position& position, const Position& previous) {
  stream.change(position.line, previous.line);
  stream.change(position.range.begin, previous.range.begin);
  stream.change(position.range.end, position.range.begin);
}

template <typename Stream>
[[gnu::always_inline]] inline void transfer(Stream& stream, Instruction& instruction) {
  uint32_t head = static_cast<uint32_t>(instruction.opcode) << 1 | (instruction.starts_line ? 1 : 0);
  stream.numbers(head);
  stream.require(head >> 1 < std::size(instruction_infos));
  instruction.opcode = static_cast<Opcode>((head >> 1) % std::size(instruction_infos));
  instruction.starts_line = (head & 1) != 0;
  const InstructionInfo& info = info_of(instruction.opcode);
  if (info.first != OperandKind::None) stream.numbers(instruction.first);
  if (info.second != OperandKind::None) stream.change(instruction.second, 0U);  // `no_child` is near 0.
}

// All that a deferred method or block has.
template <typename Stream>
[[gnu::always_inline]] inline void transfer_outline(Stream& stream, ISeqDraft& iseq) {
  Signature& signature = iseq.signature;
  stream.numbers(iseq.kind, signature.required, signature.optional, signature.post, signature.keywords, signature.rest,
                 signature.keyword_rest, signature.block, signature.refuses_keywords, signature.spreads,
                 signature.has_it, signature.uses_block);
  transfer(stream, iseq.position, {});
  transfer_list(stream, iseq.texts, [&](std::string_view& text) { stream.text(text); });
  transfer_list(stream, iseq.locals,
                [&](LocalVariable& local) { stream.numbers(local.name, local.is_required_keyword); });
  stream.text(iseq.deferred_body);
}

// All but the children, which come first.
template <typename Stream>
[[gnu::always_inline]] inline void transfer(Stream& stream, ISeqDraft& iseq) {
  transfer_outline(stream, iseq);
  stream.numbers(iseq.max_depth);
  transfer_list(stream, iseq.instructions, [&](Instruction& instruction) { transfer(stream, instruction); });
  iseq.positions.resize(iseq.instructions.size());
  const Position* previous = &iseq.position;
  for (Position& position : iseq.positions) transfer(stream, position, *std::exchange(previous, &position));
  transfer_list(stream, iseq.entry_points, [&](uint32_t& entry) { stream.numbers(entry); });
  transfer_list(stream, iseq.calls, [&](CallDescription& call) {
    stream.numbers(call.name, call.flags, call.argument_count, call.keyword_count);
    if (call.keyword_count > 0) stream.numbers(call.first_keyword);
  });
  transfer_list(stream, iseq.catch_table, [&](CatchEntry& entry) {
    stream.numbers(entry.kind, entry.begin, entry.end, entry.target, entry.depth);
  });
  transfer_list(stream, iseq.switch_tables, [&](std::vector<SwitchCase>& table) {
    transfer_list(stream, table, [&](SwitchCase& each) {
      transfer(stream, each.literal);
      stream.numbers(each.target);
    });
  });
}

template <typename Stream>
void transfer(Stream& stream, UnitTraits& traits, bool& follows_option, std::vector<LineWarning>& warnings) {
  stream.numbers(traits.encoding, traits.strings, traits.methods_seen, follows_option);
  stream.require(static_cast<size_t>(traits.encoding) < encoding_count);
  transfer_list(stream, warnings, [&](LineWarning& warning) {
    stream.numbers(warning.line, warning.is_verbose);
    stream.text(warning.message);
  });
}

template <typename T>
std::vector<T> copy_of(const Slice<T>& elements) {
  return {elements.begin(), elements.end()};
}

void encode(ByteWriter& stream, const ISeq& iseq, bool defers);

bool defines_methods(const ISeq& iseq) {
  return std::ranges::any_of(iseq.children, [](const Slice<ISeq>& child) {
    return child[0].kind == ISeq::Kind::Method || defines_methods(child[0]);
  });
}

// A block that defines methods stays, so that each of them can wait for its own first call.
bool stays_packed(const ISeq& iseq) {
  if (iseq.kind == ISeq::Kind::Block) return !defines_methods(iseq);
  return iseq.kind == ISeq::Kind::Method && may_be_deferred(iseq.name());
}

void encode_deferred(ByteWriter& stream, const ISeq& whole) {
  ByteWriter body;
  encode(body, whole, false);
  ISeqDraft outline{.kind = whole.kind,
                    .position = whole.position,
                    .signature = whole.signature,
                    .texts = {whole.name()},
                    .deferred_body = body.bytes};
  for (uint32_t slot = 0; slot < whole.signature.slot_count(); ++slot) {
    outline.locals.push_back({slot + 1, whole.locals[slot].is_required_keyword});
    outline.texts.push_back(whole.local_name(slot));
  }
  stream.numbers(0);
  transfer(stream, outline);
}

// Nothing inside a deferred body is deferred again.
void encode(ByteWriter& stream, const ISeq& iseq, bool defers) {
  stream.numbers(iseq.children.size());
  for (uint32_t i = 0; i < iseq.children.size(); ++i) {
    const ISeq& child = iseq.child(i);
    if (defers && stays_packed(child))
      encode_deferred(stream, child);
    else
      encode(stream, child, defers);
  }
  ISeqDraft draft{iseq.kind,
                  iseq.position,
                  iseq.signature,
                  iseq.max_depth,
                  copy_of(iseq.instructions),
                  copy_of(iseq.positions),
                  copy_of(iseq.entry_points),
                  copy_of(iseq.locals),
                  copy_of(iseq.calls),
                  copy_of(iseq.catch_table)};
  for (const Slice<SwitchCase>& table : iseq.switch_tables) draft.switch_tables.push_back(copy_of(table));
  for (const Slice<char>& text : iseq.texts) draft.texts.push_back(text.text());
  transfer(stream, draft);
}

class Decoder {
 public:
  Decoder(std::string_view encoded, size_t expected_size, uintptr_t stack_limit)
      : stream_(encoded), writer_(std::min(expected_size, 8 * encoded.size())), stack_limit_(stack_limit) {}

  std::string run(const UnitTraits& traits) {
    const uint32_t program = decode(0);
    if (stream_.has_failed() || writer_.is_too_large() || !stream_.rest().empty() || !draft_.deferred_body.empty())
      return {};
    return writer_.finish(program, traits);
  }

 private:
  uint32_t decode(int depth) {
    stream_.require(depth <= deepest_nesting &&
                    reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= stack_limit_);
    uint32_t count = 0;
    stream_.numbers(count);
    std::vector<uint32_t> children;
    while (children.size() < count && !stream_.has_failed()) children.push_back(decode(depth + 1));
    read_draft();
    draft_.children = std::move(children);
    return writer_.write(draft_);
  }

  // With every `transfer` inlined, a reader that no other code can see stays in registers.
  [[gnu::noinline]] void read_draft() {
    ByteReader stream = stream_;
    transfer(stream, draft_);
    stream_ = stream;
  }

  ByteReader stream_;
  UnitWriter writer_;
  ISeqDraft draft_;  // Used for each ISeq in turn, to keep its storage.
  uintptr_t stack_limit_;
};

// Four chains of multiplications keep the processor busier than the one of `hash_bytes`.
uint64_t hash_file(std::string_view bytes, uint64_t seed) {
  uint64_t lanes[] = {mix(seed + 1), mix(seed + 2), mix(seed + 3), mix(seed + 4)};
  const uint64_t key = mix(seed + 5);
  for (const char* next = bytes.data(); bytes.size() >= 2 * sizeof lanes; bytes.remove_prefix(2 * sizeof lanes)) {
    for (uint64_t& lane : lanes) {
      lane = mix(load_bytes<uint64_t>(next) ^ key, load_bytes<uint64_t>(next + 8) ^ lane);
      next += 16;
    }
  }
  return hash_bytes(bytes, std::accumulate(std::begin(lanes), std::end(lanes), seed, combine_hashes));
}

PrecompiledHeader header_for(std::string_view source, uint64_t checksum) {
  return {checksum,
          {'c', 'a', 'r', 'm', 'i', 'n', 'e', 0},
          compiler_fingerprint,
          hash_file(source, compiler_fingerprint),
          source.size()};
}

}  // namespace

uint64_t checksum_of_precompiled(std::string_view bytes) { return hash_file(bytes.substr(checked_from), 0); }

std::string precompile(SyntaxTree& tree, const CompileOptions& options) {
  const std::string compiled = compile(tree, {.strings = options.strings, .stack_limit = options.stack_limit});
  if (compiled.empty()) return {};
  const CompiledUnit& unit = CompiledUnit::at(compiled.data());
  const PrecompiledHeader header = header_for(tree.source.text(), 0);
  ByteWriter stream{{reinterpret_cast<const char*>(&header), sizeof header}};
  UnitTraits traits = unit.traits;
  bool follows_option = !tree.frozen_string_literals;
  std::vector<LineWarning> warnings = warnings_of(tree);
  transfer(stream, traits, follows_option, warnings);
  ByteWriter program;
  encode(program, unit.program[0], true);
  stream.numbers(decode_unit(program.bytes, traits, options.stack_limit).size());
  stream.bytes += program.bytes;
  const uint64_t checksum = checksum_of_precompiled(stream.bytes);
  std::memcpy(stream.bytes.data(), &checksum, sizeof checksum);
  return std::move(stream.bytes);
}

std::optional<Precompiled> load_precompiled(std::string_view bytes, std::string_view source,
                                            const CompileOptions& options) {
  if (bytes.size() < sizeof(PrecompiledHeader)) return std::nullopt;
  const PrecompiledHeader expected = header_for(source, checksum_of_precompiled(bytes));
  if (std::memcmp(bytes.data(), &expected, sizeof expected) != 0) return std::nullopt;
  ByteReader stream(bytes.substr(sizeof expected));
  Precompiled precompiled;
  UnitTraits traits{.is_precompiled = true};
  bool follows_option = false;
  transfer(stream, traits, follows_option, precompiled.warnings);
  if (follows_option && traits.strings != options.strings) return std::nullopt;
  uint32_t decoded_size = 0;
  stream.numbers(decoded_size);
  precompiled.unit = Decoder(stream.rest(), decoded_size, options.stack_limit).run(traits);
  return precompiled.unit.empty() ? std::nullopt : std::optional(std::move(precompiled));
}

std::string decode_unit(std::string_view encoded, const UnitTraits& traits, uintptr_t stack_limit) {
  return Decoder(encoded, 4 * encoded.size(), stack_limit).run(traits);
}

}  // namespace carmine
