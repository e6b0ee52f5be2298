// CUDA's bodies of the loops in kernels.hpp.
#pragma once

#include "exec/array.hpp"
#include "exec/cuda_state.hpp"
#include "exec/math.hpp"

namespace plinthos::on_cuda {

constexpr unsigned whole_warp = 0xffffffffU;
constexpr int block_threads = 256;

/// Neighbouring lanes of a warp, a power of two in number.
struct Group {
  int lane;
  int size;

  PLINTHOS_INLINE void sync() const { __syncwarp(); }
  PLINTHOS_INLINE bool any_in_warp(bool mine) const { return __any_sync(whole_warp, mine) != 0; }

  template <class T>
  PLINTHOS_INLINE T sum(T mine) const {
    for (int gap = size / 2; gap > 0; gap /= 2) mine += __shfl_xor_sync(whole_warp, mine, gap);
    return mine;
  }

  template <class T>
  PLINTHOS_INLINE T max(T mine) const {
    for (int gap = size / 2; gap > 0; gap /= 2) {
      mine = larger(mine, __shfl_xor_sync(whole_warp, mine, gap));
    }
    return mine;
  }

  template <class T>
  PLINTHOS_INLINE T from_lane(T mine, int source) const {
    return __shfl_sync(whole_warp, mine, source, size);
  }

  /// The place of this lane's item in a list of `count` items, to which each lane adds if `keep`.
  PLINTHOS_INLINE Index append(bool keep, Index& count) const {
    const unsigned kept = (__ballot_sync(whole_warp, keep) >> (threadIdx.x % warp_size - lane)) &
                          (whole_warp >> (warp_size - size));
    const Index place = count + __popc(kept & ((1U << lane) - 1));
    count += __popc(kept);
    return place;
  }

  /// Takes `count` places from a counter, which must be the same for the whole warp.
  PLINTHOS_INLINE Index reserve(Index* used, Index count) const {
    const int in_warp = static_cast<int>(threadIdx.x) % warp_size;
    const int last = warp_size - 1 - __clz(__ballot_sync(whole_warp, true));
    Index through_mine = count;
    for (int gap = size; gap < warp_size; gap *= 2) {
      const Index earlier = __shfl_up_sync(whole_warp, through_mine, gap);
      if (in_warp >= gap) through_mine += earlier;
    }
    const Index first = in_warp == last ? atomicAdd(used, through_mine) : 0;
    return __shfl_sync(whole_warp, first, last) + through_mine - count;
  }

  /// Puts the key into a slot of the group's scratch if that is empty. Returns whether another key
  /// has the slot. The key `empty` stands for none, and finds every slot free.
  PLINTHOS_INLINE bool collides(Index* slot, Index empty, Index key) const {
    Index seen = key == empty ? key : *static_cast<volatile Index*>(slot);
    if (seen == empty && key != empty) seen = atomicCAS(slot, empty, key);
    return seen != empty && seen != key;
  }

  /// The same lanes, whose number is N. The compiler can then unroll their loops.
  template <int N>
  PLINTHOS_INLINE Group of_size() const {
    return {lane & (N - 1), N};
  }
};

/// A whole block of threads.
struct Team {
  int lane;
  int size;

  PLINTHOS_INLINE void sync() const { __syncthreads(); }

  /// The best of all lanes' candidates. It syncs, and the team must sync again before the next.
  PLINTHOS_INLINE Candidate best(Candidate mine) const {
    __shared__ double values[warp_size];
    __shared__ int positions[warp_size];
    mine = best_in_warp(mine);
    values[lane / warp_size] = mine.value;
    positions[lane / warp_size] = mine.position;
    sync();
    const int warp = lane % warp_size % (size / warp_size);
    return best_in_warp({values[warp], positions[warp]});
  }

  static PLINTHOS_INLINE Candidate best_in_warp(Candidate mine) {
    for (int gap = warp_size / 2; gap > 0; gap /= 2) {
      mine = mine.best_of({__shfl_xor_sync(whole_warp, mine.value, gap),
                           __shfl_xor_sync(whole_warp, mine.position, gap)});
    }
    return mine;
  }
};

PLINTHOS_INLINE Index atomic_add(Index* total, Index more) {
  return atomicAdd(total, more);
}

PLINTHOS_INLINE void atomic_max(Index* largest, Index value) {
  if (*largest < value) atomicMax(largest, value);  // a stale read only costs an atomic
}

namespace kernels {

/// Every kernel starts with this, since it may have been launched while the one before still runs.
/// It waits for that one's results, and lets the next be launched in turn. See cuda_launch.cu.
PLINTHOS_INLINE void await_turn() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

PLINTHOS_INLINE Size thread_number() {
  return Size{blockIdx.x} * blockDim.x + threadIdx.x;
}

PLINTHOS_INLINE Group group_of(int log_lanes) {
  return {static_cast<int>(threadIdx.x) & ((1 << log_lanes) - 1), 1 << log_lanes};
}

template <class Count, class Body>
__global__ void __launch_bounds__(block_threads) each(Count count, Body body) {
  await_turn();
  const Size i = thread_number();
  if (i < count) body(static_cast<Count>(i));
}

template <class Body>
__global__ void __launch_bounds__(block_threads) lanes(Index count, int log_lanes, Body body) {
  await_turn();
  const Size i = thread_number() >> log_lanes;
  if (i < count) body(static_cast<Index>(i), group_of(log_lanes));
}

template <class Body>
__global__ void lanes_in_shared(Index count, int log_lanes, int words, Body body) {
  extern __shared__ double shared[];
  await_turn();
  const Size i = thread_number() >> log_lanes;
  double* scratch = shared + (threadIdx.x >> log_lanes) * words;
  if (i < count) body(static_cast<Index>(i), group_of(log_lanes), scratch);
}

template <class Body>
__global__ void lanes_in_global(Index first, Index count, int log_lanes, Size words,
                                double* scratch, Body body) {
  await_turn();
  const Size k = thread_number() >> log_lanes;
  if (k < count) body(static_cast<Index>(first + k), group_of(log_lanes), scratch + k * words);
}

template <class Body>
__global__ void __launch_bounds__(1024) teams(bool has_scratch, Body body) {
  extern __shared__ double shared[];
  await_turn();
  body(static_cast<Index>(blockIdx.x),
       Team{static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x)},
       has_scratch ? shared : nullptr);
}

/// Leaves the block's total with thread 0.
template <class Op, int N>
PLINTHOS_INLINE void reduce_block(Values<N>& total) {
  __shared__ Values<N> of_warp[block_threads / warp_size];
  PLINTHOS_UNROLL
  for (double& value : total.at) {
    for (int gap = warp_size / 2; gap > 0; gap /= 2) {
      value = Op::combine(value, __shfl_xor_sync(whole_warp, value, gap));
    }
  }
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = total;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int warp = 1; warp < block_threads / warp_size; ++warp) {
    combine_into<Op>(total, of_warp[warp]);
  }
}

// Each block leaves a partial result, and the last to finish combines them in their order.
template <class Op, int N, class Body>
__global__ void __launch_bounds__(block_threads)
    reduction(Size count, double* workspace, Values<N>* result, Body body) {
  await_turn();
  auto* finished = reinterpret_cast<unsigned*>(workspace);
  auto* partial = reinterpret_cast<Values<N>*>(workspace + 1);
  Values<N> total{};
  for (Size i = thread_number(); i < count; i += Size{gridDim.x} * block_threads) {
    combine_into<Op>(total, body(i));
  }
  reduce_block<Op>(total);
  bool is_last = false;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = total;
    __threadfence();
    is_last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  if (__syncthreads_or(is_last) == 0) return;
  total = {};
  for (unsigned block = threadIdx.x; block < gridDim.x; block += block_threads) {
    combine_into<Op>(total, partial[block]);
  }
  reduce_block<Op>(total);
  if (threadIdx.x == 0) *result = total;
}

template <class T>
struct Exactly {
  using Type = T;
};

template <class... Parameters>
void launch(const Exec& exec, const char* name, void (*kernel)(Parameters...), Size threads,
            Size block, Size shared_bytes, typename Exactly<Parameters>::Type... arguments) {
  if (threads <= 0) return;
  [[maybe_unused]] void* addresses[] = {&arguments...};  // nvcc 12.0 misses its use below
  launch_kernel(exec, name,
                {reinterpret_cast<void*>(kernel), dim3(divide_up(threads, block)), dim3(block),
                 static_cast<unsigned>(shared_bytes), addresses, nullptr});
}

}  // namespace kernels

template <class Count, class Body>
void for_each(const Exec& exec, const char* name, Count count, const Body& body) {
  kernels::launch(exec, name, kernels::each<Count, Body>, count, block_threads, 0, count, body);
}

template <class Body>
void for_each_lane(const Exec& exec, const char* name, Index count, int lanes, const Body& body) {
  kernels::launch(exec, name, kernels::lanes<Body>, Size{count} * lanes, block_threads, 0, count,
                  ceil_log2(lanes), body);
}

template <class Body>
void for_each_lane(const Exec& exec, const char* name, Index count, int lanes, Size bytes,
                   const Body& body) {
  const Size words = divide_up(bytes, Size{8}) | 1;  // odd, to spread the groups over the banks
  const Size warp_bytes = 8 * words * (warp_size / lanes);
  const int log_lanes = ceil_log2(lanes);
  if (warp_bytes <= exec.state().shared_bytes) {
    const Size warps = warp_bytes <= 4096 ? 4 : warp_bytes <= 8192 ? 2 : 1;
    kernels::launch(exec, name, kernels::lanes_in_shared<Body>, Size{count} * lanes,
                    warps * warp_size, warps * warp_bytes, count, log_lanes,
                    static_cast<int>(words), body);
    return;
  }
  const auto batch = static_cast<Index>(smaller<Size>(count, (Size{1} << 25) / words + 1));
  Array<double> scratch(exec, batch * words);
  for (Index first = 0; first < count; first += batch) {
    const Index groups = smaller(batch, count - first);
    kernels::launch(exec, name, kernels::lanes_in_global<Body>, Size{groups} * lanes, warp_size, 0,
                    first, groups, log_lanes, words, scratch.data(), body);
  }
}

template <class Body>
void for_each_team(const Exec& exec, const char* name, Index count, int lanes, Size bytes,
                   const Body& body) {
  const Size block = smaller(divide_up(larger(lanes, 1), warp_size) * warp_size, 1024);
  const bool fits = bytes <= exec.state().shared_bytes;
  kernels::launch(exec, name, kernels::teams<Body>, count * block, block, fits ? bytes : 0, fits,
                  body);
}

template <class Op, int N, class Body>
void reduce(const Exec& exec, const char* name, Size count, Values<N>* result, const Body& body) {
  static_assert(N <= most_reduction_values);
  // Once there are threads enough to fill a GPU, more would only have more results to combine.
  constexpr Size enough_threads = 1 << 18;
  const Size threads = smaller<Size>(larger(smaller(count / 2 + 1, enough_threads), count / 16),
                                     most_reduction_blocks * block_threads);
  kernels::launch(exec, name, kernels::reduction<Op, N, Body>, threads, block_threads, 0, count,
                  exec.state().partial_results.get(), result, body);
}

}  // namespace plinthos::on_cuda
