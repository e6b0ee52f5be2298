// Arrays where a program on the back end under test has them: on the GPU, or on the heap.
#pragma once

#include <memory>
#include <vector>

#include "solver/engine.hpp"
#include "support/support.hpp"

namespace plinthos::test {

class BackendMemory {
 public:
  /// It lasts as long as this object.
  template <class Items>
  auto* copy_of(const Items& items) {
    using Item = typename Items::value_type;
    const auto bytes = static_cast<Size>(items.size() * sizeof(Item));
    void* copy = arrays_.emplace_back(engine_->allocate(bytes)).get();
    engine_->copy(copy, items.data(), bytes);
    return static_cast<Item*>(copy);
  }

 private:
  std::unique_ptr<Engine> engine_ = Engine::create(MPI_COMM_NULL, backend());
  std::vector<std::shared_ptr<void>> arrays_;
};

}  // namespace plinthos::test
