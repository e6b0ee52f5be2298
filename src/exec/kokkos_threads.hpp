#pragma once

#include <memory>

namespace plinthos {

/// For a program that has no Kokkos of its own to start. While the result lives, the host back end
/// runs on Kokkos's threads, if that was built with threads and for no GPU.
[[nodiscard]] std::shared_ptr<void> start_kokkos_threads();

}  // namespace plinthos
