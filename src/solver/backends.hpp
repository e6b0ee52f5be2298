// What each back end gives Engine::create.
#pragma once

#include "solver/engine.hpp"

namespace plinthos::on_host {
std::unique_ptr<Engine> make_engine(Communicator comm);
}

namespace plinthos::on_cuda {
std::unique_ptr<Engine> make_engine(Communicator comm);
}
