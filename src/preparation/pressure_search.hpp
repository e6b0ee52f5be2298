// Recognising the Jacobian of a reservoir: one unknown of each cell diffuses, and the others are
// carried one way.
//
// With X_ij = A_ii⁻¹·A_ij, unknown c of a cell scores Σ_j √(X_ij[c,c]·X_ji[c,c]) over its
// neighbours where both are negative. That is near one for a diffusion, and near zero for upwinded
// transport, whatever the units of the unknowns and equations.
#pragma once

#include <optional>

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: which unknown of a cell is the pressure, if the scores are clear or if it `insists`.
std::optional<int> find_pressure(const Exec& exec, const Matrix& A, bool insists);

}  // namespace plinthos::PLINTHOS_BACKEND
