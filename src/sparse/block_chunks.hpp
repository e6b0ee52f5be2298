// Where the scalars of a packed block lie. In slices of halves or floats, a lane's scalars stay
// together in chunks of four, which one instruction loads. A last two, and a last one, follow.
#pragma once

#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

template <class S, int N>
struct alignas(N * sizeof(S)) Chunk {
  S at[N];
};

/// Of the chunk that holds scalar e of a block in a slice.
template <class S>
constexpr int chunk_size(int e, int area) {
  if (sizeof(S) == sizeof(double)) return 1;
  return e < area / 4 * 4 ? 4 : e < area / 2 * 2 ? 2 : 1;
}

/// Of scalar e of a lane's entry k, among a part's values.
template <class S>
constexpr Size place_of(const LaneEntries& mine, Index k, int e, int area) {
  const int size = chunk_size<S>(e, area);
  const int within = e & (size - 1);
  return Size{k - mine.skew} * area + ((e - within) * mine.spacing + mine.skew * size + within);
}

/// The scalars of one block, in registers.
template <class S, int Area>
struct HeldBlock {
  S at[Area];

  template <bool IsSliced, int E = 0>
  PLINTHOS_INLINE void load(const S* __restrict__ values, const LaneEntries& mine, Index k) {
    if constexpr (E < Area) {
      constexpr int size = IsSliced ? chunk_size<S>(E, Area) : 1;
      const auto chunk =
          *reinterpret_cast<const Chunk<S, size>*>(values + first<IsSliced, E>(mine, k));
      PLINTHOS_UNROLL
      for (int e = 0; e < size; ++e) at[E + e] = chunk.at[e];
      load<IsSliced, E + size>(values, mine, k);
    }
  }

  PLINTHOS_INLINE void store(S* values, const LaneEntries& mine, Index k) const {
    mine.spacing > 1 ? store<true, 0>(values, mine, k) : store<false, 0>(values, mine, k);
  }

 private:
  template <bool IsSliced, int E>
  PLINTHOS_INLINE void store(S* values, const LaneEntries& mine, Index k) const {
    if constexpr (E < Area) {
      constexpr int size = IsSliced ? chunk_size<S>(E, Area) : 1;
      Chunk<S, size> chunk;
      PLINTHOS_UNROLL
      for (int e = 0; e < size; ++e) chunk.at[e] = at[E + e];
      *reinterpret_cast<Chunk<S, size>*>(values + first<IsSliced, E>(mine, k)) = chunk;
      store<IsSliced, E + size>(values, mine, k);
    }
  }

  template <bool IsSliced, int E>
  static constexpr Size first(const LaneEntries& mine, Index k) {
    const LaneEntries known{0, 0, 0, IsSliced ? mine.skew : 0, IsSliced ? Layout::slice_lanes : 1};
    return place_of<S>(known, k, E, Area);
  }
};

}  // namespace plinthos::PLINTHOS_BACKEND
