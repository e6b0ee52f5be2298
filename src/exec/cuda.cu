// The CUDA back end: one stream for each execution space, and a memory pool for each GPU.
#include <cuda.h>

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "exec/cuda_state.hpp"
#include "exec/error.hpp"
#include "exec/math.hpp"

namespace plinthos::on_cuda {
namespace {

/// Whether this thread has a CUDA context: the application, or an earlier solver, chose a GPU.
bool has_chosen_device() {
  decltype(&cuCtxGetCurrent) get_current = nullptr;
  PLINTHOS_CUDA(cudaGetDriverEntryPointByVersion, "cuCtxGetCurrent",
                reinterpret_cast<void**>(&get_current), 12000, cudaEnableDefault, nullptr);
  CUcontext context = nullptr;
  return get_current(&context) == CUDA_SUCCESS && context != nullptr;
}

int choose_device(int rank_in_node) {
  int count = 0;
  PLINTHOS_CUDA(cudaGetDeviceCount, &count);
  int device = rank_in_node % count;
  if (has_chosen_device()) PLINTHOS_CUDA(cudaGetDevice, &device);
  return device;
}

std::shared_ptr<Device> shared_device(int device) {
  static std::mutex mutex;
  static std::map<int, std::weak_ptr<Device>> devices;
  const std::lock_guard lock(mutex);
  if (auto known = devices[device].lock()) return known;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  cudaMemPool_t handle = nullptr;
  PLINTHOS_CUDA(cudaMemPoolCreate, &handle, &properties);
  auto shared = std::make_shared<Device>();
  shared->pool.reset(handle, cudaMemPoolDestroy);
  std::uint64_t keep_all = UINT64_MAX;
  PLINTHOS_CUDA(cudaMemPoolSetAttribute, handle, cudaMemPoolAttrReleaseThreshold, &keep_all);
  devices[device] = shared;
  return shared;
}

cudaPointerAttributes attributes_of(const void* memory) {
  cudaPointerAttributes attributes{};
  PLINTHOS_CUDA(cudaPointerGetAttributes, &attributes, memory);
  return attributes;
}

constexpr Size small_copy = Size{16} << 10;
constexpr Size large_copy = Size{4} << 20;

}  // namespace

void check(cudaError_t code, const char* what) {
  if (code == cudaSuccess) return;
  cudaGetLastError();
  throw Error(text("CUDA failed in ", what, ": ", cudaGetErrorString(code)));
}

Event make_event() {
  cudaEvent_t handle = nullptr;
  PLINTHOS_CUDA(cudaEventCreate, &handle);
  return {handle, cudaEventDestroy};
}

Exec::Exec(int rank_in_node) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.device = choose_device(rank_in_node);
  PLINTHOS_CUDA(cudaSetDevice, state.device);
  int shared_bytes = 0;
  PLINTHOS_CUDA(cudaDeviceGetAttribute, &shared_bytes, cudaDevAttrMaxSharedMemoryPerBlock,
                state.device);
  state.shared_bytes = shared_bytes;
  state.shared = shared_device(state.device);
  cudaStream_t stream = nullptr;
  PLINTHOS_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking);
  state.stream.reset(stream, cudaStreamDestroy);
  for (Event& event : state.events) event = make_event();
  state.mailbox = allocate_pinned(small_copy);
  double* partial = nullptr;
  PLINTHOS_CUDA(cudaMalloc, &partial,
                (1 + most_reduction_blocks * most_reduction_values) * sizeof(double));
  state.partial_results.reset(partial, cudaFree);
  queue_fill(partial, 0, sizeof(double));
}

Exec::~Exec() {
  cudaStreamSynchronize(state_->stream.get());
}

bool Exec::is_available() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

void Exec::enter() const {
  PLINTHOS_CUDA(cudaSetDevice, state_->device);
  check(cudaDeviceSynchronize(), "the application's earlier work on the GPU");
}

void Exec::wait() const {
  ++usage_.waits;
  PLINTHOS_CUDA(cudaStreamSynchronize, state_->stream.get());
}

void* Exec::try_allocate(Size bytes) const {
  void* memory = nullptr;
  const cudaError_t code =
      cudaMallocFromPoolAsync(&memory, bytes, state_->shared->pool.get(), state_->stream.get());
  if (code == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(code, "cudaMallocFromPoolAsync");
  return memory;
}

void Exec::deallocate(void* memory) const noexcept {
  cudaFreeAsync(memory, state_->stream.get());
}

std::shared_ptr<char> Exec::allocate_pinned(Size bytes) {
  char* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), text("pinning ", bytes, " bytes of host memory").c_str());
  return {memory, cudaFreeHost};
}

bool Exec::holds(const void* memory) const {
  const cudaPointerAttributes attributes = attributes_of(memory);
  return attributes.type == cudaMemoryTypeDevice && attributes.device == state_->device;
}

void Exec::copy(void* to, const void* from, Size bytes) const {
  if (bytes == 0) return;
  const bool to_pageable = attributes_of(to).type == cudaMemoryTypeUnregistered;
  if (bytes <= small_copy && to_pageable) {
    queue_copy(state_->mailbox.get(), from, bytes);
    wait();
    std::memcpy(to, state_->mailbox.get(), bytes);
    return;
  }
  if (bytes >= large_copy &&
      to_pageable != (attributes_of(from).type == cudaMemoryTypeUnregistered)) {
    staged_copy(*this, static_cast<char*>(to), static_cast<const char*>(from), bytes, !to_pageable);
  } else {
    queue_copy(to, from, bytes);
  }
  wait();
}

void Exec::queue_copy(void* to, const void* from, Size bytes) const {
  if (bytes == 0) return;
  PLINTHOS_CUDA(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, state_->stream.get());
}

void Exec::queue_fill(void* memory, int byte, Size bytes) const {
  if (bytes > 0) PLINTHOS_CUDA(cudaMemsetAsync, memory, byte, bytes, state_->stream.get());
}

Launch::Launch(const Exec& exec, const char* kernel) : exec_(exec), kernel_(kernel) {
  if (!exec.is_profiling()) return;
  PLINTHOS_CUDA(cudaEventRecord, exec.state().events[0].get(), exec.state().stream.get());
}

void Launch::finish() const {
  if (!exec_.is_profiling()) return;
  const auto& events = exec_.state().events;
  PLINTHOS_CUDA(cudaEventRecord, events[1].get(), exec_.state().stream.get());
  check(cudaEventSynchronize(events[1].get()), kernel_);
  float milliseconds = 0;
  PLINTHOS_CUDA(cudaEventElapsedTime, &milliseconds, events[0].get(), events[1].get());
  record(1e-3 * milliseconds);
}

void launch_kernel(const Exec& exec, const char* name, const cudaKernelNodeParams& kernel) {
  Exec::State& state = exec.state();
  const Launch launch(exec, name);
  check(cudaLaunchKernel(kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams,
                         kernel.sharedMemBytes, state.stream.get()),
        name);
  launch.finish();
  if (state.recording == nullptr) return;
  cudaGraphNode_t before = state.last_node;
  PLINTHOS_CUDA(cudaGraphAddKernelNode, &state.last_node, state.recording, &before,
                before != nullptr ? 1 : 0, &kernel);
}

// The graph is built node by node. Capturing the stream would make cudaDeviceSynchronize fail in
// every other thread of the application meanwhile.
void Replay::run(const Exec& exec, const std::function<void()>& work) {
  Exec::State& state = exec.state();
  if (exec.is_profiling()) return work();
  if (graph_)
    return PLINTHOS_CUDA(cudaGraphLaunch, static_cast<cudaGraphExec_t>(graph_.get()),
                         state.stream.get());

  PLINTHOS_CUDA(cudaGraphCreate, &state.recording, 0);
  state.last_node = nullptr;
  const std::shared_ptr<void> ends_recording(
      nullptr, [&state](void*) { cudaGraphDestroy(std::exchange(state.recording, nullptr)); });
  work();
  cudaGraphExec_t graph = nullptr;
  PLINTHOS_CUDA(cudaGraphInstantiate, &graph, state.recording);
  graph_.reset(graph, cudaGraphExecDestroy);
}

}  // namespace plinthos::on_cuda
