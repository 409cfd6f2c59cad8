#pragma once

#include "vm/context.h"

namespace carmine {

struct Array;
struct Hash;

void define_garbage_collector(Context& cx, Module& object_space);
void define_collection_profiler(Context& cx, Module& collector);
void define_finalizers(Context& cx, Module& object_space);
void define_weak_maps(Context& cx, Module& object_space);

// Undoes the engine's `GC.disable`, which holds for the whole process.
void resume_collection(Context& cx);

// No other object of the engine ever has the same one.
Value object_id_of(Context& cx, Value object);
// Nil if it was never asked for.
Value existing_object_id(Context& cx, Value object);

// Runs the finalizers of the objects that have been collected, or at the end of the program, all of them. It costs
// next to nothing unless there has been a collection.
void run_finalizers(Context& cx, bool at_exit);
void copy_finalizers(Context& cx, Value from, Value to);

// The heap also has blank cells, other engines' objects, and the runtime's own.
bool is_visible_object(Context& cx, const Object& object);
// Of every class, if `kind` is null.
Array& living_objects(Context& cx, const Module* kind);
// What CRuby calls its type: `:T_STRING`.
Symbol type_tag_of(Context& cx, Value object);
// The Hash for `count_objects` and its like to fill: a new one, or the given one with its values set to zero.
Hash& blank_tally(Context& cx, Value given);
void add_to_tally(Context& cx, Hash& tally, Value key, size_t amount);

}  // namespace carmine
