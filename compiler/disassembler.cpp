#include <bit>
#include <charconv>
#include <vector>

#include "compiler/iseq.h"

namespace carmine {
namespace {

std::string padded(uint32_t index) {
  const std::string digits = std::to_string(index);
  return std::string(digits.size() < 4 ? 4 - digits.size() : 0, '0') + digits;
}

std::string quoted(std::string_view text) {
  std::string out = "\"";
  for (char c : text) out += c == '\n' ? std::string("\\n") : std::string(1, c);
  return out + '"';
}

class Disassembler {
 public:
  std::string run(const ISeq& iseq) {
    print(iseq);
    return std::move(out_);
  }

 private:
  const ISeq& current() const { return *nesting_.back(); }

  void print(const ISeq& iseq) {
    static constexpr std::string_view kinds[] = {"program", "class", "method", "block", "eval"};
    nesting_.push_back(&iseq);
    out_.append("== ").append(kinds[static_cast<size_t>(iseq.kind)]);
    if (!iseq.name().empty()) out_.append(" ").append(iseq.name());
    out_ += " (line " + std::to_string(iseq.position.line) + ", stack " + std::to_string(iseq.max_depth) + ")\n";
    print_tables(iseq);
    if (iseq.is_deferred()) out_ += "deferred\n";
    for (uint32_t i = 0; i < iseq.instructions.size(); ++i) {
      const Instruction& instruction = iseq.instructions[i];
      out_ += padded(i) + " " + describe(instruction);
      if (instruction.starts_line) out_ += "  ; line " + std::to_string(iseq.positions[i].line);
      out_ += '\n';
    }
    for (uint32_t i = 0; i < iseq.children.size(); ++i) {
      out_ += '\n';
      print(iseq.child(i));
    }
    nesting_.pop_back();
  }

  void print_tables(const ISeq& iseq) {
    static constexpr std::string_view kinds[] = {"rescue", "ensure", "break", "rescue-running", "ensure-running"};
    for (uint32_t slot = 0; slot < iseq.locals.size(); ++slot)
      out_.append(slot == 0 ? "slots:" : "").append(" " + std::to_string(slot) + ":").append(iseq.local_name(slot));
    if (iseq.locals.size() > 0) out_ += '\n';
    for (uint32_t i = 0; i < iseq.entry_points.size(); ++i)
      out_ += "entry with " + std::to_string(i) + " optional: " + padded(iseq.entry_points[i]) + "\n";
    for (const CatchEntry& entry : iseq.catch_table) {
      out_.append("catch ")
          .append(kinds[static_cast<size_t>(entry.kind)])
          .append(" " + padded(entry.begin) + "..." + padded(entry.end));
      if (entry.kind <= CatchEntry::Kind::Break) out_ += " -> " + padded(entry.target);
      out_ += " depth " + std::to_string(entry.depth) + "\n";
    }
  }

  std::string describe(const Instruction& instruction) const {
    const InstructionInfo& info = info_of(instruction.opcode);
    std::string out(info.name);
    for (const std::string& operand :
         {describe(instruction, info.first, instruction.first), describe(instruction, info.second, instruction.second)})
      if (!operand.empty()) out += " " + operand;
    return out;
  }

  std::string describe(const Instruction& instruction, OperandKind kind, uint32_t operand) const {
    switch (kind) {
      case OperandKind::None:
      case OperandKind::HighBits: return {};
      case OperandKind::Number: return std::to_string(operand);
      case OperandKind::Integer: return std::to_string(static_cast<int64_t>(instruction.wide_operand()));
      case OperandKind::Float: {
        char digits[32];
        return {digits, std::to_chars(digits, std::end(digits), std::bit_cast<double>(instruction.wide_operand())).ptr};
      }
      case OperandKind::Text: return quoted(current().text(operand));
      case OperandKind::Name: return std::string(current().text(operand));
      case OperandKind::Encoding: return operand == static_cast<uint32_t>(LiteralEncoding::Utf8) ? "utf-8" : "";
      case OperandKind::Slot:
        return describe_slot(operand,
                             info_of(instruction.opcode).second == OperandKind::Depth ? instruction.second : 0);
      case OperandKind::Depth: return operand == 0 ? "" : "up " + std::to_string(operand);
      case OperandKind::Call: return describe_call(current().calls[operand]);
      case OperandKind::Child: return operand == no_child ? "" : "child " + std::to_string(operand);
      case OperandKind::Target: return padded(operand);
      case OperandKind::Table: break;
    }
    std::string cases;
    for (const SwitchCase& entry : current().switch_tables[operand])
      cases += "[" + describe(entry.literal) + " -> " + padded(entry.target) + "]";
    return cases;
  }

  std::string describe_slot(uint32_t slot, uint32_t depth) const {
    if (depth >= nesting_.size()) return std::to_string(slot);
    return std::to_string(slot) + ":" + std::string(nesting_[nesting_.size() - 1 - depth]->local_name(slot));
  }

  std::string describe_call(const CallDescription& call) const {
    static constexpr std::string_view flags[] = {"self", "private",   "variable", "*",      "**",
                                                 "&",    "primitive", "implicit", "unpack", "on-block"};
    std::string out = std::string(current().text(call.name)) + "/" + std::to_string(call.argument_count);
    for (uint32_t i = 0; i < call.keyword_count; ++i)
      out.append(" ").append(current().text(call.first_keyword + i)).append(":");
    for (size_t bit = 0; bit < std::size(flags); ++bit)
      if ((call.flags >> bit & 1) != 0 && (bit != 1 || !call.has(CallDescription::ImplicitReceiver)))
        out.append(" ").append(flags[bit]);
    return out;
  }

  std::string out_;
  std::vector<const ISeq*> nesting_;
};

}  // namespace

std::string disassemble(const ISeq& iseq) { return Disassembler().run(iseq); }

}  // namespace carmine
