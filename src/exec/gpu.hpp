// Whether this process can use a GPU, which one it takes, and why it has none.
#pragma once

#include <optional>
#include <string>

namespace plinthos {

/// Why the CUDA back end cannot run.
struct GpuObstacle {
  std::string cause;
  bool wastes_gpu = false;  ///< the machine has a GPU, and the user has not hidden it
};

/// Looks at the build and the driver. It makes no CUDA context.
std::optional<GpuObstacle> find_gpu_obstacle();
/// As that, and then checks that the GPU which this process would take can run the kernels.
std::optional<GpuObstacle> try_gpu(int rank_in_node);

/// For a run that goes on with the host back end. It prints once, and only if a GPU is wasted.
void warn_of(const GpuObstacle& obstacle);

/// One of `count` GPUs: the one that PLINTHOS_DEVICE names, else the one that the application has
/// chosen, else the rank's turn among them.
int choose_gpu(int count, std::optional<int> applications, int rank_in_node);

/// The number from 0 in an environment variable, if that is set and not empty.
std::optional<int> index_from_environment(const char* name);

namespace on_cuda {
/// The obstacles that only the CUDA runtime can tell of.
std::optional<GpuObstacle> driver_obstacle();
std::optional<GpuObstacle> device_obstacle(int rank_in_node);
}  // namespace on_cuda

}  // namespace plinthos
