#include "solver/engine.hpp"

#include "exec/error.hpp"

namespace plinthos {

bool Engine::has_gpu() {
  return false;
}

std::unique_ptr<Engine> Engine::create(MPI_Comm, Backend) {
  throw Error("no back end is built");
}

}  // namespace plinthos
