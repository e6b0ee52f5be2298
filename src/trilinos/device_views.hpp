// Where Tpetra's data is read: in place on the GPU if both it and the engine are there, and else on
// the host. The engine waits for the GPU's earlier work when it is called, and for its own before
// it returns, which orders its stream with Kokkos's.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

#include "session/session.hpp"
#include "trilinos/tpetra_types.hpp"

namespace plinthos {

/// Which of Tpetra's two copies of its data is used.
enum class Location { host, device };

template <class Space>
constexpr bool is_cuda_space = false;
#ifdef KOKKOS_ENABLE_CUDA
template <>
inline constexpr bool is_cuda_space<Kokkos::Cuda> = true;
#endif

template <class Map>
Location location_for(const Session& session) {
  const bool is_shared =
      is_cuda_space<typename Map::execution_space> && session.backend() == Backend::cuda;
  return is_shared ? Location::device : Location::host;
}

/// Tpetra refuses access to one side while a view of the other lives, so these keep none. The
/// memory lasts as long as X.
template <class Vectors>
const double* read_column(const Vectors& X, std::size_t j, Location location) {
  const auto x = X.getVector(j);
  if (location == Location::device) return x->getLocalViewDevice(Tpetra::Access::ReadOnly).data();
  return x->getLocalViewHost(Tpetra::Access::ReadOnly).data();
}

template <class Vectors>
double* write_column(Vectors& X, std::size_t j, Location location) {
  const auto x = X.getVectorNonConst(j);
  if (location == Location::device) return x->getLocalViewDevice(Tpetra::Access::ReadWrite).data();
  return x->getLocalViewHost(Tpetra::Access::ReadWrite).data();
}

/// Whether Tpetra has one copy of its data, so that a view of it may be kept.
template <class Map>
constexpr bool has_one_copy = std::is_same_v<typename Map::memory_space, Kokkos::HostSpace>;

/// A term of a hash, which is one-to-one in the word. The sum does not depend on its order.
template <class Word>
struct HashTerm {
  const Word* words;

  KOKKOS_INLINE_FUNCTION void operator()(Size i, std::uint64_t& sum) const {
    std::uint64_t term = words[i] + static_cast<std::uint64_t>(i) * 0x9E3779B97F4A7C15U;
    for (int round = 0; round < 2; ++round) term = (term ^ term >> 32U) * 0xD6E8FEB86659FD93U;
    sum += term ^ term >> 32U;
  }
};

/// As `fingerprint`, for items of 4 or 8 bytes in the memory of Tpetra's device.
template <class Map>
std::uint64_t device_fingerprint(const void* data, Size count, bool is_wide) {
  const Kokkos::RangePolicy<typename Map::execution_space, Kokkos::IndexType<Size>> items(0, count);
  std::uint64_t sum = 0;
  if (is_wide) {
    const HashTerm<std::uint64_t> term{static_cast<const std::uint64_t*>(data)};
    Kokkos::parallel_reduce("Plinthos/fingerprint", items, term, sum);
  } else {
    const HashTerm<std::uint32_t> term{static_cast<const std::uint32_t*>(data)};
    Kokkos::parallel_reduce("Plinthos/fingerprint", items, term, sum);
  }
  return sum;
}

}  // namespace plinthos
