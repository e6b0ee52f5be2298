#include "exec/gpu.hpp"

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string_view>

#include "exec/error.hpp"

namespace plinthos {

std::optional<GpuObstacle> find_gpu_obstacle() {
#ifdef PLINTHOS_HAS_CUDA
  return on_cuda::driver_obstacle();
#else
  std::error_code unreadable;
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const bool is_hidden = visible != nullptr && (*visible == '\0' || *visible == '-');
  if (is_hidden || !std::filesystem::exists("/dev/nvidiactl", unreadable))
    return GpuObstacle{"no GPU is visible, and Plinthos was built without CUDA"};
  return GpuObstacle{"Plinthos was built without CUDA; build it with nvcc on the PATH", true};
#endif
}

std::optional<GpuObstacle> try_gpu([[maybe_unused]] int rank_in_node) {
  std::optional<GpuObstacle> obstacle = find_gpu_obstacle();
#ifdef PLINTHOS_HAS_CUDA
  if (!obstacle) obstacle = on_cuda::device_obstacle(rank_in_node);
#endif
  return obstacle;
}

void warn_of(const GpuObstacle& obstacle) {
  static std::atomic<bool> has_warned = false;
  if (!obstacle.wastes_gpu || has_warned.exchange(true)) return;
  std::cerr << "Plinthos: running on the host, since the GPU cannot be used: " + obstacle.cause +
                   '\n';
}

int choose_gpu(int count, std::optional<int> applications, int rank_in_node) {
  const std::optional<int> named = index_from_environment("PLINTHOS_DEVICE");
  if (named && *named >= count) {
    throw InputError(text("the environment variable PLINTHOS_DEVICE is ", *named,
                          ", but the visible GPUs are 0 to ", count - 1));
  }
  return named.value_or(applications.value_or(rank_in_node % count));
}

std::optional<int> index_from_environment(const char* name) {
  const char* value = std::getenv(name);
  const std::string_view word = value != nullptr ? value : "";
  if (word.empty()) return {};
  int index = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), index);
  if (failure != std::errc() || end != word.data() + word.size() || index < 0) {
    throw InputError(text("the environment variable ", name,
                          " must be a whole number from 0, not '", word, "'"));
  }
  return index;
}

}  // namespace plinthos
