// Matching a call's arguments to a signature, in place.
#include "vm/calls/arguments.h"

#include <algorithm>

#include "vm/backtrace.h"
#include "vm/calls/dispatch.h"
#include "vm/errors.h"
#include "vm/objects/array.h"
#include "vm/objects/fields.h"
#include "vm/objects/hash.h"
#include "vm/objects/proc.h"
#include "vm/objects/string.h"
#include "vm/protocols.h"

namespace carmine {
namespace {

class Binder {
 public:
  Binder(Context& cx, Code& code, const Method* method, Call& call)
      : cx_(cx), code_(code), signature_(code.iseq->signature), method_(method), call_(call) {}

  uint32_t bind(bool is_strict) {
    if (!is_strict) adapt_to_block();
    set_keywords_aside();
    is_strict ? check_count() : force_count();
    const uint32_t optional_given = place_positional();
    if (signature_.takes_keywords()) place_keywords();
    if (signature_.block)
      locals()[signature_.block_slot()] =
          call_.block.is_symbol() ? Value(*to_proc(cx_, Block(call_.block))) : call_.block;
    return signature_.optional > 0 ? code_.iseq->entry_points[optional_given] : 0;
  }

 private:
  Value* locals() const { return call_.arguments; }
  uint32_t least() const { return signature_.required + signature_.post; }
  uint32_t most() const { return least() + signature_.optional; }
  bool is_required_keyword(uint32_t index) const {
    return code_.iseq->locals[signature_.keyword_slot() + index].is_required_keyword != 0;
  }

  // The error comes from the callee's first line.
  [[noreturn]] void fail(String& message) {
    Object& error = make_error(cx_, Builtin::ArgumentError, message);
    force_field(cx_, error, "backtrace_record"_sym, Backtrace::capture_entering(cx_, code_, method_));
    raise(cx_, error);
  }

  void adapt_to_block() {
    if (signature_.packs) {
      const Arguments given = call_.to_arguments(cx_);
      if (given.size() == 1) return;
      call_.env_flags |= given.empty() ? Env::PackedNone : Env::PackedSeveral;
      locals()[0] = given.empty() ? nil : Value(Array::create(cx_, given));
      call_.count = 1;
      call_.has_keyword_hash = false;
    } else if (signature_.spreads && call_.count == 1 && call_.keyword_count == 0 && !call_.has_keyword_hash) {
      const Array* array = locals()[0].is<Array>() ? &locals()[0].as<Array>() : try_to_ary(cx_, locals()[0]);
      if (array == nullptr) return;
      call_.count = static_cast<uint32_t>(signature_.rest ? array->size() : std::min<size_t>(array->size(), most()));
      reserve_stack(cx_, call_.end());
      for (uint32_t i = 0; i < call_.count; ++i) locals()[i] = (*array)[i];
    }
  }

  // Named values move to beyond the locals, out of the way.
  void set_keywords_aside() {
    Value* beyond = std::max(call_.end(), locals() + code_.local_count);
    reserve_stack(cx_, beyond + call_.keyword_count);
    if (call_.keyword_count == 0 && !call_.has_keyword_hash) return;
    if (signature_.refuses_keywords) fail(join_text(cx_, "no keywords accepted"));
    if (!signature_.takes_keywords()) {
      call_.to_arguments(cx_);
      if (code_.is_ruby2_keywords) call_.end()[-1].as_object().flags |= Hash::HoldsKeywords;
    } else if (call_.has_keyword_hash) {
      keyword_hash_ = &locals()[--call_.count].as<Hash>();
    } else {
      call_.count -= call_.keyword_count;
      for (uint32_t i = 0; i < call_.keyword_count; ++i) beyond[i] = call_.end()[i];
      keyword_values_ = {beyond, call_.keyword_count};
    }
  }

  void check_count() {
    if (call_.count >= least() && (signature_.rest || call_.count <= most())) [[likely]]
      return;
    String& message = arity_message(cx_, call_.count, least(), signature_.rest ? unlimited : most());
    Vector<Symbol> required;
    for (uint32_t i = 0; i < signature_.keywords; ++i)
      if (is_required_keyword(i)) required.push_back(code_.keywords[i]);
    if (required.empty()) fail(message);
    message.replace_bytes(cx_, message.size() - 1, 1,
                          required.size() == 1 ? "; required keyword: " : "; required keywords: ");
    for (const Symbol& name : required)
      message.append(cx_, join_text(cx_, name, &name == &required.back() ? ")" : ", "));
    fail(message);
  }

  void force_count() {
    while (call_.count < least()) locals()[call_.count++] = nil;
    if (!signature_.rest) call_.count = std::min(call_.count, most());
  }

  // Returns how many optional arguments were given.
  uint32_t place_positional() {
    const uint32_t optional_given = std::min(call_.count - least(), signature_.optional);
    Value* leading_end = locals() + signature_.required + optional_given;
    Value* post = call_.end() - signature_.post;
    const Value rest = signature_.rest ? Value(Array::create(cx_, {leading_end, post})) : nil;
    if (signature_.post > 0) std::memmove(locals() + signature_.post_slot(), post, signature_.post * sizeof(Value));
    std::fill(leading_end, locals() + signature_.rest_slot(), nil);
    if (signature_.rest) locals()[signature_.rest_slot()] = rest;
    std::fill(locals() + signature_.keyword_slot(), locals() + code_.local_count, nil);
    return optional_given;
  }

  // A keyword that was not given is undefined until the code gives it its default.
  void place_keywords() {
    Value* slots = locals() + signature_.keyword_slot();
    for (uint32_t i = 0; i < signature_.keywords; ++i)
      slots[i] = keyword_hash_ != nullptr ? keyword_hash_->remove(cx_, code_.keywords[i]) : undefined;
    Hash* others = keyword_hash_;
    for (size_t given = 0; given < keyword_values_.size(); ++given) {
      const size_t index =
          std::find(code_.keywords, code_.keywords + signature_.keywords, call_.keyword_names[given]) - code_.keywords;
      if (index < signature_.keywords) {
        slots[index] = keyword_values_[given];
        continue;
      }
      if (others == nullptr) others = &Hash::create(cx_, keyword_values_.size() - given);
      others->set(cx_, call_.keyword_names[given], keyword_values_[given]);
    }
    check_keywords(slots, others);
    if (signature_.keyword_rest)
      locals()[signature_.keyword_rest_slot()] = others != nullptr ? Value(*others) : empty_keyword_rest(cx_, code_);
  }

  void check_keywords(const Value* slots, Hash* others) {
    Vector<Value> names;
    for (uint32_t i = 0; i < signature_.keywords; ++i)
      if (slots[i].is_undefined() && is_required_keyword(i)) names.push_back(code_.keywords[i]);
    if (!names.empty()) fail(keywords_message(cx_, "missing", names));
    if (signature_.keyword_rest || others == nullptr || others->empty()) return;
    others->for_each([&](Value key, Value /*value*/) { names.push_back(key); });
    fail(keywords_message(cx_, "unknown", names));
  }

  Context& cx_;
  Code& code_;
  const Signature& signature_;
  const Method* method_;
  Call& call_;
  Hash* keyword_hash_ = nullptr;
  std::span<const Value> keyword_values_;
};

}  // namespace

uint32_t bind_arguments(Context& cx, Code& code, const Method* method, Call& call, bool is_strict) {
  return Binder(cx, code, method, call).bind(is_strict);
}

}  // namespace carmine
