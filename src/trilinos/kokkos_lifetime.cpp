#include "trilinos/kokkos_lifetime.hpp"

#include <Kokkos_Core.hpp>
#include <atomic>
#include <mutex>
#include <vector>

namespace plinthos {

// Kokkos 3.4 has no is_finalized.
bool kokkos_has_ended() {
  static std::atomic<bool> was_finalized = false;
  static std::once_flag hooked;
  std::call_once(hooked, [] { Kokkos::push_finalize_hook([] { was_finalized = true; }); });
  return was_finalized && !Kokkos::is_initialized();
}

void abandon(const void* state) {
  struct Abandoned {
    std::mutex mutex;
    std::vector<const void*> states;
  };
  static auto* const all = new Abandoned;  // static objects come here, in any order
  const std::lock_guard lock(all->mutex);
  all->states.push_back(state);
}

}  // namespace plinthos
