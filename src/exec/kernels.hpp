// The parallel loops. Each takes the execution space, a name for the profile, a count and a body.
//
//   for_each(exec, name, n, body(i))
//   for_each_lane(exec, name, n, lanes, body(i, Group))             `lanes` threads for each i
//   for_each_lane(exec, name, n, lanes, bytes, body(i, Group, void* scratch))
//   for_each_team(exec, name, n, lanes, bytes, body(i, Team, void* scratch))   up to 1024 threads
//   reduce<Op>(exec, name, n, Values<N>* result, body(i) -> Values<N>)   in a fixed order
//
// The groups of a warp run in step: all must make the same calls on their Group, so a loop that
// makes any continues while `group.any_in_warp(...)`. On the host a group or team has one lane,
// and a group's scratch starts as zeros and passes from each item to the next. A team's scratch is
// null unless that many bytes of a GPU's shared memory can be had.
#pragma once

#include "exec/array.hpp"
#include "exec/math.hpp"

#ifdef PLINTHOS_FOR_CUDA
#include "exec/cuda_kernels.hpp"
#else
#include "exec/host_kernels.hpp"
#endif

namespace plinthos::PLINTHOS_BACKEND {

/// The lanes that leave each with at most `per_lane` of a group's items, as far as a warp allows.
inline int lanes_for(double items, double per_lane) {
  int lanes = 1;
  while (lanes < warp_size && lanes * per_lane < items) lanes *= 2;
  return lanes;
}

/// As that, or more lanes where so few groups would leave most of a GPU idle.
inline int lanes_for(Size groups, double items, double per_lane) {
  constexpr double busy_threads = 1 << 17;
  return lanes_for(items, larger(1.0, smaller(per_lane, groups * items / busy_threads)));
}

/// Calls use(k, load(k)) for this lane's share of [begin, end). A GPU issues several loads before
/// the first use, to wait for them together.
template <int Batch = 4, class Lanes, class Load, class Use>
PLINTHOS_INLINE void walk(const Lanes& group, Index begin, Index end, const Load& load,
                          const Use& use) {
  constexpr int batch = is_gpu ? Batch : 1;
  for (Index first = begin + group.lane; first < end; first += batch * group.size) {
    decltype(load(first)) loaded[batch];
    PLINTHOS_UNROLL
    for (int u = 0; u < batch; ++u) loaded[u] = load(smaller(first + u * group.size, end - 1));
    PLINTHOS_UNROLL
    for (int u = 0; u < batch; ++u) {
      if (first + u * group.size < end) use(first + u * group.size, loaded[u]);
    }
  }
}

/// A reduction whose result the host waits for.
template <class Op, int N, class Body>
Values<N> reduce_to_host(const Exec& exec, const char* name, Size count, const Body& body) {
  Array<Values<N>> result(exec, 1);
  reduce<Op>(exec, name, count, result.data(), body);
  return fetch(exec, result.data());
}

}  // namespace plinthos::PLINTHOS_BACKEND
