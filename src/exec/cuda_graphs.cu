// Replay, as a CUDA graph.
#include <utility>

#include "exec/cuda_state.hpp"

namespace plinthos::on_cuda {
namespace {

using Graph = std::shared_ptr<CUgraph_st>;

struct Recording {
  std::shared_ptr<CUgraphExec_st> graph;
  Traffic traffic;  ///< of one launch
};

/// Runs the work, and builds its graph node by node. Capturing the stream would make
/// cudaDeviceSynchronize fail in every other thread of the application meanwhile.
Graph run_and_record(Exec::State& state, const std::function<void()>& work) {
  PLINTHOS_CUDA(cudaGraphCreate, &state.recording, 0);
  Graph graph(state.recording, cudaGraphDestroy);
  state.last_node = nullptr;
  const std::shared_ptr<void> ends(nullptr, [&state](void*) { state.recording = nullptr; });
  work();
  return graph;
}

/// NCCL's calls can enter a graph only by capture. The work does not run.
Graph capture(Exec::State& state, const std::function<void()>& work) {
  PLINTHOS_CUDA(cudaStreamBeginCapture, state.stream.get(), cudaStreamCaptureModeRelaxed);
  state.is_capturing = true;
  cudaGraph_t captured = nullptr;
  cudaError_t ended = cudaSuccess;
  {
    const std::shared_ptr<void> ends(nullptr, [&](void*) {
      state.is_capturing = false;
      ended = cudaStreamEndCapture(state.stream.get(), &captured);
    });
    work();
  }
  check(ended, "cudaStreamEndCapture");
  return {captured, cudaGraphDestroy};
}

}  // namespace

void Replay::run(const Exec& exec, const std::function<void()>& work) {
  Exec::State& state = exec.state();
  // Work inside other work becomes a part of that one's graph.
  const bool is_nested = state.recording != nullptr || state.is_capturing;
  if (exec.is_profiling() || is_nested || state.host_carries_messages) return work();
  Traffic* traffic = state.traffic_on_stream;
  if (!graph_) {
    const Traffic before = traffic != nullptr ? *traffic : Traffic{};
    const Graph graph = traffic != nullptr ? capture(state, work) : run_and_record(state, work);
    cudaGraphExec_t handle = nullptr;
    PLINTHOS_CUDA(cudaGraphInstantiate, &handle, graph.get());
    const Traffic sent = traffic != nullptr ? std::exchange(*traffic, before) - before : before;
    graph_ = std::make_shared<Recording>(Recording{{handle, cudaGraphExecDestroy}, sent});
    if (traffic == nullptr) return;
  }
  const Recording& recording = *static_cast<const Recording*>(graph_.get());
  PLINTHOS_CUDA(cudaGraphLaunch, recording.graph.get(), state.stream.get());
  if (traffic != nullptr) *traffic += recording.traffic;
}

}  // namespace plinthos::on_cuda
