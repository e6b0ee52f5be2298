// The unknowns of a saddle point that are not constraints, and their matrix F. A velocity or a
// displacement is found to have nodes, although the whole matrix has none.
#pragma once

#include "coarsening/constraints.hpp"
#include "sparse/subset.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct FreeField {
  /// Node by node. Fixed unknowns are among them only where they complete the nodes.
  Subset unknowns;
  Matrix F;  ///< in the blocks of the nodes, or else in scalars
  /// Where the components are not coupled and are all alike, their number. F is then one of them.
  int copies = 1;
};

/// Collective, for a matrix of scalars. `given` may be null.
FreeField extract_free_field(const Exec& exec, const Matrix& A, const Array<Kind>& kinds,
                             const GivenFields* given);

}  // namespace plinthos::PLINTHOS_BACKEND
