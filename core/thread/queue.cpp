// Queue and SizedQueue.
#include "core/thread/details.h"

namespace carmine {
namespace {

struct Queue : NativeObject<Queue> {
  Array* items = nullptr;
  size_t limit = SIZE_MAX;
  bool is_closed = false;
  WaitList consumers;
  WaitList producers;
};

Value allocate_queue(Context& cx, Module& klass) {
  auto& queue = create_object<Queue>(cx, klass);
  queue.items = &Array::create(cx);
  return queue;
}

void initialize(Context& cx, Queue& self, std::optional<Value> items) {
  if (items)
    self.items->append(cx, convert(cx, *items, {"to_a"_sym, "Array", [](Value result) { return result.is<Array>(); }})
                               .as<Array>()
                               .elements());
}

Deadline timeout_of(Context& cx, std::optional<bool> refuses_to_wait, Keywords keywords) {
  keywords.allow_only(cx, {"timeout"_sym});
  const Value seconds = keywords.get(cx, "timeout"_sym, nil);
  if (seconds.is_nil()) return std::nullopt;
  if (refuses_to_wait.value_or(false)) raise(cx, Builtin::ArgumentError, "can't set a timeout if non_block is enabled");
  return deadline_after(cx, make_float(cx, to_double(cx, seconds)));
}

Queue& push(Context& cx, Queue& self, Value item) {
  if (self.is_closed) raise(cx, Builtin::ClosedQueueError, "queue closed");
  self.items->push(cx, item);
  self.consumers.wake_one();
  return self;
}

Queue* push_when_room(Context& cx, Queue& self, Value item, std::optional<bool> refuses_to_wait, Keywords keywords) {
  const Deadline deadline = timeout_of(cx, refuses_to_wait, keywords);
  auto can_go_on = [&] { return self.items->size() < self.limit || self.is_closed; };
  if (refuses_to_wait.value_or(false) && !can_go_on()) raise(cx, Builtin::ThreadError, "queue full");
  return self.producers.wait_until(cx, self, deadline, can_go_on) ? &push(cx, self, item) : nullptr;
}

Value pop(Context& cx, Queue& self, std::optional<bool> refuses_to_wait, Keywords keywords) {
  const Deadline deadline = timeout_of(cx, refuses_to_wait, keywords);
  if (refuses_to_wait.value_or(false) && self.items->empty()) raise(cx, Builtin::ThreadError, "queue empty");
  self.consumers.wait_until(cx, self, deadline, [&] { return !self.items->empty() || self.is_closed; });
  if (self.items->empty()) return nil;
  const Value item = (*self.items)[0];
  self.items->drop_front(cx, 1);
  self.producers.wake_one();
  return item;
}

Queue& close(Context& /*cx*/, Queue& self) {
  self.is_closed = true;
  self.consumers.wake_all();
  self.producers.wake_all();
  return self;
}

Queue& clear(Context& cx, Queue& self) {
  self.items->resize(cx, 0);
  self.producers.wake_all();
  return self;
}

bool is_closed(Context& /*cx*/, Queue& self) { return self.is_closed; }
bool is_empty(Context& /*cx*/, Queue& self) { return self.items->empty(); }
size_t length(Context& /*cx*/, Queue& self) { return self.items->size(); }
size_t waiting_count(Context& /*cx*/, Queue& self) { return self.consumers.size() + self.producers.size(); }
size_t limit(Context& /*cx*/, Queue& self) { return self.limit; }
void refuse_to_freeze(Context& cx, Queue& self) { raise(cx, Builtin::TypeError, "cannot freeze ", inspect(cx, self)); }

void set_limit(Context& cx, Queue& self, int64_t most) {
  if (most <= 0) raise(cx, Builtin::ArgumentError, "queue size must be positive");
  self.limit = most;
  self.producers.wake_all();
}

constexpr MethodDefinition queue_methods[] = {
    private_method<initialize>("initialize"),
    method<push>("push", "<<", "enq"),
    method<pop>("pop", "shift", "deq"),
    method<close>("close"),
    method<clear>("clear"),
    method<is_closed>("closed?"),
    method<is_empty>("empty?"),
    method<length>("length", "size"),
    method<waiting_count>("num_waiting"),
    method<refuse_to_freeze>("freeze"),
    method<refuse_to_dump>("marshal_dump"),
};

constexpr MethodDefinition sized_queue_methods[] = {
    private_method<set_limit>("initialize"),
    method<push_when_room>("push", "<<", "enq"),
    method<pop>("pop", "shift", "deq"),
    method<close>("close"),
    method<clear>("clear"),
    method<waiting_count>("num_waiting"),
    method<limit>("max"),
    method<set_limit>("max="),
};

}  // namespace

void define_queues(Context& cx) {
  Module& queue = define_thread_class(cx, "Queue"_sym, cx.builtin(Builtin::Object), allocate_queue, queue_methods);
  add_method(cx, queue, "initialize_copy"_sym, {});
  define_thread_class(cx, "SizedQueue"_sym, queue, allocate_queue, sized_queue_methods);
}

}  // namespace carmine
