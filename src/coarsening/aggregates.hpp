// Grouping nodes into the nodes of the next level.
#pragma once

#include "coarsening/strength.hpp"
#include "method/method.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// An aggregate may straddle ranks.
struct Aggregates {
  Array<Index> of_node;  ///< extended; a local index of the halo, or −1 for a node in none
  SharedHalo halo;       ///< of the coarse nodes

  GlobalIndex total() const { return halo->partition().total(); }
};

/// Collective: roots from a distance-2 independent set take their strong neighbours, and the rest
/// join the aggregate that they are most coupled to. A node with no coupling gets no aggregate.
Aggregates aggregate(const Exec& exec, const Matrix& A, const Strength& strength,
                     const Graph& strong, const Coarsening& rules);

/// Collective: completes the aggregates whose nodes carry the global number of their root, in an
/// extended array. Those that carry −1 join them, in the given numbers of rounds along strong and
/// along any couplings above `least_share` of their strongest, or else stay alone.
Aggregates complete_aggregates(const Exec& exec, const Matrix& A, const Strength& strength,
                               Array<GlobalIndex> roots, int strong_rounds, int rounds,
                               double least_share = 0);

/// Collective: the aggregates of nodes that carry the global number of their root, or −1. The first
/// of the roots are those of the partition's own nodes. A level with little work goes to fewer
/// ranks; `area` is that of the blocks, and measures the work of a node.
Aggregates number_aggregates(const Exec& exec, const Partition& nodes,
                             const Array<GlobalIndex>& roots, int area = 1);

/// Collective: the aggregates of the owned nodes, extended for another halo of them.
Aggregates extend_aggregates(const Exec& exec, const Aggregates& aggregates, const Halo& nodes);

/// The matrix with a block at (i, aggregate of i), which is yet to be written.
Matrix membership(const Exec& exec, const Matrix& A, const Aggregates& aggregates, int height,
                  int width);

}  // namespace plinthos::PLINTHOS_BACKEND
