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
  if (bytes > 0) std::memmove(to, from, bytes);
}

void Exec::queue_fill(void* memory, int byte, Size bytes) const {
  if (bytes > 0) std::memset(memory, byte, bytes);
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
  using Space = Kokkos::DefaultHostExecutionSpace;
  if (count <= 0) return;
  const Launch launch(exec, name);
  if (exec.stress().shuffle) {
    Size stride = count * 5 / 8 + 1;
    while (std::gcd(stride, count) != 1) ++stride;
    for (Size k = 0, i = count - 1; k < count; ++k, i = (i + stride) % count) range(body, i, i + 1);
  } else if (!Kokkos::is_initialized() || Space().concurrency() == 1) {
    range(body, 0, count);
  } else {
    const Size parts = std::min<Size>(count, 8 * Size{Space().concurrency()});
    Kokkos::parallel_for(name, Kokkos::RangePolicy<Space>(0, parts), [=](Size part) {
      range(body, count * part / parts, count * (part + 1) / parts);
    });
    Space().fence();
  }
  launch.finish();
}

void scan(const Exec& exec, Index* counts, Size count) {
  const Launch launch(exec, "scan");
  std::exclusive_scan(counts, counts + count, counts, 0, SaturatingSum{});
  launch.finish();
}

Array<Index> sort_with_origins(const Exec& exec, Array<Index>& keys, Index key_limit) {
  Array<Index> next = zeros<Index>(exec, Size{key_limit} + 1);
  Array<Index> sorted(exec, keys.size());
  Array<Index> origins(exec, keys.size());
  const Launch launch(exec, "sort");
  for (Index k = 0; k < keys.size(); ++k) ++next.data()[keys.data()[k] + 1];
  std::partial_sum(next.data(), next.data() + key_limit, next.data());
  for (Index k = 0; k < keys.size(); ++k) {
    const Index place = next.data()[keys.data()[k]]++;
    sorted.data()[place] = keys.data()[k];
    origins.data()[place] = k;
  }
  launch.finish();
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
