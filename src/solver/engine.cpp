#include "solver/engine.hpp"

#include "exec/error.hpp"
#include "exec/range.hpp"
#include "solver/backends.hpp"

namespace plinthos {

bool Engine::has_gpu() {
#ifdef PLINTHOS_HAS_CUDA
  return on_cuda::is_available();
#else
  return false;
#endif
}

std::unique_ptr<Engine> Engine::create(MPI_Comm comm, Backend backend) {
  const Range range("engine");
  // All ranks must take the same back end: they choose the precision of their messages by it.
  const Communicator ranks(comm);
  bool takes_gpu = false;
  ranks.collectively([&] {
    takes_gpu = backend != Backend::host && has_gpu();
    if (backend == Backend::cuda && !takes_gpu) {
      throw InputError(
          "the cuda back end was asked for, but no GPU is visible or Plinthos was built without "
          "nvcc: use the back end auto or host");
    }
    takes_gpu = !ranks.any(!takes_gpu);
  });
#ifdef PLINTHOS_HAS_CUDA
  if (takes_gpu) return on_cuda::make_engine(comm);
#endif
  return on_host::make_engine(comm);
}

}  // namespace plinthos
