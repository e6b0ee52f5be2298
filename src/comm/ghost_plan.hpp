// Which indices a rank reads from other ranks, and which of its own they read.
#pragma once

#include <vector>

#include "comm/partition.hpp"

namespace plinthos {

/// Consecutive items of `sent` or of `ghosts` that cross to or from one rank.
struct Neighbour {
  int rank;
  Index begin;
  Index count;
};

/// Local indices count the owned ones first and then the ghosts, each in ascending global order.
struct GhostPlan {
  /// Collective. The global indices may come in any order, repeat, and include owned ones.
  GhostPlan(const Partition& partition, std::vector<GlobalIndex> read);

  /// For an index that is owned, or was among those read.
  Index local(GlobalIndex global) const;

  /// Collective: the owned items in host memory, `width` an index, followed by the ghosts'.
  template <class T>
  std::vector<T> extend(const Communicator& comm, std::vector<T> items, Size width) const {
    std::vector<std::vector<T>> outgoing(comm.size());
    for (const auto& [rank, begin, count] : readers) {
      for (Index k = begin; k < begin + count; ++k) {
        const auto item = items.begin() + sent[k] * width;
        outgoing[rank].insert(outgoing[rank].end(), item, item + width);
      }
    }
    for (const std::vector<T>& part : comm.deliver(std::move(outgoing)))
      items.insert(items.end(), part.begin(), part.end());
    return items;
  }

  GlobalIndex first;  ///< this rank's first index
  Index owned;
  std::vector<GlobalIndex> ghosts;
  std::vector<Neighbour> owners;   ///< of the ghosts
  std::vector<Index> sent;         ///< the owned indices that other ranks read, rank by rank
  std::vector<Neighbour> readers;  ///< of those
};

}  // namespace plinthos
