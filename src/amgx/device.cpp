#include "amgx/device.hpp"

#ifdef PLINTHOS_HAS_CUDA
#include <cuda_runtime_api.h>

#include "exec/error.hpp"
#include "exec/gpu.hpp"

namespace {

/// An empty array was never pinned.
cudaError_t unregister(void* memory) {
  const cudaError_t code = cudaHostUnregister(memory);
  return code == cudaErrorHostMemoryNotRegistered ? cudaSuccess : code;
}

}  // namespace

#define PLINTHOS_WITH_GPU(call, ...)                                                             \
  if (const cudaError_t code = !plinthos::find_gpu_obstacle() ? call(__VA_ARGS__) : cudaSuccess) \
  throw Error(ErrorCode::cuda,                                                                   \
              text("CUDA failed in " #call "(" #__VA_ARGS__ "): ", cudaGetErrorString(code)))
#else
#define PLINTHOS_WITH_GPU(call, ...) [](auto...) {}(__VA_ARGS__)
#endif

namespace plinthos::amgx {

void select_device(int device) {
  PLINTHOS_WITH_GPU(cudaSetDevice, device);
}

void pin_memory(void* memory, std::size_t bytes) {
  if (memory == nullptr || bytes == 0) return;
  PLINTHOS_WITH_GPU(cudaHostRegister, memory, bytes, 0);
}

void unpin_memory(void* memory) {
  if (memory == nullptr) return;
  PLINTHOS_WITH_GPU(unregister, memory);
}

}  // namespace plinthos::amgx
