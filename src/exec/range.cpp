#include "exec/range.hpp"

#include <Kokkos_Core.hpp>
#ifdef PLINTHOS_HAS_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

#include <array>
#include <cstdio>

namespace plinthos {

Range::Range(const char* name, int level) {
  std::array<char, 64> label{};  // the cycle opens ranges, and must not allocate
  std::snprintf(label.data(), label.size(), level < 0 ? "Plinthos/%s" : "Plinthos/%s %d", name,
                level);
  if (Kokkos::Profiling::profileLibraryLoaded()) Kokkos::Profiling::pushRegion(label.data());
#ifdef PLINTHOS_HAS_CUDA
  nvtxRangePushA(label.data());
#endif
}

Range::~Range() {
#ifdef PLINTHOS_HAS_CUDA
  nvtxRangePop();
#endif
  if (Kokkos::Profiling::profileLibraryLoaded()) Kokkos::Profiling::popRegion();
}

}  // namespace plinthos
