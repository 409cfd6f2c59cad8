// Zlib::ZStream, Zlib::Deflate and Zlib::Inflate.
#include <algorithm>

#include "core/numeric/numeric.h"
#include "stdlib/zlib/stream.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"

namespace carmine {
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
