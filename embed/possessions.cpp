#include "embed/possessions.h"

namespace carmine {

Possession& Possessions::add(void* holder, std::shared_ptr<void> object) {
  auto& possession = heap::make<Possession>(&heap::WeakCell::create(holder), nullptr);
  list_.push_back(&possession);
  possession.object = std::move(object);
  return possession;
}

// The destructors come last, because they may use the engine.
void Possessions::sweep() {
  collections_seen_ = heap::collection_count();
  std::vector<std::shared_ptr<void>> unreachable;
  std::erase_if(list_, [&](Possession* each) {
    if (each->holder->get() != nullptr) return false;
    unreachable.push_back(std::move(each->object));
    return true;
  });
}

void Possessions::release_all() {
  for (; !list_.empty(); list_.pop_back()) list_.back()->object.reset();
}

}  // namespace carmine
