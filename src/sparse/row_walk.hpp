#pragma once

#include "exec/kernels.hpp"
#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// How a group of lanes walks one row of A·B. It takes the entries [begin, end) of A in turn, and
/// calls step(k, span) with the span of B's entries that span_of(A's column) gives. Within a step
/// no two of those share a column, and the steps are in order: sums need no atomics, and repeat.
template <class SpanOf, class Step>
PLINTHOS_INLINE void walk_product(const Group& group, const CsrView& a, Index begin, Index end,
                                  const SpanOf& span_of, const Step& step) {
  for (Index first = begin; group.any_in_warp(first < end); first += group.size) {
    // Each lane looks up one span, so that these loads are in flight together.
    const Pair<Index, Index> mine =
        first + group.lane < end ? span_of(a.columns[first + group.lane]) : Pair<Index, Index>{};
    for (int turn = 0; turn < group.size && group.any_in_warp(first + turn < end); ++turn) {
      step(first + turn,
           pair_of(group.from_lane(mine.first, turn), group.from_lane(mine.second, turn)));
      group.sync();
    }
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
