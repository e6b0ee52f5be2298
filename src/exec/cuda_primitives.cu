// The only unit that includes CUB, which is slow to compile.
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "exec/primitives.hpp"

namespace plinthos::on_cuda {
namespace {

/// CUB's two calls: one to learn how much workspace it needs, and one to do the work.
template <class Call>
void with_workspace(const Exec& exec, const char* name, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), name);
  Array<char> workspace(exec, static_cast<Size>(bytes) + 1);
  const Launch launch(exec, name);
  check(call(workspace.data(), bytes), name);
  launch.finish();
}

constexpr int scan_threads = 1024;
/// Up to here one block scans sooner than CUB's two kernels have started.
constexpr Size most_for_one_block = 16 * scan_threads;

void scan_in_one_block(const Exec& exec, Index* counts, Index count) {
  const Index share = divide_up(count, scan_threads);
  for_each_team(exec, "scan", 1, scan_threads, 0, [=] PLINTHOS_DEVICE(Index, Team team, void*) {
    using BlockScan = cub::BlockScan<Index, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename BlockScan::TempStorage storage;
    constexpr int most = most_for_one_block / scan_threads;
    const Index first = team.lane * share;
    const Index length = smaller(share, count - first);
    Index mine[most];
    PLINTHOS_UNROLL
    for (int u = 0; u < most; ++u) mine[u] = u < length ? counts[first + u] : 0;
    BlockScan(storage).ExclusiveScan(mine, mine, 0, SaturatingSum{});
    PLINTHOS_UNROLL
    for (int u = 0; u < most; ++u) {
      if (u < length) counts[first + u] = mine[u];
    }
  });
}

}  // namespace

void scan(const Exec& exec, Index* counts, Size count) {
  if (count <= most_for_one_block)
    return scan_in_one_block(exec, counts, static_cast<Index>(count));
  with_workspace(exec, "scan", [&](void* workspace, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(workspace, bytes, counts, counts, SaturatingSum{}, 0,
                                          static_cast<Index>(count), exec.state().stream.get());
  });
}

Array<Index> sort_with_origins(const Exec& exec, Array<Index>& keys, Index key_limit) {
  const auto count = static_cast<Index>(keys.size());
  Array<Index> origins(exec, count);
  if (count == 0) return origins;
  for_each(exec, "number", count,
           [origins = origins.data()] PLINTHOS_DEVICE(Index k) { origins[k] = k; });
  Array<Index> other_keys(exec, count);
  Array<Index> other_origins(exec, count);
  cub::DoubleBuffer<Index> key_buffers(keys.data(), other_keys.data());
  cub::DoubleBuffer<Index> origin_buffers(origins.data(), other_origins.data());
  with_workspace(exec, "sort", [&](void* workspace, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(workspace, bytes, key_buffers, origin_buffers, count, 0,
                                           larger(ceil_log2(key_limit), 1),
                                           exec.state().stream.get());
  });
  if (key_buffers.selector == 1) keys.swap(other_keys);
  if (origin_buffers.selector == 1) origins.swap(other_origins);
  return origins;
}

Array<GlobalIndex> sorted_distinct(const Exec& exec, const Array<GlobalIndex>& keys,
                                   GlobalIndex key_limit) {
  const auto count = static_cast<Index>(keys.size());
  if (count == 0) return {};
  cudaStream_t stream = exec.state().stream.get();
  Array<GlobalIndex> sorted(exec, count);
  with_workspace(exec, "sort", [&](void* workspace, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(workspace, bytes, keys.data(), sorted.data(), count, 0,
                                          larger(ceil_log2(key_limit), 1), stream);
  });
  Array<GlobalIndex> distinct(exec, count);
  Array<Index> kept(exec, 1);
  with_workspace(exec, "distinct", [&](void* workspace, std::size_t& bytes) {
    return cub::DeviceSelect::Unique(workspace, bytes, sorted.data(), distinct.data(), kept.data(),
                                     count, stream);
  });
  Array<GlobalIndex> result(exec, fetch(exec, kept.data()));
  copy_items(exec, result.data(), distinct.data(), result.size());
  return result;
}

}  // namespace plinthos::on_cuda
