// What each back end gives Engine::create.
#pragma once

#include "solver/engine.hpp"

namespace plinthos::on_host {
std::unique_ptr<Engine> make_engine(MPI_Comm comm);
}

namespace plinthos::on_cuda {
std::unique_ptr<Engine> make_engine(MPI_Comm comm);
bool is_available();
}  // namespace plinthos::on_cuda
