// Ripper parses first, and then replays the tokens and the tree as events.
#include "stdlib/ripper/ripper.h"

#include "core/string/encodings.h"
#include "frontend/lexer/indentation.h"
#include "stdlib/ripper/replay.h"
#include "support/scope_exit.h"
#include "vm/calls/dispatch.h"
#include "vm/classes/constants.h"

namespace carmine {
namespace {

Ripper& initialized(Context& cx, Ripper& self) {
  if (self.source == nullptr) raise(cx, Builtin::ArgumentError, "method called for uninitialized object");
  return self;
}

void open_source(Context& cx, Ripper& self, String& source, String& filename, int64_t first_line) {
  if (self.place) raise(cx, Builtin::ArgumentError, "Ripper#parse is not reentrant");
  if (!is_ascii_compatible(source.encoding())) raise(cx, Builtin::ArgumentError, "invalid source encoding");
  self.source = &String::create(cx, source.view(), source.encoding());
  self.filename = &filename.frozen_copy(cx);
  self.first_line = static_cast<int>(first_line);
  self.encoding = source.encoding();
  self.has_started = self.has_error = self.has_seen_end = false;
}

// The source is used up by the first call.
Value parse(Context& cx, Ripper& self) {
  if (initialized(cx, self).place) raise(cx, Builtin::ArgumentError, "Ripper#parse is not reentrant");
  const std::string_view text = std::exchange(self.has_started, true) ? "" : self.source->view();
  const SyntaxTree tree(text, {.first_line = self.first_line,
                               .stack_limit = cx.machine_stack_limit,
                               .keeps_tokens = true,
                               .encoding = self.encoding});
  if (!tree.valid() && tree.diagnostics.errors().front().id == DiagnosticId::UnknownEncoding)
    raise(cx, Builtin::ArgumentError, tree.diagnostics.errors().front().message);
  self.place = Ripper::Place{self.first_line, 0, LexerState::Beginning, {}};
  const ScopeExit finish([&] { self.place.reset(); });
  return Replay(cx, self, tree).run();
}

std::optional<int> lineno(Context& cx, Ripper& self) {
  return initialized(cx, self).place ? std::optional(self.place->line) : std::nullopt;
}
std::optional<uint32_t> column(Context& cx, Ripper& self) {
  return initialized(cx, self).place ? std::optional(self.place->column) : std::nullopt;
}
std::optional<uint16_t> state(Context& cx, Ripper& self) {
  return initialized(cx, self).place ? std::optional(self.place->state) : std::nullopt;
}
String* token(Context& cx, Ripper& self) {
  return initialized(cx, self).place ? &String::create(cx, self.place->token, self.encoding) : nullptr;
}
String& filename(Context& cx, Ripper& self) { return initialized(cx, self).filename->duplicate(cx); }
Value encoding(Context& cx, Ripper& self) { return encoding_object(cx, self.encoding); }
bool has_error(Context& /*cx*/, Ripper& self) { return self.has_error; }
bool has_seen_end(Context& /*cx*/, Ripper& self) { return self.has_seen_end; }

size_t dedent_string(Context& cx, Value /*self*/, String& line, int64_t width) {
  const size_t count = HeredocIndentation(std::max<int64_t>(width, 0)).bytes_in(line.view());
  if (count > 0) line.keep_only(cx, count, line.size() - count);
  return count;
}

String& lex_state_name(Context& cx, Value /*self*/, int64_t state) {
  static constexpr std::string_view names[] = {"BEG",   "END", "ENDARG", "ENDFN", "ARG",     "CMDARG", "MID",
                                               "FNAME", "DOT", "CLASS",  "LABEL", "LABELED", "FITEM"};
  std::string text;
  for (size_t bit = 0; bit < std::size(names); ++bit)
    if ((state >> bit & 1) != 0) text.append(text.empty() ? "" : "|").append(names[bit]);
  return String::ascii(cx, text.empty() ? "NONE" : text);
}

constexpr MethodDefinition methods[] = {
    method<parse>("parse"),
    method<lineno>("lineno"),
    method<column>("column"),
    method<state>("state"),
    method<token>("token"),
    method<filename>("filename"),
    method<encoding>("encoding"),
    method<has_error>("error?"),
    method<has_seen_end>("end_seen?"),
    private_method<dedent_string>("dedent_string"),
};
constexpr MethodDefinition functions[] = {method<dedent_string>("dedent_string"),
                                          method<lex_state_name>("lex_state_name")};
constexpr MethodDefinition primitives[] = {method<open_source>("ripper_open")};

}  // namespace

void define_ripper(Context& cx) {
  Module& klass = define_class(cx, cx.builtin(Builtin::Object), "Ripper"_sym, cx.builtin(Builtin::Object));
  klass.allocator = allocate<Ripper>;
  define_methods(cx, klass, methods);
  define_singleton_methods(cx, klass, functions);
  define_primitives(cx, primitives);
}

}  // namespace carmine
