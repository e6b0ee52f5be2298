// What the CUDA back end's own files share.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <mutex>
#include <unordered_map>

#include "exec/exec.hpp"
#include "exec/traffic.hpp"

#define PLINTHOS_CUDA(call, ...) check(call(__VA_ARGS__), #call)

namespace plinthos::on_cuda {

/// Throws an Error that names `what` unless the code is success.
void check(cudaError_t code, const char* what);

/// The GPU for a new execution space, by choose_gpu's rule.
int choose_device(int rank_in_node);
/// Makes `device` this thread's. If the thread had another, it gets that back when the result dies.
[[nodiscard]] std::shared_ptr<void> use_device(int device);
/// Tells this thread's CUDA context from every other that the process has had.
unsigned long long context_id();

/// Whether this build's kernels, on the current GPU, wait for their turn by themselves.
bool kernels_await_turn();

void launch_kernel(const Exec& exec, const char* name, const cudaKernelNodeParams& kernel);

constexpr int most_reduction_blocks = 4096;
constexpr int most_reduction_values = 24;
/// The shared memory that a kernel may declare, besides what its launch gives it.
constexpr int static_shared_bytes = 1024;
constexpr Size mailbox_bytes = Size{16} << 10;

using Event = std::shared_ptr<CUevent_st>;
Event make_event();

std::shared_ptr<char> pin(Size bytes);

/// What an execution space has to itself. It is slow to make, and so passes on to a later one.
struct Workspace {
  std::shared_ptr<CUstream_st> stream;
  Event events[2];
  std::shared_ptr<char> mailbox;            ///< pinned, for small downloads, and then a flag
  std::shared_ptr<double> partial_results;  ///< of a reduction's blocks, after their counter
  /// By the logarithm of their size. One that nobody else holds is free.
  std::multimap<int, std::shared_ptr<char>> pinned;
  /// Freed small blocks by the logarithm of their size, and that logarithm for each small block.
  /// They stay for as long as their pool does.
  std::map<int, std::vector<void*>> spare_blocks;
  std::unordered_map<void*, int> small_blocks;
};

/// What the execution spaces of one CUDA context share. Making it takes longer than a small solve,
/// so it stays for an application that makes one solver after another.
struct Device {
  std::mutex mutex;  ///< for the next two
  std::weak_ptr<CUmemPoolHandle_st> pool;
  std::vector<Workspace> spare_workspaces;
  std::mutex staging_mutex;
  std::shared_ptr<char> staging;  ///< pinned, for large copies from and to pageable memory
  std::vector<Event> staging_events;
};

struct Exec::State : Workspace {
  int device = 0;
  Size shared_bytes = 0;  ///< the most that a block can have
  Device* shared = nullptr;
  /// Keeps freed memory for the next setup, until the last execution space goes.
  std::shared_ptr<CUmemPoolHandle_st> pool;
  bool overlaps_launches = false;
  cudaGraph_t recording = nullptr;  ///< while it is set, each kernel is also added to it
  cudaGraphNode_t last_node = nullptr;
  /// These say how work on several ranks is replayed. Messages that the host carries rule a graph
  /// out. Those on the stream need it captured, and each launch adds them to the traffic.
  bool host_carries_messages = false;
  Traffic* traffic_on_stream = nullptr;
  bool is_capturing = false;
};

}  // namespace plinthos::on_cuda
