#pragma once

#include "exec/math.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Sums the weights that a node gives to each aggregate around it, in registers. With more
/// aggregates than slots, a new one replaces the lightest if it outweighs it.
template <class Key, int Slots = 8>
struct Tally {
  struct Entry {
    Key key = -1;
    float weight = 0;
  };
  Entry entries[Slots];

  PLINTHOS_INLINE void add(Key key, float weight) {
    bool is_placed = false;
    PLINTHOS_UNROLL
    for (Entry& entry : entries) {
      if (is_placed || (entry.key != key && entry.key >= 0)) continue;
      entry = {key, entry.weight + weight};
      is_placed = true;
      if (!is_gpu) break;
    }
    if (is_placed) return;
    Entry lightest{key, weight};
    PLINTHOS_UNROLL
    for (Entry& entry : entries) {
      const Entry held = entry;
      if (held.weight >= lightest.weight) continue;
      entry = lightest;
      lightest = held;
    }
  }

  /// Removes and returns the heaviest entry, the earliest of near-equal ones, or a key of −1.
  PLINTHOS_INLINE Entry take_heaviest() {
    Entry heaviest;
    PLINTHOS_UNROLL
    for (const Entry& entry : entries) {
      if (entry.weight > heaviest.weight * 1.00001F) heaviest = entry;
    }
    PLINTHOS_UNROLL
    for (Entry& entry : entries) {
      if (entry.key == heaviest.key) entry.weight = 0;
    }
    return heaviest;
  }
};

}  // namespace plinthos::PLINTHOS_BACKEND
