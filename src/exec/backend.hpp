// Selects the back end that a file of the engine is being compiled for. Each has a namespace of
// its own, so that inline functions of the two never collide.
#pragma once

#ifdef PLINTHOS_FOR_CUDA
#include <cuda_fp16.h>
#define PLINTHOS_BACKEND on_cuda
/// Marks a lambda that runs as a kernel. nvcc takes one only in a free function or a public method,
/// and it must not name a member: capture plain pointers and views.
#define PLINTHOS_DEVICE __device__
/// Marks a function that kernels call.
#define PLINTHOS_INLINE __device__ __forceinline__
#define PLINTHOS_UNROLL _Pragma("unroll")
#else
#define PLINTHOS_BACKEND on_host
#define PLINTHOS_DEVICE
#define PLINTHOS_INLINE inline
#define PLINTHOS_UNROLL
#endif

namespace plinthos::PLINTHOS_BACKEND {

#ifdef PLINTHOS_FOR_CUDA
constexpr bool is_gpu = true;
using Half = __half;
#else
constexpr bool is_gpu = false;
using Half = _Float16;
#endif

/// The most lanes that a group can have.
constexpr int warp_size = is_gpu ? 32 : 1;

}  // namespace plinthos::PLINTHOS_BACKEND
