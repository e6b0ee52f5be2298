// What the CUDA back end's own files share.
#pragma once

#include <cuda_runtime.h>

#include "exec/exec.hpp"

namespace plinthos::on_cuda {

/// Throws an Error that names `what` unless the code is success.
void check(cudaError_t code, const char* what);

void launch_kernel(const Exec& exec, const char* name, const cudaKernelNodeParams& kernel);

constexpr int most_reduction_blocks = 4096;
constexpr int most_reduction_values = 16;

struct Exec::State {
  int device = 0;
  Size shared_bytes = 0;  ///< the most that a block can have
  std::shared_ptr<CUmemPoolHandle_st> pool;
  std::shared_ptr<CUstream_st> stream;
  std::shared_ptr<CUevent_st> events[2];
  std::shared_ptr<char> staging;  ///< pinned, for copies from and to pageable memory
  Size staging_bytes = 0;
  cudaGraph_t recording = nullptr;  ///< while it is set, each kernel is also added to it
  cudaGraphNode_t last_node = nullptr;
  std::shared_ptr<double> partial_results;  ///< of a reduction's blocks, after their counter
};

}  // namespace plinthos::on_cuda
