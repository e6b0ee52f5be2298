#include "exec/host_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "exec/math.hpp"

namespace plinthos::on_host {
namespace {

/// Runs are multiples of this, which every size of small page divides.
constexpr Size granule = Size{64} << 10;
constexpr Size huge_page = Size{2} << 20;

#ifdef __SANITIZE_ADDRESS__
constexpr Size least_pooled = std::numeric_limits<Size>::max();  // it watches only the C heap
#else
constexpr Size least_pooled = 2 * granule;  // the C heap keeps smaller blocks by itself
#endif

/// Spare runs that are too short may add this share to the most that was ever in use.
constexpr double most_waste = 0.2;

char* map_pages(Size bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<char*>(pages);
}

}  // namespace

std::shared_ptr<Pool> Pool::shared() {
  static std::mutex mutex;
  static std::weak_ptr<Pool> known;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Pool> pool = known.lock();
  if (!pool) known = pool = std::make_shared<Pool>();
  return pool;
}

Pool::~Pool() {
  trim(0);
}

void* Pool::allocate(Size bytes) {
  if (bytes < least_pooled) return std::malloc(bytes);
  bytes = divide_up(bytes, granule) * granule;
  const std::lock_guard lock(mutex_);
  char* memory = take_spare(bytes);
  if (memory == nullptr) {
    const Size mapped = divide_up(bytes, huge_page) * huge_page;
    const auto peak = static_cast<double>(std::max(peak_bytes_, used_bytes_ + mapped));
    trim(static_cast<Size>((1 + most_waste) * peak) - used_bytes_ - mapped);
    memory = map_pages(mapped);
    if (memory == nullptr) {
      trim(0);
      memory = map_pages(mapped);
    }
    if (memory == nullptr) return nullptr;
    add_spare(memory, mapped);
    memory = take_spare(bytes);
  }
  used_.emplace(memory, bytes);
  used_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_);
  return memory;
}

void Pool::release(void* memory) noexcept {
  const std::lock_guard lock(mutex_);
  const auto run = used_.find(static_cast<char*>(memory));
  if (run == used_.end()) return std::free(memory);
  const Size bytes = run->second;
  used_.erase(run);
  used_bytes_ -= bytes;
  add_spare(static_cast<char*>(memory), bytes);
}

Size Pool::spare_bytes() {
  const std::lock_guard lock(mutex_);
  return spare_bytes_;
}

// From the top of the shortest run that fits: new mappings come below the old, and join the rest.
char* Pool::take_spare(Size bytes) {
  auto best = spare_.end();
  for (auto run = spare_.begin(); run != spare_.end(); ++run) {
    if (run->second >= bytes && (best == spare_.end() || run->second < best->second)) best = run;
  }
  if (best == spare_.end()) return nullptr;
  spare_bytes_ -= bytes;
  best->second -= bytes;
  char* memory = best->first + best->second;
  if (best->second == 0) spare_.erase(best);
  return memory;
}

void Pool::add_spare(char* begin, Size bytes) {
  spare_bytes_ += bytes;
  auto run = spare_.emplace(begin, bytes).first;
  const auto join_next = [&](Runs::iterator first) {
    const auto next = std::next(first);
    if (next == spare_.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    spare_.erase(next);
  };
  join_next(run);
  if (run != spare_.begin()) join_next(std::prev(run));
}

void Pool::trim(Size most) {
  while (spare_bytes_ > most && !spare_.empty()) {
    const auto run =
        std::min_element(spare_.begin(), spare_.end(),
                         [](const auto& a, const auto& b) { return a.second < b.second; });
    munmap(run->first, run->second);
    spare_bytes_ -= run->second;
    spare_.erase(run);
  }
}

}  // namespace plinthos::on_host
