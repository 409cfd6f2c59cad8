#pragma once

#include "core/io/stream.h"
#include "vm/binding.h"

namespace carmine {

void define_reading(Context& cx);
void define_writing(Context& cx);
void define_stream_control(Context& cx);
void define_readiness(Context& cx);
void define_argf(Context& cx);
void define_file(Context& cx);
void define_file_names(Context& cx);
void define_file_status(Context& cx);
void define_directory(Context& cx);
void define_globbing(Context& cx);

// `<<`, `print`, `printf`, `putc` and `puts`, for any class that has `write`.
void define_printing_methods(Context& cx, Module& owner);

// `new`, which warns of a block.
Value create_stream_of_class(Context& cx, Module& klass, Arguments arguments, Block block);

// By `to_int`. Raises RangeError if it does not fit.
int to_c_int(Context& cx, Value value);
char lowest_byte(Context& cx, Value integer);
void set_nonblocking(int descriptor, bool is_nonblocking);
void set_close_on_exec(int descriptor, bool closes);

// The `exception:` option of the `…_nonblock` methods.
bool wants_exception(Context& cx, Keywords options);
// Raises an IO::WaitReadable or IO::WaitWritable, or else gives `:wait_readable` or `:wait_writable`.
Value would_block(Context& cx, int events, bool raises, std::string_view message);

}  // namespace carmine
