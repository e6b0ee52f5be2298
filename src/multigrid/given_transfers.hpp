// A hierarchy whose transfers the caller brings, from another multigrid package.
#pragma once

#include <vector>

#include "multigrid/hierarchy.hpp"
#include "sparse/input.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct GivenTransfers {
  Matrix P;
  Matrix R;
};

/// Collective: copies with tidy rows, for the levels below A.
std::vector<GivenTransfers> import_transfers(const Exec& exec, const Matrix& A,
                                             const std::vector<TransferInput>& inputs);

/// Collective: the Galerkin hierarchy, which borrows the transfers. Aggregation goes on from a last
/// level that is above the coarse size.
Hierarchy build_on_transfers(const Exec& exec, Level finest,
                             const std::vector<GivenTransfers>& given, const Recipe& recipe);

}  // namespace plinthos::PLINTHOS_BACKEND
