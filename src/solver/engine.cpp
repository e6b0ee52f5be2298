#include "solver/engine.hpp"

#include "comm/environment.hpp"
#include "exec/error.hpp"
#include "exec/gpu.hpp"
#include "exec/range.hpp"
#include "solver/backends.hpp"

namespace plinthos {
namespace {

/// All ranks must take the same back end: they choose the precision of their messages by it.
bool agree_on_gpu(const Communicator& ranks, Backend backend) {
  bool takes_gpu = false;
  ranks.collectively([&] {
    std::optional<GpuObstacle> obstacle = GpuObstacle{"the host was asked for"};
    if (backend != Backend::host) obstacle = try_gpu(rank_in_node());
    if (backend == Backend::cuda && obstacle) {
      throw InputError(text("the cuda back end was asked for, but ", obstacle->cause,
                            ". The back ends auto and host run without a GPU"));
    }
    const auto first_without =
        ranks.reduce(std::int64_t{obstacle ? ranks.rank() : ranks.size()}, Reduction::min);
    takes_gpu = first_without == ranks.size();
    if (takes_gpu) return;
    const bool others_have_one = ranks.any(!obstacle);
    if (!obstacle || ranks.rank() != first_without) return;
    warn_of(others_have_one
                ? GpuObstacle{text("on rank ", ranks.rank(), ", ", obstacle->cause), true}
                : *obstacle);
  });
  return takes_gpu;
}

}  // namespace

bool Engine::has_gpu() {
  return !find_gpu_obstacle();
}

std::unique_ptr<Engine> Engine::create(MPI_Comm comm, Backend backend) {
  const Range range("engine");
  Communicator ranks(comm);
  [[maybe_unused]] const bool takes_gpu = agree_on_gpu(ranks, backend);
#ifdef PLINTHOS_HAS_CUDA
  if (takes_gpu) return on_cuda::make_engine(std::move(ranks));
#endif
  return on_host::make_engine(std::move(ranks));
}

}  // namespace plinthos
