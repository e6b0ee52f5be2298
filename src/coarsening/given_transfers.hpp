// Transfers that the caller brings, from another multigrid package.
#pragma once

#include <vector>

#include "coarsening/coarsener.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: sorted copies, for the levels below A. Null if there are none.
std::shared_ptr<const GivenTransfers> import_transfers(const Exec& exec, const Matrix& A,
                                                       const std::vector<TransferInput>& inputs);

/// Coarsens with a problem's given transfers.
std::unique_ptr<Coarsener> make_given_coarsener(const Exec& exec);

}  // namespace plinthos::PLINTHOS_BACKEND
