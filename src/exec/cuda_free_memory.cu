#include "exec/cuda_state.hpp"
#include "exec/free_memory.hpp"

namespace plinthos::on_cuda {

Size free_bytes(const Exec& exec) {
  exec.wait();  // for the releases that are queued
  std::size_t outside_pool = 0;
  std::size_t total = 0;
  PLINTHOS_CUDA(cudaMemGetInfo, &outside_pool, &total);
  std::uint64_t reserved = 0;
  std::uint64_t used = 0;
  cudaMemPool_t pool = exec.state().pool.get();
  PLINTHOS_CUDA(cudaMemPoolGetAttribute, pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
  PLINTHOS_CUDA(cudaMemPoolGetAttribute, pool, cudaMemPoolAttrUsedMemCurrent, &used);
  return static_cast<Size>(outside_pool + reserved - used);
}

}  // namespace plinthos::on_cuda
