// Launching kernels.
//
// Most kernels of a coarse level take less time than their launch. From Hopper on, a kernel is
// therefore launched while the one before it runs, and waits for that by itself (programmatic
// dependent launch).
#include "exec/cuda_state.hpp"

namespace plinthos::on_cuda {
namespace {

/// A kernel that wants more must ask for it.
constexpr unsigned usual_shared_bytes = 48 << 10;

void add_to_graph(Exec::State& state, const cudaKernelNodeParams& kernel) {
  cudaGraphNode_t before = state.last_node;
  PLINTHOS_CUDA(cudaGraphAddKernelNode, &state.last_node, state.recording, nullptr, 0, &kernel);
  if (before == nullptr) return;
#if CUDART_VERSION >= 13000
  cudaGraphEdgeData edge{};
  if (state.overlaps_launches) {
    edge.from_port = cudaGraphKernelNodePortProgrammatic;
    edge.type = cudaGraphDependencyTypeProgrammatic;
  }
  PLINTHOS_CUDA(cudaGraphAddDependencies, state.recording, &before, &state.last_node, &edge, 1);
#else
  PLINTHOS_CUDA(cudaGraphAddDependencies, state.recording, &before, &state.last_node, 1);
#endif
}

}  // namespace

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
  if (kernel.sharedMemBytes > usual_shared_bytes - static_shared_bytes) {
    PLINTHOS_CUDA(cudaFuncSetAttribute, kernel.func, cudaFuncAttributeMaxDynamicSharedMemorySize,
                  static_cast<int>(state.shared_bytes));
  }
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{
      kernel.gridDim,     kernel.blockDim, kernel.sharedMemBytes,
      state.stream.get(), &overlap,        state.overlaps_launches ? 1U : 0U};
  const Launch launch(exec, name);
  check(cudaLaunchKernelExC(&config, kernel.func, kernel.kernelParams), name);
  launch.finish();
  if (state.recording != nullptr) add_to_graph(state, kernel);
}

}  // namespace plinthos::on_cuda
