// Gathering the ranks' parts of a matrix or an array in host memory.
#pragma once

#include "comm/communicator.hpp"
#include "sparse/host_matrix.hpp"
#include "sparse/input_checks.hpp"

namespace plinthos::io {

/// Collective: every rank's part on rank 0, and nothing on the others.
HostMatrix gather(HostMatrix matrix, const Communicator& comm);

template <class T>
HostArray<T> gather(HostArray<T> items, const Communicator& comm) {
  if (comm.size() == 1) return items;
  require_countable(static_cast<Size>(items.size()), "items to write");
  const Neighbours root{{0, 0, static_cast<Index>(items.size())}};
  const std::vector<T> all = comm.deliver(root, items.data(), comm.find_senders(root).neighbours);
  items.assign(all.begin(), all.end());
  return items;
}

}  // namespace plinthos::io
