#pragma once

#include "coarsening/near_nullspace.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: X, whose pattern includes that of the tentative prolongator T, without the blocks
/// that are far smaller than their row's largest. They are added to the block of the row's own
/// aggregate in a way that keeps X·coarse_modes. Weak couplings would otherwise widen every coarser
/// stencil, and a hub, such as a multiplier tied to a whole face, would make a coarse matrix dense.
Matrix truncate(const Exec& exec, Matrix X, const Matrix& T, const Modes& coarse_modes);

/// For each row of X, its entry in the column of the row's entry of T, or −1.
Array<Index> own_entries(const Exec& exec, const Matrix& X, const Matrix& T);

}  // namespace plinthos::PLINTHOS_BACKEND
