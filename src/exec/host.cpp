// The host back end: a pool of memory, and Kokkos's host execution space.
#include <Kokkos_Core.hpp>
#include <cstring>
#include <numeric>

#include "exec/error.hpp"
#include "exec/free_memory.hpp"
#include "exec/host_pool.hpp"
#include "exec/kernels.hpp"
#include "exec/primitives.hpp"
#include "exec/stopwatch.hpp"

namespace plinthos::on_host {

namespace {

using Space = Kokkos::DefaultHostExecutionSpace;

Size thread_count() {
  return Kokkos::is_initialized() ? Space().concurrency() : 1;
}

/// Calls body(part, begin, end) for that many equal shares of [0, count), on Kokkos's threads.
template <class Body>
void for_each_share(const char* name, Size count, Size parts, const Body& body) {
  if (parts == 1) return body(0, 0, count);
  Kokkos::parallel_for(
      name,
      Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>>(0, parts).set_chunk_size(1),
      [&](Size part) { body(part, count * part / parts, count * (part + 1) / parts); });
  Space().fence();
}

/// One for each thread, unless the work is too little to wake them for.
Size shares_of(Size bytes) {
  constexpr Size least_bytes = Size{1} << 18;
  return bytes < least_bytes ? 1 : thread_count();
}

}  // namespace

struct Exec::State {
  Stopwatch launch;
  std::shared_ptr<Pool> pool = Pool::shared();
};

Exec::Exec(int /*rank_in_node*/) : state_(std::make_unique<State>()) {}
Exec::~Exec() = default;

std::shared_ptr<void> Exec::enter() const {
  return nullptr;
}

void Exec::wait() const {
  ++usage_.waits;
}

void* Exec::try_allocate(Size bytes) const {
  // Linux would grant more than it has, and kill the process at the first use.
  constexpr Size worth_asking = Size{256} << 20;
  if (bytes >= worth_asking && bytes > free_bytes(*this)) return nullptr;
  return state_->pool->allocate(bytes);
}

Size free_bytes(const Exec& exec) {
  return free_host_bytes() + exec.state().pool->spare_bytes();
}

void Exec::deallocate(void* memory) const noexcept {
  state_->pool->release(memory);
}

std::shared_ptr<char> Exec::allocate_pinned(Size bytes) const {
  return {new char[bytes], std::default_delete<char[]>()};
}

bool Exec::holds(const void* /*memory*/) const {
  return true;
}

void Exec::copy(void* to, const void* from, Size bytes) const {
  queue_copy(to, from, bytes);
  wait();
}

void Exec::queue_copy(void* to, const void* from, Size bytes) const {
  if (bytes == 0 || to == from) return;
  for_each_share("copy", bytes, shares_of(bytes), [=](Size /*part*/, Size begin, Size end) {
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                end - begin);
  });
}

void Exec::queue_fill(void* memory, int byte, Size bytes) const {
  if (bytes == 0) return;
  for_each_share("fill", bytes, shares_of(bytes), [=](Size /*part*/, Size begin, Size end) {
    std::memset(static_cast<char*>(memory) + begin, byte, end - begin);
  });
}

Launch::Launch(const Exec& exec, const char* kernel) : exec_(exec), kernel_(kernel) {
  if (exec.is_profiling()) exec.state().launch = Stopwatch();
}

void Launch::finish() const {
  if (exec_.is_profiling()) record(exec_.state().launch.seconds());
}

void Replay::run(const Exec& /*exec*/, const std::function<void()>& work) {
  work();
}

void run_ranges(const Exec& exec, const char* name, Size count, const void* body,
                void (*range)(const void* body, Size begin, Size end)) {
  if (count <= 0) return;
  const Launch launch(exec, name);
  if (exec.stress().shuffle) {
    Size stride = count * 5 / 8 + 1;
    while (std::gcd(stride, count) != 1) ++stride;
    for (Size k = 0, i = count - 1; k < count; ++k, i = (i + stride) % count) range(body, i, i + 1);
  } else {
    constexpr Size shares_per_thread = 4;  // so that uneven rows even out
    const Size parts =
        thread_count() == 1 ? 1 : std::min(count, shares_per_thread * thread_count());
    for_each_share(name, count, parts,
                   [=](Size /*part*/, Size begin, Size end) { range(body, begin, end); });
  }
  launch.finish();
}

void scan(const Exec& exec, Index* counts, Size count) {
  const Launch launch(exec, "scan");
  const Size parts = shares_of(count * Size{sizeof(Index)});
  std::vector<Index> before(parts);
  for_each_share("add up", count, parts, [&](Size part, Size begin, Size end) {
    if (part + 1 < parts)
      before[part + 1] = std::accumulate(counts + begin, counts + end, 0, SaturatingSum{});
  });
  std::partial_sum(before.begin(), before.end(), before.begin(), SaturatingSum{});
  for_each_share("scan", count, parts, [&](Size part, Size begin, Size end) {
    std::exclusive_scan(counts + begin, counts + end, counts + begin, before[part],
                        SaturatingSum{});
  });
  launch.finish();
}

// A counting sort, in which each thread reads all keys and takes those of its own range.
Array<Index> sort_with_origins(const Exec& exec, Array<Index>& keys, Index key_limit) {
  Array<Index> places = zeros<Index>(exec, Size{key_limit} + 1);
  Array<Index> sorted(exec, keys.size());
  Array<Index> origins(exec, keys.size());
  const auto for_each_key = [&](const auto& take) {
    const Launch launch(exec, "sort");
    for_each_share("sort", key_limit, shares_of(keys.bytes()),
                   [&](Size /*part*/, Size least, Size limit) {
                     const Index* key = keys.data();
                     for (Index k = 0, count = static_cast<Index>(keys.size()); k < count; ++k) {
                       if (least <= key[k] && key[k] < limit) take(k, key[k]);
                     }
                   });
    launch.finish();
  };
  Index* next = places.data();
  for_each_key([=](Index /*k*/, Index key) { ++next[key]; });
  scan(exec, next, places.size());
  for_each_key([=, to = sorted.data(), origin = origins.data()](Index k, Index key) {
    to[next[key]] = key;
    origin[next[key]++] = k;
  });
  keys.swap(sorted);
  return origins;
}

Array<GlobalIndex> sorted_distinct(const Exec& exec, const Array<GlobalIndex>& keys,
                                   GlobalIndex /*key_limit*/) {
  const Launch launch(exec, "sort");
  // Most keys repeat one that came shortly before, and this small table spares the sort those.
  std::vector<GlobalIndex> recent(4096, -1);
  std::vector<GlobalIndex> sorted;
  for (Size k = 0; k < keys.size(); ++k) {
    const GlobalIndex key = keys.data()[k];
    if (std::exchange(recent[key % recent.size()], key) != key) sorted.push_back(key);
  }
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  launch.finish();
  return upload(exec, sorted);
}

}  // namespace plinthos::on_host
