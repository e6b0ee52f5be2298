// Continuous linear elements within quadratic or discontinuous ones. They hold the smooth error,
// and have so few unknowns that they are a better first coarse level than any aggregates.
#pragma once

#include <optional>

#include "coarsening/coarsener.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: the vertices of quadratic elements, as in p-multigrid. Every other node lies midway
/// between two whose rows' patterns include its own. Nothing, if few nodes are like that. Without
/// points, of dimension 0, the matrix must be scalar, and only nodes on edges are found.
std::optional<EmbeddedSpace> find_vertex_space(const Exec& exec, const Problem& problem,
                                               const Points& points);

/// Collective: the same for a problem with rigid-body modes, which serve as its coordinates.
std::optional<EmbeddedSpace> find_vertex_space(const Exec& exec, const Problem& problem);

/// Collective: the continuous functions among those of a discontinuous Galerkin method with a nodal
/// basis, whose blocks are its elements. The penalty ties each unknown to those at the same point.
/// Nothing, if the blocks are not like that.
std::optional<EmbeddedSpace> find_continuous_space(const Exec& exec, const Problem& problem);

/// Coarsens to a problem's embedded space.
std::unique_ptr<Coarsener> make_embedded_coarsener(const Exec& exec);

}  // namespace plinthos::PLINTHOS_BACKEND
