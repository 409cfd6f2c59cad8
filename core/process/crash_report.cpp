// The heap may be broken or locked, so nothing here allocates. A second fault just ends the process.
#include "core/process/crash_report.h"

#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstring>

#include "core/io/stream.h"
#include "vm/calls/frame.h"
#include "vm/classes/module.h"
#include "vm/concurrency/visit.h"
#include "vm/objects/string.h"

namespace carmine {
namespace {

constexpr int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
constexpr int most_frames = 200;

// For when a library has overflowed the main thread's.
alignas(16) char handler_stack[size_t{64} << 10];  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void write_all(int descriptor, std::string_view text) {
  for (ssize_t count = 0; !text.empty() && (count = write(descriptor, text.data(), text.size())) > 0;)
    text.remove_prefix(count);
}

void print(std::initializer_list<std::string_view> pieces) {
  for (const std::string_view piece : pieces) write_all(STDERR_FILENO, piece);
}

void print_location(const Frame& frame, const Method* method, bool is_in_block) {
  const Code& code = frame.env->code();
  char digits[16];
  const char* end = std::to_chars(std::begin(digits), std::end(digits), code.line_at(frame.pc)).ptr;
  print({"\tfrom ", code.unit->path->view(), ":", {digits, end}, ":in '", is_in_block ? "block in " : ""});
  if (method == nullptr) return print({frame.env->outermost().code().iseq->name(), "'\n"});
  if (method->home != nullptr && method->home->name != nullptr) print({method->home->name->view(), "#"});
  print({method->original_name.text(), "'\n"});
}

void print_frames(const Frame* frame) {
  for (int count = 0; frame != nullptr && count < most_frames; frame = frame->caller) {
    if (frame->is_boundary() || frame->env->code().unit->is_prelude) continue;
    if (frame->native != nullptr) print_location(*frame, frame->native, false);
    print_location(*frame, frame->env->running_method(), frame->env->code().iseq->kind == ISeq::Kind::Block);
    ++count;
  }
}

// Not `cx.thread`: a foreign function runs without the lock.
const Fiber* own_fiber(Context& cx) {
  for (const Thread* thread : living_threads(cx))
    if (thread->collector_handle == own_machine_stack.collector_handle) return thread->fiber;
  return nullptr;
}

void report_crash(int signal) {
  print({"carmine: [BUG] ", sigdescr_np(signal), "\n"});
  if (Context* cx = running_engine) {
    if (const Fiber* fiber = own_fiber(*cx)) print_frames(fiber->top_frame());
    if (const IO* output = cx->state<Streams>().standard_output; output != nullptr && output->writer == nullptr)
      write_all(output->descriptor, output->output.view());
  }
  std::raise(signal);  // It arrives on return, and has its default action again.
}

}  // namespace

void install_crash_report() {
  struct sigaction action{};
  action.sa_handler = report_crash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  sigfillset(&action.sa_mask);
  for (const int signal : fatal_signals)
    if (struct sigaction former{}; sigaction(signal, &action, &former) == 0 && former.sa_handler != SIG_DFL)
      sigaction(signal, &former, nullptr);
  const stack_t stack{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
  if (stack_t former{}; sigaltstack(&stack, &former) == 0 && (former.ss_flags & SS_DISABLE) == 0)
    sigaltstack(&former, nullptr);
}

}  // namespace carmine
