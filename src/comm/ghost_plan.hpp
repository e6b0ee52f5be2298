// Which indices a rank reads from other ranks, and which of its own they read, in host memory.
#pragma once

#include <vector>

#include "comm/partition.hpp"

namespace plinthos {

/// Local indices count the owned ones first and then the ghosts, each in ascending global order.
struct GhostPlan {
  /// Collective. The global indices may come in any order, repeat, and include owned ones.
  GhostPlan(const Partition& partition, std::vector<GlobalIndex> read);

  /// For an index that is owned, or was among those read.
  Index local(GlobalIndex global) const;

  /// Collective: the owned items in host memory, `width` an index, followed by the ghosts'.
  template <class T>
  std::vector<T> extend(const Communicator& comm, std::vector<T> items, Size width) const {
    std::vector<T> outgoing;
    for (const Index index : sent) {
      const auto item = items.begin() + index * width;
      outgoing.insert(outgoing.end(), item, item + width);
    }
    const std::vector<T> incoming = comm.deliver(readers, outgoing.data(), owners, width);
    items.insert(items.end(), incoming.begin(), incoming.end());
    return items;
  }

  GlobalIndex first;  ///< this rank's first index
  Index owned;
  std::vector<GlobalIndex> ghosts;
  Neighbours owners;        ///< of the ghosts
  std::vector<Index> sent;  ///< the owned indices that other ranks read, rank by rank
  Neighbours readers;       ///< of those
};

}  // namespace plinthos
