#include "exec/threads.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace plinthos {
namespace {

// The affinity mask is how mpirun and batch systems say which cores are ours.
Size usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void for_each_chunk(Size count, Size chunk, const std::function<void(Size, Size)>& body) {
  constexpr Size most_threads = 16;  // memory bandwidth is spent well before this
  if (count > 0 && count <= chunk) return body(0, count);
  std::atomic<Size> next{0};
  const auto work = [&] {
    for (Size begin = 0; (begin = next.fetch_add(chunk)) < count;) {
      body(begin, std::min(begin + chunk, count));
    }
  };
  const Size threads = std::min({usable_cores(), most_threads, (count + chunk - 1) / chunk});
  std::vector<std::future<void>> others;
  for (Size t = 1; t < threads; ++t) others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
}

}  // namespace plinthos
