// Other arrangements of a matrix in host memory.
#pragma once

#include "comm/communicator.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::io {

/// The same rows in blocks of `size`, a multiple of their own, with ascending columns and with
/// duplicates summed. The rows must start and end at the edges of such blocks.
HostMatrix in_blocks(const HostMatrix& matrix, int size);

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
