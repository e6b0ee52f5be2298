#pragma once

#include <cstdint>

#include "coarsening/couplings.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A node's state in the search. Any value between these two is the priority of an undecided one.
using Priority = std::uint32_t;
constexpr Priority excluded = 0;
constexpr Priority chosen = UINT32_MAX;

/// Collective: a maximal set of nodes that are more than two edges apart, in the graph of the nodes
/// whose label is negative. Only those with at least `least_degree` edges in it can be chosen.
/// The result, like the labels, is extended, and does not depend on the partition.
Array<Priority> distance_two_independent_set(const Exec& exec, const Matrix& A, const Graph& graph,
                                             const GlobalIndex* labels, Index least_degree);

}  // namespace plinthos::PLINTHOS_BACKEND
