// Reductions over all ranks.
#pragma once

#include "comm/transport.hpp"
#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// For the solve phase: sums body(i) over every rank's [0, count), into the back end's memory. On
/// one rank, and with NCCL, the host does not wait.
template <int N, class Body>
void sum_over_ranks(const Exec& exec, const Communicator& comm, const char* name, Size count,
                    Values<N>* result, const Body& body) {
  reduce<Sum>(exec, name, count, result, body);
  if (comm.size() > 1) sum_in_place(exec, comm, result->at, N);
}

/// For setup: reduces body(i) over every rank's [0, count), to the host.
template <class Op, int N, class Body>
Values<N> reduce_over_ranks(const Exec& exec, const Communicator& comm, const char* name,
                            Size count, const Body& body) {
  Values<N> result = reduce_to_host<Op, N>(exec, name, count, body);
  const std::vector<double> all =
      comm.reduce(std::vector<double>(result.at, result.at + N),
                  std::is_same_v<Op, Sum> ? Reduction::sum : Reduction::max);
  for (int k = 0; k < N; ++k) result.at[k] = all[k];
  return result;
}

}  // namespace plinthos::PLINTHOS_BACKEND
