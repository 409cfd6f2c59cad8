// Zlib::GzipFile: what reading and writing share.
#include "stdlib/zlib/gzip.h"

#include "core/string/encodings.h"
#include "core/time/time.h"
#include "stdlib/definitions.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"
#include "vm/objects/fields.h"

namespace carmine::gzip {
namespace {

Value close(Context& cx, Gzip& self) {
  const Value io = finish(cx, self);
  if (responds_to(cx, io, "close"_sym)) call(cx, io, "close"_sym);
  return io;
}

template <String* Gzip::* Field>
String* header_text(Context& cx, Gzip& self) {
  String* text = self.open(cx).*Field;
  return text != nullptr ? &text->duplicate(cx) : nullptr;
}

bool is_closed(Context& /*cx*/, Gzip& self) { return self.is_closed(); }
Value io_of(Context& cx, Gzip& self) { return self.open(cx).io; }
int64_t checksum(Context& cx, Gzip& self) { return self.open(cx).checksum; }
int level(Context& cx, Gzip& self) { return self.open(cx).level; }
int system_code(Context& cx, Gzip& self) { return self.open(cx).system_code; }
bool is_synchronous(Context& cx, Gzip& self) { return self.open(cx).is_synchronous; }
bool set_synchronous(Context& cx, Gzip& self, bool wanted) { return self.open(cx).is_synchronous = wanted; }
Value modification_time(Context& cx, Gzip& self) {
  return make_time(cx, {self.open(cx).modification_time.value_or(0), 0});
}

constexpr MethodDefinition methods[] = {
    method<close>("close"),
    method<finish>("finish"),
    method<is_closed>("closed?"),
    method<io_of>("to_io"),
    method<checksum>("crc"),
    method<level>("level"),
    method<system_code>("os_code"),
    method<modification_time>("mtime"),
    method<header_text<&Gzip::name>>("orig_name"),
    method<header_text<&Gzip::comment>>("comment"),
    method<is_synchronous>("sync"),
    method<set_synchronous>("sync="),
};

}  // namespace

void fail(Context& cx, Symbol error, std::string_view message, String* input) {
  Object& exception = make_error_of(cx, module_at(cx, {"Zlib"_sym, "GzipFile"_sym, error}), join_text(cx, message));
  if (input != nullptr && !input->empty()) set_field(cx, exception, "input"_sym, *input);
  raise(cx, exception);
}

Gzip& Gzip::open(Context& cx) {
  if (is_closed()) fail(cx, "Error"_sym, "closed gzip stream");
  return *this;
}

void attach(Context& cx, Gzip& self, Value io, Keywords options) {
  self.conversion = parse_open_mode(cx, nil, options).encoding;
  self.encoding = self.conversion.external.value_or(default_external(cx));
  self.io = io;
  self.stream = &ZStream::create(cx);
  call_primitive(cx, "gzip_inherit_path"_sym, self, {io});
}

Gzip& create_for_string(Context& cx) {
  auto& gzip = create_object<Gzip>(cx, cx.builtin(Builtin::Object));
  gzip.stream = &ZStream::create(cx);
  return gzip;
}

Value finish(Context& cx, Gzip& self) {
  ZStream& stream = self.zlib(cx);
  const ScopeExit release([&] {
    if (!stream.is_running) stream.close(cx);
  });
  if (stream.deflates)
    write_footer(cx, self);
  else if (self.is_at_end(cx))
    check_footer(cx, self);
  return self.io;
}

void define_files(Context& cx, Module& zlib) {
  Module& file = define_class(cx, zlib, "GzipFile"_sym, cx.builtin(Builtin::Object));
  Module& error = define_class(cx, file, "Error"_sym, module_at(cx, {"Zlib"_sym, "Error"_sym}));
  for (const Symbol name : {"NoFooter"_sym, "CRCError"_sym, "LengthError"_sym}) define_class(cx, file, name, error);
  file.allocator = nullptr;
  define_methods(cx, file, methods);
  define_writer(cx, zlib, file);
  define_reader(cx, zlib, file);
}

}  // namespace carmine::gzip
