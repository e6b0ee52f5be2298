// Gathering the ranks' parts of a matrix or an array in host memory.
#pragma once

#include "comm/communicator.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::io {

/// Collective: every rank's part on rank 0, and nothing on the others.
HostMatrix gather(HostMatrix matrix, const Communicator& comm);

template <class T>
HostArray<T> gather(HostArray<T> items, const Communicator& comm) {
  if (comm.size() == 1) return items;
  std::vector<std::vector<T>> parts(comm.size());
  parts[0].assign(items.begin(), items.end());
  items.clear();
  for (const std::vector<T>& part : comm.deliver(std::move(parts)))
    items.insert(items.end(), part.begin(), part.end());
  return items;
}

}  // namespace plinthos::io
