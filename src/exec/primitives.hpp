// Scans, sorts and selections.
#pragma once

#include <limits>

#include "exec/error.hpp"
#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

constexpr Index largest_index = std::numeric_limits<Index>::max();

[[noreturn]] inline void throw_too_many_blocks() {
  throw InputError(text("the matrix, or one made from it, exceeds the limit of ", largest_index - 1,
                        " blocks on one rank: use more ranks"));
}

/// Stops at largest_index, so that an overflow shows in a scan's last item.
struct SaturatingSum {
  constexpr Index operator()(Index a, Index b) const {
    return a > largest_index - b ? largest_index : a + b;
  }
};

/// Replaces each count by the saturating sum of those before it.
void scan(const Exec& exec, Index* counts, Size count);

/// Sorts keys in [0, key_limit) stably, and returns the position that each came from.
Array<Index> sort_with_origins(const Exec& exec, Array<Index>& keys, Index key_limit);

/// Each of the keys, which are in [0, key_limit), once and in ascending order.
Array<GlobalIndex> sorted_distinct(const Exec& exec, const Array<GlobalIndex>& keys,
                                   GlobalIndex key_limit);

/// Turns n counts and a spare item into n + 1 offsets, and returns the last.
inline Index counts_to_offsets(const Exec& exec, Array<Index>& counts) {
  Index* last = counts.data() + counts.size() - 1;
  set_zero(exec, last, 1);
  scan(exec, counts.data(), counts.size());
  const Index total = fetch(exec, last);
  if (total == largest_index) throw_too_many_blocks();
  return total;
}

/// The i in [0, count) with keep(i), ascending.
template <class Keep>
Array<Index> select(const Exec& exec, Index count, const Keep& keep) {
  Array<Index> places(exec, Size{count} + 1);
  Index* place = places.data();
  for_each(exec, "flag", count, [=] PLINTHOS_DEVICE(Index i) { place[i] = keep(i) ? 1 : 0; });
  Array<Index> kept(exec, counts_to_offsets(exec, places));
  for_each(exec, "select", count, [=, kept = kept.data()] PLINTHOS_DEVICE(Index i) {
    if (place[i] < place[i + 1]) kept[place[i]] = i;
  });
  return kept;
}

/// The least i in [0, count) with holds(i), or −1.
template <class Holds>
Size find_first(const Exec& exec, Size count, const Holds& holds) {
  const auto found = reduce_to_host<Largest, 1>(exec, "find", count, [=] PLINTHOS_DEVICE(Size i) {
    return Values<1>{{holds(i) ? static_cast<double>(count - i) : 0}};
  });
  return found.at[0] == 0 ? -1 : count - static_cast<Size>(found.at[0]);
}

}  // namespace plinthos::PLINTHOS_BACKEND
