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

String& empty_bytes(Context& cx) { return String::create(cx, "", Encoding::Binary); }
const Bytef* bytes_of(const String& string) { return reinterpret_cast<const Bytef*>(string.data()); }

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

namespace {

// With a block, the last chunk waits for the end of the stream.
String* deliver(Context& cx, ZStream& self, Block block) {
  if (!block.given()) return &self.ready(cx).take_output(cx);
  if (self.ready(cx).is_finished) yield(cx, block, {self.take_output(cx)});
  return nullptr;
}

String* finish(Context& cx, ZStream& self, Block block) {
  self.run(cx, Z_FINISH, block);
  return deliver(cx, self, block);
}

// Nil ends the stream.
void feed(Context& cx, ZStream& self, Value data, int flush, Block block) {
  if (data.is_nil()) return self.run(cx, Z_FINISH, block);
  self.add_input(cx, to_str(cx, data));
  if (!self.input->empty() || (self.deflates && flush != Z_NO_FLUSH)) self.run(cx, flush, block);
}

void close(Context& cx, ZStream& self) { self.ready(cx).close(cx); }
void reset(Context& cx, ZStream& self) { self.reset(cx); }
bool is_closed(Context& /*cx*/, ZStream& self) { return !self.is_open; }
bool is_finished(Context& cx, ZStream& self) { return self.ready(cx).is_finished; }
size_t waiting_input(Context& cx, ZStream& self) { return self.is_open ? self.ready(cx).input->size() : 0; }
size_t free_output(Context& /*cx*/, ZStream& self) { return self.state.avail_out; }
size_t total_in(Context& cx, ZStream& self) { return self.ready(cx).state.total_in; }
size_t total_out(Context& cx, ZStream& self) { return self.ready(cx).state.total_out; }
size_t checksum(Context& cx, ZStream& self) { return self.ready(cx).state.adler; }
int data_type(Context& cx, ZStream& self) { return self.ready(cx).state.data_type; }
String& flush_input(Context& cx, ZStream& self) {
  return self.is_open ? self.ready(cx).take_input(cx) : empty_bytes(cx);
}
String* flush_output(Context& cx, ZStream& self, Block block) {
  return self.is_open ? deliver(cx, self, block) : &empty_bytes(cx);
}

Value reserve_output(Context& cx, ZStream& self, Value size) {
  const auto room = static_cast<unsigned>(to_int32(cx, size));
  self.ready(cx).output->reserve(cx, self.output->size() + room);
  self.state.avail_out = room;
  return size;
}

void initialize_deflate(Context& cx, ZStream& self, std::optional<Value> level, std::optional<Value> window_bits,
                        std::optional<Value> memory_level, std::optional<Value> strategy) {
  const ZStream::Settings usual;
  self.open_for_deflating(cx,
                          {int_option(cx, level, usual.level), int_option(cx, window_bits, usual.window_bits),
                           int_option(cx, memory_level, usual.memory_level), int_option(cx, strategy, usual.strategy)});
}

ZStream& copy_deflate(Context& cx, ZStream& self, ZStream& other) {
  if (&self == &other) return self;
  check_frozen(cx, self);
  self.open_as_copy(cx, other);
  return self;
}

String* deflate_more(Context& cx, ZStream& self, Value data, std::optional<Value> flush, Block block) {
  feed(cx, self, data, int_option(cx, flush, Z_NO_FLUSH), block);
  return deliver(cx, self, block);
}

ZStream& append_to_deflate(Context& cx, ZStream& self, Value data) {
  feed(cx, self, data, Z_NO_FLUSH, {});
  return self;
}

String* flush_deflate(Context& cx, ZStream& self, std::optional<Value> flush, Block block) {
  return deflate_more(cx, self, empty_bytes(cx), Value::fixnum(int_option(cx, flush, Z_SYNC_FLUSH)), block);
}

void set_parameters(Context& cx, ZStream& self, Value level_argument, Value strategy_argument) {
  const int level = int_option(cx, level_argument, Z_DEFAULT_COMPRESSION);
  const int strategy = int_option(cx, strategy_argument, Z_DEFAULT_STRATEGY);
  // zlib would end the block itself, but only if there were room for it.
  if (self.ready(cx).state.total_in > 0) self.run(cx, Z_BLOCK);
  Bytef rest[64];
  self.state.avail_in = 0;
  self.state.next_out = rest;
  self.state.avail_out = sizeof rest;
  const int status = deflateParams(&self.state, level, strategy);
  self.output->append_bytes(cx, {reinterpret_cast<char*>(rest), sizeof rest - self.state.avail_out});
  self.check(cx, status);
}

String& set_deflate_dictionary(Context& cx, ZStream& self, String& dictionary) {
  self.check(cx, deflateSetDictionary(&self.ready(cx).state, bytes_of(dictionary), dictionary.size()));
  return dictionary;
}

void initialize_inflate(Context& cx, ZStream& self, std::optional<Value> window_bits) {
  self.open_for_inflating(cx, int_option(cx, window_bits, MAX_WBITS));
}

// What follows the end of the stream passes through as it is.
void pass_through(Context& cx, ZStream& self) {
  if (self.ready(cx).is_finished) self.output->append_bytes(cx, self.take_input(cx).view());
}

ZStream& append_to_inflate(Context& cx, ZStream& self, Value data) {
  if (!self.ready(cx).is_finished)
    feed(cx, self, data, Z_SYNC_FLUSH, {});
  else if (!data.is_nil())
    self.add_input(cx, to_str(cx, data));
  pass_through(cx, self);
  return self;
}

String* inflate_more(Context& cx, ZStream& self, Value data, Keywords options, Block block) {
  options.allow_only(cx, {"buffer"_sym});
  const Value given_buffer = options.get(cx, "buffer"_sym, nil);
  String* buffer = given_buffer.is_nil() ? nullptr : &to_str(cx, given_buffer);
  String* result = nullptr;
  if (!self.ready(cx).is_finished) {
    feed(cx, self, data, Z_SYNC_FLUSH, block);
    result = deliver(cx, self, block);
    if (self.is_open) pass_through(cx, self);
  } else if (data.is_nil()) {
    result = deliver(cx, self, block);
  } else {
    append_to_inflate(cx, self, data);
    result = &empty_bytes(cx);
  }
  if (buffer == nullptr || result == nullptr) return result;
  buffer->assign(cx, *result);
  return buffer;
}

String& set_inflate_dictionary(Context& cx, ZStream& self, String& dictionary) {
  self.check(cx, inflateSetDictionary(&self.ready(cx).state, bytes_of(dictionary), dictionary.size()));
  if (!self.input->empty()) self.run(cx, Z_SYNC_FLUSH);
  return dictionary;
}

void add_dictionary(Context& cx, ZStream& self, String& dictionary) {
  if (self.dictionaries == nullptr) self.dictionaries = &Hash::create(cx);
  self.dictionaries->set(cx, Value::fixnum(static_cast<int64_t>(adler32_z(1, bytes_of(dictionary), dictionary.size()))),
                         dictionary.frozen_copy(cx));
}

bool synchronize(Context& cx, ZStream& self, String& data) {
  self.add_input(cx, data);
  const size_t offered = std::min<size_t>(self.input->size(), UINT_MAX);
  self.state.next_in = bytes_of(*self.input);
  self.state.avail_in = offered;
  const int status = inflateSync(&self.state);
  const size_t skipped = offered - self.state.avail_in;
  self.input->keep_only(cx, skipped, self.input->size() - skipped);
  if (status != Z_DATA_ERROR && status != Z_BUF_ERROR) self.check(cx, status);
  return status == Z_OK;
}

bool is_at_sync_point(Context& cx, ZStream& self) { return inflateSyncPoint(&self.ready(cx).state) == 1; }

template <typename Open>
String* process_whole(Context& cx, String& data, Block block, Open open) {
  // Only a block could leave its fiber for good, so without one the stream needs no finalizer.
  ZStream on_stack;
  ZStream& stream = block.given() ? ZStream::create(cx) : on_stack;
  const ScopeExit release([&] { stream.close(cx); });
  open(stream);
  stream.add_input(cx, data);
  return finish(cx, stream, block);
}

String* deflate_whole(Context& cx, Value /*self*/, String& data, std::optional<Value> level, Block block) {
  const ZStream::Settings settings{int_option(cx, level, Z_DEFAULT_COMPRESSION)};
  return process_whole(cx, data, block, [&](ZStream& stream) { stream.open_for_deflating(cx, settings); });
}

String* inflate_whole(Context& cx, Value /*self*/, String& data, Block block) {
  return process_whole(cx, data, block, [&](ZStream& stream) { stream.open_for_inflating(cx, MAX_WBITS); });
}

constexpr MethodDefinition stream_methods[] = {
    method<close>("close", "end"),
    method<is_closed>("closed?", "ended?"),
    method<is_finished>("finished?", "stream_end?"),
    method<reset>("reset"),
    method<finish>("finish"),
    method<waiting_input>("avail_in"),
    method<free_output>("avail_out"),
    method<reserve_output>("avail_out="),
    method<total_in>("total_in"),
    method<total_out>("total_out"),
    method<checksum>("adler"),
    method<data_type>("data_type"),
    method<flush_input>("flush_next_in"),
    method<flush_output>("flush_next_out"),
};

constexpr MethodDefinition deflate_methods[] = {
    private_method<initialize_deflate>("initialize"),
    private_method<copy_deflate>("initialize_copy"),
    method<deflate_more>("deflate"),
    method<append_to_deflate>("<<"),
    method<flush_deflate>("flush"),
    method<set_parameters>("params"),
    method<set_deflate_dictionary>("set_dictionary"),
};

constexpr MethodDefinition inflate_methods[] = {
    private_method<initialize_inflate>("initialize"),
    method<inflate_more>("inflate"),
    method<append_to_inflate>("<<"),
    method<set_inflate_dictionary>("set_dictionary"),
    method<add_dictionary>("add_dictionary"),
    method<synchronize>("sync"),
    method<is_at_sync_point>("sync_point?"),
};

constexpr MethodDefinition deflate_functions[] = {method<deflate_whole>("deflate")};
constexpr MethodDefinition inflate_functions[] = {method<inflate_whole>("inflate")};

}  // namespace

void define_streams(Context& cx, Module& zlib) {
  Module& error = define_class(cx, zlib, "Error"_sym, cx.builtin(Builtin::StandardError));
  for (const ErrorClass& row : error_classes) define_class(cx, zlib, row.name, error);
  define_class(cx, zlib, "InProgressError"_sym, error);

  Module& stream = define_class(cx, zlib, "ZStream"_sym, cx.builtin(Builtin::Object));
  stream.allocator = nullptr;
  define_methods(cx, stream, stream_methods);
  auto define_direction = [&](Symbol name, MethodTable methods, MethodTable functions) {
    Module& klass = define_class(cx, zlib, name, stream);
    klass.allocator = allocate<ZStream>;
    define_methods(cx, klass, methods);
    define_singleton_methods(cx, klass, functions);
    define_singleton_methods(cx, zlib, functions);
  };
  define_direction("Deflate"_sym, deflate_methods, deflate_functions);
  define_direction("Inflate"_sym, inflate_methods, inflate_functions);
}

}  // namespace carmine
