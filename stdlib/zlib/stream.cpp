#include "stdlib/zlib/stream.h"

#include <algorithm>

#include "core/fiber/offloading.h"
#include "core/numeric/numeric.h"
#include "stdlib/definitions.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/concurrency/thread.h"
#include "vm/interpreter/unwinding.h"

namespace carmine {
namespace {

constexpr size_t yielded_chunk_size = 16384;
// One call of zlib reads and writes at most this much, so that interrupts do not wait long.
constexpr size_t largest_step = size_t{1} << 20;
// Less input than this is not worth giving up the engine's lock for.
constexpr size_t least_unlocked_input = 8192;

struct ErrorClass {
  int status;
  Symbol name;
};
constexpr ErrorClass error_classes[] = {
    {Z_STREAM_END, "StreamEnd"_sym},       {Z_NEED_DICT, "NeedDict"_sym}, {Z_DATA_ERROR, "DataError"_sym},
    {Z_STREAM_ERROR, "StreamError"_sym},   {Z_MEM_ERROR, "MemError"_sym}, {Z_BUF_ERROR, "BufError"_sym},
    {Z_VERSION_ERROR, "VersionError"_sym},
};

// What closed streams have given back. A new one that takes its place brings no collection nearer.
struct ReleasedMemory {
  size_t bytes;
};

size_t memory_of(const ZStream& stream) { return size_t{stream.deflates ? 256U : 40U} << 10; }

// Of the waiting input. Inflating starts with a sample, and then goes by its ratio, so that the output moves only once.
size_t likely_output_size(const ZStream& stream) {
  constexpr size_t sample_size = 16384;
  const size_t waiting = std::min(stream.input->size(), largest_step);
  if (stream.deflates) return waiting / 2;
  if (stream.state.total_out < sample_size || stream.state.total_in == 0) return std::min(4 * waiting, sample_size);
  return waiting * (8 * stream.state.total_out / stream.state.total_in) / 7;
}

}  // namespace

void ZStream::check(Context& cx, int status) const {
  if (status == Z_OK) return;
  const auto* found = std::ranges::find(error_classes, status, &ErrorClass::status);
  raise(cx, module_at(cx, {"Zlib"_sym, found != std::end(error_classes) ? found->name : "Error"_sym}),
        state.msg != nullptr ? state.msg : zError(status));
}

void ZStream::prepare(Context& cx, bool for_deflating) {
  if (is_open) ready(cx).close(cx);
  state = {};
  deflates = for_deflating;
  is_finished = false;
  input = &empty_bytes(cx);
  output = &empty_bytes(cx);
}

void ZStream::finish_opening(Context& cx, int status) {
  check(cx, status);
  is_open = true;
  size_t& released = cx.state<ReleasedMemory>().bytes;
  const size_t reused = std::min(released, memory_of(*this));
  released -= reused;
  heap::count_outside_bytes(memory_of(*this) - reused);
}

void ZStream::open_for_deflating(Context& cx, const Settings& settings) {
  prepare(cx, true);
  finish_opening(cx, deflateInit2(&state, settings.level, Z_DEFLATED, settings.window_bits, settings.memory_level,
                                  settings.strategy));
}

void ZStream::open_for_inflating(Context& cx, int window_bits) {
  prepare(cx, false);
  finish_opening(cx, inflateInit2(&state, window_bits));
}

void ZStream::open_as_copy(Context& cx, ZStream& other) {
  prepare(cx, true);
  finish_opening(cx, other.ready(cx).deflates ? deflateCopy(&state, &other.state) : Z_STREAM_ERROR);
  is_finished = other.is_finished;
  input = &other.input->duplicate(cx);
  output = &other.output->duplicate(cx);
}

ZStream& ZStream::ready(Context& cx) {
  if (!is_open) raise(cx, module_at(cx, {"Zlib"_sym, "Error"_sym}), "stream is not ready");
  if (is_running) raise(cx, module_at(cx, {"Zlib"_sym, "InProgressError"_sym}), "zlib stream is in progress");
  return *this;
}

void ZStream::reset(Context& cx) {
  check(cx, ready(cx).deflates ? deflateReset(&state) : inflateReset(&state));
  is_finished = false;
  state.avail_out = 0;
  take_input(cx);
  take_output(cx);
}

void ZStream::close(Context& cx) {
  if (is_open) cx.state<ReleasedMemory>().bytes += memory_of(*this);
  finalize();
}

void ZStream::finalize() {
  if (std::exchange(is_open, false)) deflates ? deflateEnd(&state) : inflateEnd(&state);
}

void ZStream::add_input(Context& cx, String& bytes) {
  if (ready(cx).input->empty())
    input = &bytes.duplicate(cx);
  else
    input->append_bytes(cx, bytes.view());
}

String& ZStream::take_input(Context& cx) {
  input->set_encoding(cx, Encoding::Binary);
  return *std::exchange(input, &empty_bytes(cx));
}

String& ZStream::take_output(Context& cx) {
  state.avail_out = 0;
  return *std::exchange(output, &empty_bytes(cx));
}

int ZStream::step(Context& cx, int flush, size_t room) {
  const size_t offered = std::min(input->size(), largest_step);
  const size_t old_size = output->size();
  output->resize(cx, old_size + room);
  state.next_in = bytes_of(*input);
  state.avail_in = offered;
  state.next_out = reinterpret_cast<Bytef*>(output->mutable_data(cx)) + old_size;
  state.avail_out = room;
  if (offered < input->size()) flush = Z_NO_FLUSH;
  int status = Z_OK;
  bool was_interrupted = false;
  auto work = [&] { status = deflates ? deflate(&state, flush) : inflate(&state, flush); };
  {
    is_running = true;
    const ScopeExit done([&] { is_running = false; });
    if (offered < least_unlocked_input)
      work();
    else
      was_interrupted = !finishes(cx, [&] { offload(cx, work); });
  }
  output->resize(cx, old_size + room - state.avail_out);
  const size_t consumed = offered - state.avail_in;
  input->keep_only(cx, consumed, input->size() - consumed);
  if (was_interrupted) throw Unwinding{};
  return status;
}

bool ZStream::supply_dictionary(Context& cx) {
  const Value checksum = Value::fixnum(static_cast<int64_t>(state.adler));
  auto* dictionary = dictionaries != nullptr ? dictionaries->find(cx, checksum).try_as<String>() : nullptr;
  if (dictionary != nullptr) check(cx, inflateSetDictionary(&state, bytes_of(*dictionary), dictionary->size()));
  return dictionary != nullptr;
}

void ZStream::run(Context& cx, int flush, Block block) {
  for (;; check_interrupts(cx)) {
    if (block.given() && ready(cx).output->size() >= yielded_chunk_size) yield(cx, block, {take_output(cx)});
    const size_t likely_size = likely_output_size(ready(cx));
    const size_t room = block.given() && output->size() < yielded_chunk_size
                            ? yielded_chunk_size - output->size()
                            : std::clamp(std::max(likely_size, output->size() / 2), size_t{256}, largest_step);
    const int status = step(cx, flush, room);
    if (status == Z_STREAM_END) break;
    if (status == Z_NEED_DICT && supply_dictionary(cx)) continue;
    if (status != Z_BUF_ERROR) check(cx, status);
    if (state.avail_out == 0 || (status == Z_OK && !input->empty())) continue;
    if (flush == Z_FINISH) check(cx, Z_BUF_ERROR);
    return;
  }
  is_finished = true;
}

int int_option(Context& cx, std::optional<Value> value, int otherwise) {
  return value.value_or(nil).is_nil() ? otherwise : to_int32(cx, *value);
}

void define_errors(Context& cx, Module& zlib) {
  Module& error = define_class(cx, zlib, "Error"_sym, cx.builtin(Builtin::StandardError));
  for (const ErrorClass& row : error_classes) define_class(cx, zlib, row.name, error);
  define_class(cx, zlib, "InProgressError"_sym, error);
}

}  // namespace carmine
