// The ways in which GPU memory crosses between ranks, and the user's say in which is taken.
#pragma once

#include "comm/communicator.hpp"

namespace plinthos {

/// From the slowest to the fastest.
enum class TransportKind { automatic, staged, mpi, nccl };

/// Collective: what PLINTHOS_TRANSPORT names. A launcher may have given it to only some ranks.
TransportKind named_transport(const Communicator& comm);

}  // namespace plinthos
