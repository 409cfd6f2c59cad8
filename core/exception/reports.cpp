// The text that tells a person about an exception.
#include <unistd.h>

#include <cstdio>

#include "core/exception/exception.h"
#include "vm/binding.h"
#include "vm/calls/call.h"
#include "vm/classes/constants.h"
#include "vm/globals.h"
#include "vm/interpreter/unwinding.h"
#include "vm/objects/fields.h"

namespace carmine {
namespace {

// Of the backtrace of a SystemStackError, only the two ends are shown.
constexpr size_t lines_before_gap = 8;
constexpr size_t lines_after_gap = 4;

bool highlight_option(Context& cx, Keywords keywords, bool otherwise) {
  const Value highlight = keywords.get(cx, "highlight"_sym, nil);
  if (highlight.is_truthy() && highlight != true_value)
    raise(cx, Builtin::ArgumentError, "expected true or false as highlight: ", inspect(cx, highlight));
  return highlight.is_nil() ? otherwise : highlight.is_truthy();
}

// `rest` is empty, or starts with a newline.
void append_lines(Context& cx, String& text, std::string_view rest, Encoding encoding, bool highlights) {
  while (!rest.empty()) {
    rest.remove_prefix(1);
    String& line = String::create(cx, rest.substr(0, rest.find('\n')), encoding);
    rest.remove_prefix(line.size());
    Piece(highlights && !line.empty() ? join_text(cx, "\n\x1b[1m", line, "\x1b[m") : join_text(cx, "\n", line))
        .append_to(cx, text);
  }
}

String& decorate(Context& cx, Value exception, String* message, bool highlights) {
  Module& klass = real_class_of(cx, exception);
  const std::string_view bold = highlights ? "\x1b[1m" : "";
  const std::string_view underlined = highlights ? "\x1b[1;4m" : "";
  const std::string_view plain = highlights ? "\x1b[m" : "";
  if (message == nullptr || message->empty())
    return &klass == &cx.builtin(Builtin::RuntimeError) ? join_text(cx, underlined, "unhandled exception", plain)
                                                        : join_text(cx, underlined, klass, plain);
  const std::string_view whole = message->view();
  String& first = String::create(cx, whole.substr(0, whole.find('\n')), message->encoding());
  String& text = klass.name == nullptr ? join_text(cx, bold, first, plain)
                                       : join_text(cx, bold, first, " (", underlined, klass, plain, bold, ")", plain);
  append_lines(cx, text, whole.substr(first.size()), message->encoding(), highlights);
  return text;
}

String& detailed_message(Context& cx, Value self, Keywords keywords) {
  const bool highlights = highlight_option(cx, keywords, false);
  String* message = try_to_str(cx, call(cx, self, "message"_sym));
  String& text = decorate(cx, self, message, highlights);
  if (keywords.get(cx, "error_highlight"_sym, true_value).is_truthy())
    append_lines(cx, text, source_excerpt(cx, self, message != nullptr ? message->view() : ""), Encoding::Utf8,
                 highlights);
  return text;
}

class Report {
 public:
  Report(Context& cx, Hash& options, bool highlights) : cx_(cx), options_(options), highlights_(highlights) {
    options.set(cx, "highlight"_sym, Value::boolean(highlights));
  }

  String& innermost_first(Value exception) {
    for (; !exception.is_nil(); exception = get_field(cx_, exception, "cause"_sym)) {
      Array& lines = backtrace_of(exception);
      add_heading(exception, lines);
      const auto [gap_start, gap_end] = gap_in(exception, lines.size());
      for (size_t i = 1; i < lines.size(); ++i) {
        if (i == gap_start) add(join_text(cx_, "\t ... ", gap_end - gap_start, " levels...\n"));
        if (i < gap_start || i >= gap_end) add(join_text(cx_, "\tfrom ", stringify(cx_, lines[i]), "\n"));
      }
    }
    return text_;
  }

  String& innermost_last(Value exception) {
    check_stack(cx_);
    if (text_.empty())
      add(join_text(cx_, highlights_ ? "\x1b[1mTraceback\x1b[m" : "Traceback", " (most recent call last):\n"));
    if (const Value cause = get_field(cx_, exception, "cause"_sym); !cause.is_nil()) innermost_last(cause);
    Array& lines = backtrace_of(exception);
    const size_t width = std::to_string(lines.size() - 1).size();
    for (size_t i = lines.size(); i-- > 1;)
      add(join_text(cx_, "\t", std::string(width - std::to_string(i).size(), ' '), i, ": from ",
                    stringify(cx_, lines[i]), "\n"));
    add_heading(exception, lines);
    return text_;
  }

 private:
  void add(String& part) { Piece(part).append_to(cx_, text_); }

  // The lines of its backtrace that are left out.
  std::pair<size_t, size_t> gap_in(Value exception, size_t count) {
    const int64_t limit = backtrace_limit(cx_);
    if (limit >= 0 && count > static_cast<size_t>(limit) + 2) return {limit + 1, count};
    if (is_kind_of(cx_, exception, Builtin::SystemStackError) && count > lines_before_gap + lines_after_gap + 6)
      return {lines_before_gap + 1, count - lines_after_gap};
    return {count, count};
  }

  Array& backtrace_of(Value exception) {
    const Value lines = call(cx_, exception, "backtrace"_sym);
    return lines.is<Array>() ? lines.as<Array>().duplicate(cx_) : Array::create(cx_);
  }

  void add_heading(Value exception, const Array& lines) {
    const Value options = options_;
    const Value detailed = try_call(cx_, exception, "detailed_message"_sym, {&options, 1, true});
    String* message = detailed.is_undefined() ? nullptr : try_to_str(cx_, detailed);
    const std::span<Location> here = Backtrace::capture(cx_, 1).locations();
    const Value place = !lines.empty()  ? lines[0]
                        : !here.empty() ? Value(join_text(cx_, *here[0].code->unit->path, ":", here[0].line(), ":in '",
                                                          here[0].base_label(cx_), "'"))
                                        : get_global(cx_, "$0"_sym);
    if (message == nullptr)
      message =
          &join_text(cx_, highlights_ ? "\x1b[1;4m" : "", real_class_of(cx_, exception), highlights_ ? "\x1b[m" : "");
    add(join_text(cx_, stringify(cx_, place), ": ", *message));
    if (!text_.view().ends_with('\n')) text_.append_bytes(cx_, "\n");
  }

  Context& cx_;
  Hash& options_;
  bool highlights_;
  String& text_ = String::create(cx_, "");
};

bool is_for_terminal(Context& cx, Value /*self*/) {
  const Constant* original = cx.builtin(Builtin::Object).constants.get("STDERR"_sym);
  return original != nullptr && get_global(cx, "$stderr"_sym) == original->value && isatty(STDERR_FILENO) != 0;
}

String& full_message(Context& cx, Value self, Keywords keywords) {
  const Value order = keywords.get(cx, "order"_sym, nil);
  if (!order.is_nil() && order != "top"_sym && order != "bottom"_sym)
    raise(cx, Builtin::ArgumentError, "expected :top or :bottom as order: ", inspect(cx, order));
  Report report(cx, keywords.hash() != nullptr ? *keywords.hash() : Hash::create(cx),
                highlight_option(cx, keywords, is_for_terminal(cx, self)));
  return order == "bottom"_sym ? report.innermost_last(self) : report.innermost_first(self);
}

constexpr MethodDefinition methods[] = {method<detailed_message>("detailed_message"),
                                        method<full_message>("full_message")};
constexpr MethodDefinition functions[] = {method<is_for_terminal>("to_tty?")};

}  // namespace

void report_exception(Context& cx, Value exception) {
  const String* text = nullptr;
  auto write = [&] {
    text = &full_message(cx, exception, Keywords());
    call(cx, get_global(cx, "$stderr"_sym), "write"_sym, {*text});
  };
  if (finishes(cx, write)) return;
  if (text == nullptr) text = &join_text(cx, real_class_of(cx, exception), "\n");
  std::fwrite(text->data(), 1, text->size(), stderr);
}

void define_exception_reports(Context& cx) {
  define_methods(cx, Builtin::Exception, methods);
  define_singleton_methods(cx, Builtin::Exception, functions);
}

}  // namespace carmine
