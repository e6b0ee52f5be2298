#include "exec/kokkos_threads.hpp"

#include <Kokkos_Core.hpp>

namespace plinthos {

std::shared_ptr<void> start_kokkos_threads() {
#if defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS)
  constexpr bool is_for_host =
      std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  if (is_for_host && !Kokkos::is_initialized()) return std::make_shared<Kokkos::ScopeGuard>();
#endif
  return nullptr;
}

}  // namespace plinthos
