// What can be learnt of an operator that has no entries.
#pragma once

#include <optional>

#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: the reciprocals of the rows' norms, as two products with random vectors estimate
/// them. Nothing, unless they differ as widely as under a penalty or in mismatched units.
std::optional<Array<double>> probe_equilibration(const LinearSystem& system);

/// The system with its rows scaled by the factors, which it borrows.
LinearSystem with_scaled_rows(LinearSystem system, const Array<double>& factors);

}  // namespace plinthos::PLINTHOS_BACKEND
