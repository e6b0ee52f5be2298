// The NCCL library, and its communicators. One of those is a clique here, to tell it from MPI's.
#pragma once

#include <nccl.h>

#include <memory>

#include "comm/communicator.hpp"

/// Calls a function of the loaded library, and throws an Error if that fails.
#define PLINTHOS_NCCL(call, ...)                                                      \
  do {                                                                                \
    static const auto loaded = reinterpret_cast<decltype(&call)>(nccl_symbol(#call)); \
    check_nccl(loaded(__VA_ARGS__), #call);                                           \
  } while (false)

namespace plinthos::on_cuda {

void* nccl_symbol(const char* name);
void check_nccl(ncclResult_t code, const char* call);

/// Collective: a clique of these ranks on their current GPUs, which nobody else is using. Making
/// one takes far longer than a solve, so it passes on to a later solver on the same ranks.
std::shared_ptr<ncclComm> take_clique(const Communicator& comm);

}  // namespace plinthos::on_cuda
