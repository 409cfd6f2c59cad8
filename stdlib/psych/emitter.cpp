#include <yaml.h>

#include <climits>

#include "core/io/file/file.h"
#include "core/numeric/numeric.h"
#include "core/string/encodings.h"
#include "stdlib/callbacks.h"
#include "stdlib/psych/psych.h"
#include "support/scope_exit.h"
#include "vm/calls/call.h"

namespace carmine {
namespace {

struct Emitter : NativeObject<Emitter> {
  void finalize() { yaml_emitter_delete(&emitter); }

  yaml_emitter_t emitter = {};
  Value io;
  bool is_writing = false;
};

int write_to_io(void* /*data*/, unsigned char* buffer, size_t size) {
  return static_cast<int>(Callbacks::run([&](Context& cx, Value io) {
    call(cx, io, "write"_sym, {String::create(cx, {reinterpret_cast<char*>(buffer), size})});
  }));
}

Value allocate_emitter(Context& cx, Module& klass) {
  auto& self = create_object<Emitter>(cx, klass);
  if (yaml_emitter_initialize(&self.emitter) == 0) throw std::bad_alloc();
  heap::count_outside_bytes(size_t{48} << 10);  // Its buffers.
  yaml_emitter_set_unicode(&self.emitter, 1);
  yaml_emitter_set_indent(&self.emitter, 2);
  yaml_emitter_set_output(&self.emitter, write_to_io, &self);
  return self;
}

// `make` is libyaml's function that makes the event from `fields`.
template <typename Make, typename... Fields>
Emitter& emit(Context& cx, Emitter& self, Make make, Fields... fields) {
  if (self.is_writing) raise(cx, Builtin::RuntimeError, "the emitter is writing");
  yaml_event_t event;
  if (make(&event, fields...) == 0) raise(cx, Builtin::ArgumentError, "invalid byte sequence in UTF-8");
  self.is_writing = true;
  const ScopeExit done([&] { self.is_writing = false; });
  bool succeeded = false;
  Callbacks::allow(cx, self.io, [&] { succeeded = yaml_emitter_emit(&self.emitter, &event) != 0; });
  if (self.emitter.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (!succeeded) raise(cx, Builtin::RuntimeError, self.emitter.problem);
  return self;
}

String& in_utf8(Context& cx, Value text) {
  if (!text.is<String>()) raise_wrong_type(cx, text, "String");
  auto& string = text.as<String>();
  return string.encoding() == Encoding::Utf8 || string.is_ascii() ? string : try_transcode(cx, string, Encoding::Utf8);
}

// libyaml copies it, and never writes to it.
yaml_char_t* bytes_of(const String& text) { return reinterpret_cast<yaml_char_t*>(const_cast<char*>(text.data())); }

// An anchor or a tag.
yaml_char_t* name_or_null(Context& cx, Value name) {
  return name.is_nil() ? nullptr : reinterpret_cast<yaml_char_t*>(const_cast<char*>(c_string(cx, in_utf8(cx, name))));
}

Array& checked_array(Context& cx, Value list) {
  if (!list.is<Array>()) raise_wrong_type(cx, list, "Array");
  return list.as<Array>();
}

Emitter& start_stream(Context& cx, Emitter& self, Value encoding) {
  if (!encoding.is_fixnum()) raise_wrong_type(cx, encoding, "Integer");
  const bool is_known = encoding.as_fixnum() >= 0 && encoding.as_fixnum() <= YAML_UTF16BE_ENCODING;
  return emit(cx, self, yaml_stream_start_event_initialize,
              is_known ? static_cast<yaml_encoding_t>(encoding.as_fixnum()) : YAML_ANY_ENCODING);
}

Emitter& start_document(Context& cx, Emitter& self, Value version, Value tags, bool is_implicit) {
  const Array& numbers = checked_array(cx, version);
  yaml_version_directive_t directive = {};
  if (!numbers.empty()) directive = {to_int32(cx, numbers.at(0)), to_int32(cx, numbers.at(1))};
  Vector<String*> texts;
  for (size_t i = 0; tags.is_truthy() && i < checked_array(cx, tags).size(); ++i) {
    const Array& pair = checked_array(cx, tags.as<Array>()[i]);
    if (pair.size() < 2) raise(cx, Builtin::RuntimeError, "tag tuple must be of length 2");
    for (const int part : {0, 1}) texts.push_back(&in_utf8(cx, to_str(cx, pair.at(part))));
  }
  std::vector<yaml_tag_directive_t> directives;
  for (size_t i = 0; i < texts.size(); i += 2) directives.push_back({bytes_of(*texts[i]), bytes_of(*texts[i + 1])});
  return emit(cx, self, yaml_document_start_event_initialize, numbers.empty() ? nullptr : &directive, directives.data(),
              directives.data() + directives.size(), is_implicit);
}

// A style that libyaml does not know leaves the choice to it.
template <typename Style>
Style to_style(int64_t number, Style last) {
  return static_cast<Style>(number >= 0 && number <= last ? number : 0);
}

Emitter& scalar(Context& cx, Emitter& self, Value value, Value anchor, Value tag, bool is_plain, bool is_quoted,
                int64_t style) {
  const String& text = in_utf8(cx, value);
  if (text.size() > INT_MAX) raise(cx, Builtin::RangeError, "a YAML scalar must be under 2 GiB");
  return emit(cx, self, yaml_scalar_event_initialize, name_or_null(cx, anchor), name_or_null(cx, tag), bytes_of(text),
              static_cast<int>(text.size()), is_plain, is_quoted, to_style(style, YAML_FOLDED_SCALAR_STYLE));
}

template <auto Make, auto LastStyle>
Emitter& start_collection(Context& cx, Emitter& self, Value anchor, Value tag, bool is_implicit, int64_t style) {
  return emit(cx, self, Make, name_or_null(cx, anchor), name_or_null(cx, tag), is_implicit, to_style(style, LastStyle));
}

template <auto Make>
Emitter& end(Context& cx, Emitter& self) {
  return emit(cx, self, Make);
}

Emitter& end_document(Context& cx, Emitter& self, bool is_implicit) {
  return emit(cx, self, yaml_document_end_event_initialize, is_implicit);
}

Emitter& alias(Context& cx, Emitter& self, Value anchor) {
  return emit(cx, self, yaml_alias_event_initialize, name_or_null(cx, in_utf8(cx, anchor)));
}

bool is_canonical(Context& /*cx*/, Emitter& self) { return self.emitter.canonical != 0; }
int indentation(Context& /*cx*/, Emitter& self) { return self.emitter.best_indent; }
int line_width(Context& /*cx*/, Emitter& self) { return self.emitter.best_width; }
void set_canonical(Context& /*cx*/, Emitter& self, Value wanted) {
  yaml_emitter_set_canonical(&self.emitter, wanted == true_value);
}
void set_indentation(Context& cx, Emitter& self, Value size) {
  yaml_emitter_set_indent(&self.emitter, to_int32(cx, size));
}
void set_line_width(Context& cx, Emitter& self, Value width) {
  yaml_emitter_set_width(&self.emitter, to_int32(cx, width));
}

void initialize(Context& cx, Emitter& self, Value io, std::optional<Value> options) {
  self.io = io;
  if (!options) return;
  set_line_width(cx, self, call(cx, *options, "line_width"_sym));
  set_indentation(cx, self, call(cx, *options, "indentation"_sym));
  set_canonical(cx, self, call(cx, *options, "canonical"_sym));
}

constexpr MethodDefinition methods[] = {
    private_method<initialize>("initialize"),
    method<start_stream>("start_stream"),
    method<end<yaml_stream_end_event_initialize>>("end_stream"),
    method<start_document>("start_document"),
    method<end_document>("end_document"),
    method<scalar>("scalar"),
    method<start_collection<yaml_sequence_start_event_initialize, YAML_FLOW_SEQUENCE_STYLE>>("start_sequence"),
    method<end<yaml_sequence_end_event_initialize>>("end_sequence"),
    method<start_collection<yaml_mapping_start_event_initialize, YAML_FLOW_MAPPING_STYLE>>("start_mapping"),
    method<end<yaml_mapping_end_event_initialize>>("end_mapping"),
    method<alias>("alias"),
    method<is_canonical>("canonical"),
    method<set_canonical>("canonical="),
    method<indentation>("indentation"),
    method<set_indentation>("indentation="),
    method<line_width>("line_width"),
    method<set_line_width>("line_width="),
};

}  // namespace

void define_yaml_emitter(Context& cx, Module& psych) {
  Module& klass =
      define_class(cx, psych, "Emitter"_sym, define_class(cx, psych, "Handler"_sym, cx.builtin(Builtin::Object)));
  klass.allocator = allocate_emitter;
  define_methods(cx, klass, methods);
}

}  // namespace carmine
