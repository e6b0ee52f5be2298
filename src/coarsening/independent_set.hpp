#pragma once

#include "coarsening/strength.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: flags nodes that are more than two edges apart, in the graph of the nodes whose
/// label is negative, or of all where there are no labels. Only a node with at least `least_degree`
/// edges in that graph is chosen. The set is maximal but for the nodes that are still undecided:
/// each round leaves about a third of them so. The flags, like the labels, are extended.
Array<Index> distance_two_independent_set(const Exec& exec, const Matrix& A, const Graph& graph,
                                          const GlobalIndex* labels, Index least_degree,
                                          int rounds);

}  // namespace plinthos::PLINTHOS_BACKEND
