// NCCL as a transport. The library is loaded at its first use, so no other run needs it.
#pragma once

#include <optional>
#include <string>

#include "comm/transport.hpp"

namespace plinthos::on_cuda {

/// Why this process cannot use NCCL, if it cannot.
std::optional<std::string> nccl_obstacle();

/// Collective, if no rank has an obstacle.
std::shared_ptr<Transport> make_nccl_transport(const Communicator& comm);

}  // namespace plinthos::on_cuda
