// Choosing a GPU, and finding out whether this build can run on it.
#include <cuda.h>

#include "exec/cuda_state.hpp"
#include "exec/error.hpp"
#include "exec/gpu.hpp"

namespace plinthos::on_cuda {
namespace {

/// Without linking the driver, which a machine with no GPU lacks.
template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  PLINTHOS_CUDA(cudaGetDriverEntryPointByVersion, name, &function, 12000, cudaEnableDefault,
                nullptr);
#else
  PLINTHOS_CUDA(cudaGetDriverEntryPoint, name, &function, cudaEnableDefault, nullptr);
#endif
  return reinterpret_cast<Function*>(function);
}

/// The GPU of this thread's CUDA context, if the application or an earlier solver has made one.
std::optional<int> threads_device() {
  static const auto get_current = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  CUcontext context = nullptr;
  if (get_current(&context) != CUDA_SUCCESS || context == nullptr) return {};
  int device = 0;
  PLINTHOS_CUDA(cudaGetDevice, &device);
  return device;
}

/// It is compiled for the same architectures as every other kernel.
__global__ void probe() {}

std::string version_name(int version) {
  return text(version / 1000, '.', version % 1000 / 10);
}

}  // namespace

int choose_device(int rank_in_node) {
  int count = 0;
  PLINTHOS_CUDA(cudaGetDeviceCount, &count);
  return choose_gpu(count, threads_device(), rank_in_node);
}

std::shared_ptr<void> use_device(int device) {
  const int callers = threads_device().value_or(device);
  PLINTHOS_CUDA(cudaSetDevice, device);
  if (callers == device) return nullptr;
  return {nullptr, [callers](void*) { cudaSetDevice(callers); }};
}

unsigned long long context_id() {
  static const auto get_id = driver_function<decltype(cuCtxGetId)>("cuCtxGetId");
  unsigned long long id = 0;
  if (get_id(nullptr, &id) != CUDA_SUCCESS)
    throw Error(ErrorCode::cuda, "CUDA failed in cuCtxGetId");
  return id;
}

bool kernels_await_turn() {
  cudaFuncAttributes attributes{};
  PLINTHOS_CUDA(cudaFuncGetAttributes, &attributes, probe);
  return attributes.ptxVersion >= 90;
}

std::optional<GpuObstacle> driver_obstacle() {
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  if (code == cudaSuccess && count > 0) return {};
  cudaGetLastError();
  int driver = 0;  // stays 0 where none is installed
  cudaDriverGetVersion(&driver);
  if (driver == 0 || code == cudaSuccess || code == cudaErrorNoDevice ||
      code == cudaErrorStubLibrary)
    return GpuObstacle{"no GPU is visible"};
  if (code != cudaErrorInsufficientDriver)
    return GpuObstacle{text("CUDA does not start: ", cudaGetErrorString(code)), true};
  return GpuObstacle{
      text("the driver supports CUDA ", version_name(driver), ", but Plinthos was built with ",
           version_name(CUDART_VERSION), "; update the driver, or build with an older toolkit"),
      true};
}

std::optional<GpuObstacle> device_obstacle(int rank_in_node) {
  const int device = choose_device(rank_in_node);
  const auto attribute = [device](cudaDeviceAttr which) {
    int value = 0;
    PLINTHOS_CUDA(cudaDeviceGetAttribute, &value, which, device);
    return value;
  };
  try {
    if (attribute(cudaDevAttrMemoryPoolsSupported) == 0)
      return GpuObstacle{text("GPU ", device, " does not support memory pools"), true};
    const auto used = use_device(device);
    cudaFuncAttributes attributes{};
    const cudaError_t code = cudaFuncGetAttributes(&attributes, probe);
    if (code == cudaSuccess) return {};
    cudaGetLastError();
    const int sm = 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                   attribute(cudaDevAttrComputeCapabilityMinor);
    return GpuObstacle{text("GPU ", device, " cannot load the kernels (", cudaGetErrorString(code),
                            "); build with -DCMAKE_CUDA_ARCHITECTURES=", sm),
                       true};
  } catch (const Error& error) {  // it is full, say, or another process has it to itself
    return GpuObstacle{text("GPU ", device, ": ", error.what()), true};
  }
}

}  // namespace plinthos::on_cuda
