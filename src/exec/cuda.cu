// The CUDA back end: one stream for each execution space, and a memory pool for each GPU.
#include <map>
#include <mutex>
#include <utility>

#include "exec/cuda_state.hpp"
#include "exec/error.hpp"
#include "exec/math.hpp"

namespace plinthos::on_cuda {
namespace {

/// Asking the pool takes as long as a launch, which matters where the kernels are short. So blocks
/// between these sizes are rounded up to a power of two, and kept for the next request.
constexpr Size smallest_block = 512;
constexpr Size largest_kept_block = Size{4} << 20;

/// It is never destroyed: its handles end with their context, which cudaDeviceReset may have ended.
Device& current_device() {
  static std::mutex mutex;
  static auto& devices = *new std::map<unsigned long long, Device>;
  const unsigned long long context = context_id();
  const std::lock_guard lock(mutex);
  return devices[context];
}

std::shared_ptr<CUmemPoolHandle_st> make_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  cudaMemPool_t handle = nullptr;
  PLINTHOS_CUDA(cudaMemPoolCreate, &handle, &properties);
  const std::shared_ptr<CUmemPoolHandle_st> pool(handle, cudaMemPoolDestroy);
  std::uint64_t keep_all = UINT64_MAX;
  PLINTHOS_CUDA(cudaMemPoolSetAttribute, handle, cudaMemPoolAttrReleaseThreshold, &keep_all);
  return pool;
}

Workspace take_workspace(Device& device) {
  Workspace workspace;
  if (!device.spare_workspaces.empty()) {
    workspace = std::move(device.spare_workspaces.back());
    device.spare_workspaces.pop_back();
    return workspace;
  }
  cudaStream_t stream = nullptr;
  PLINTHOS_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  workspace.stream.reset(stream, cudaStreamDestroy);
  for (Event& event : workspace.events) event = make_event();
  workspace.mailbox = pin(mailbox_bytes + sizeof(int));
  double* partial = nullptr;
  PLINTHOS_CUDA(cudaMalloc, &partial,
                (1 + most_reduction_blocks * most_reduction_values) * sizeof(double));
  workspace.partial_results.reset(partial, cudaFree);
  PLINTHOS_CUDA(cudaMemsetAsync, partial, 0, sizeof(double), stream);
  return workspace;
}

void free_small_blocks(Workspace& workspace) {
  for (const auto& [memory, log_bytes] : std::exchange(workspace.small_blocks, {}))
    cudaFreeAsync(memory, workspace.stream.get());
  workspace.spare_blocks.clear();
  cudaStreamSynchronize(workspace.stream.get());
}

}  // namespace

void check(cudaError_t code, const char* what) {
  if (code == cudaSuccess) return;
  cudaGetLastError();
  const bool is_full = code == cudaErrorMemoryAllocation;
  throw Error(is_full ? ErrorCode::out_of_memory : ErrorCode::cuda,
              text("CUDA failed in ", what, ": ", cudaGetErrorString(code)));
}

Event make_event() {
  cudaEvent_t handle = nullptr;
  PLINTHOS_CUDA(cudaEventCreate, &handle);
  return {handle, cudaEventDestroy};
}

std::shared_ptr<char> pin(Size bytes) {
  char* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), text("pinning ", bytes, " bytes of host memory").c_str());
  return {memory, cudaFreeHost};
}

Exec::Exec(int rank_in_node) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.device = choose_device(rank_in_node);
  const auto used = use_device(state.device);
  int shared_bytes = 0;
  PLINTHOS_CUDA(cudaDeviceGetAttribute, &shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                state.device);
  state.shared_bytes = shared_bytes - static_shared_bytes;
  state.overlaps_launches = kernels_await_turn();
  state.shared = &current_device();
  const std::lock_guard lock(state.shared->mutex);
  state.pool = state.shared->pool.lock();
  if (!state.pool) state.shared->pool = state.pool = make_pool(state.device);
  static_cast<Workspace&>(state) = take_workspace(*state.shared);
}

Exec::~Exec() {
  if (cudaStreamSynchronize(state_->stream.get()) != cudaSuccess) return;
  constexpr int log_large = 20;
  state_->pinned.erase(state_->pinned.lower_bound(log_large), state_->pinned.end());
  const std::lock_guard lock(state_->shared->mutex);
  state_->shared->spare_workspaces.push_back(std::move(*state_));
  const auto pool = std::move(state_->pool);  // so that it goes while the lock is held
  if (pool.use_count() > 1) return;
  for (Workspace& workspace : state_->shared->spare_workspaces) free_small_blocks(workspace);
}

std::shared_ptr<void> Exec::enter() const {
  std::shared_ptr<void> entered = use_device(state_->device);
  check(cudaDeviceSynchronize(), "the application's earlier work on the GPU");
  return entered;
}

void Exec::wait() const {
  ++usage_.waits;
  PLINTHOS_CUDA(cudaStreamSynchronize, state_->stream.get());
}

// All work is on one stream, so a freed block can serve again at once. Under stress each block has
// its exact size, for the sanitizer's sake.
void* Exec::try_allocate(Size bytes) const {
  const int log_bytes = ceil_log2(larger(bytes, smallest_block));
  const bool is_small = bytes <= largest_kept_block && !stress_.poison;
  void* memory = nullptr;
  if (std::vector<void*>& spare = state_->spare_blocks[log_bytes]; is_small && !spare.empty()) {
    memory = spare.back();
    spare.pop_back();
    return memory;
  }
  const cudaError_t code = cudaMallocFromPoolAsync(&memory, is_small ? Size{1} << log_bytes : bytes,
                                                   state_->pool.get(), state_->stream.get());
  if (code == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(code, "cudaMallocFromPoolAsync");
  if (is_small) state_->small_blocks[memory] = log_bytes;
  return memory;
}

void Exec::deallocate(void* memory) const noexcept {
  const auto small = state_->small_blocks.find(memory);
  if (small == state_->small_blocks.end()) {
    cudaFreeAsync(memory, state_->stream.get());
  } else {
    state_->spare_blocks[small->second].push_back(memory);
  }
}

std::shared_ptr<char> Exec::allocate_pinned(Size bytes) const {
  const int log_bytes = ceil_log2(larger<Size>(bytes, 4096));
  for (auto [known, end] = state_->pinned.equal_range(log_bytes); known != end; ++known) {
    if (known->second.use_count() == 1) return known->second;
  }
  return state_->pinned.emplace(log_bytes, pin(Size{1} << log_bytes))->second;
}

}  // namespace plinthos::on_cuda
