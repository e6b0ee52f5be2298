// The unknowns of a saddle point that are not constraints, and their matrix F. A velocity or a
// displacement is found to have nodes, although the whole matrix has none.
#pragma once

#include "coarsening/constraints.hpp"
#include "sparse/subset.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct FreeField {
  /// Node by node. Fixed unknowns are among them only where they complete the nodes.
  Subset unknowns;
  int node_size = 1;
  /// Only where the components are not coupled and are all alike: one unknown of each node.
  std::optional<Subset> first_components = {};

  int copies() const { return first_components ? node_size : 1; }
};

// These are collective, and take a matrix of scalars.

/// `given` may be null.
FreeField find_free_field(const Exec& exec, const Matrix& A, const Array<Kind>& kinds,
                          const GivenFields* given);

/// Whether new values leave its copies alike, if it has any.
bool still_fits(const Exec& exec, const Matrix& A, const FreeField& field);

/// F in the blocks of the nodes, or one of its copies.
Matrix free_matrix(const Exec& exec, const Matrix& A, const FreeField& field);

}  // namespace plinthos::PLINTHOS_BACKEND
