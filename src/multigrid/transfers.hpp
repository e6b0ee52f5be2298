// One step of coarsening.
#pragma once

#include "multigrid/hierarchy.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: gives the level its aggregates, unless it has them, and then its P and R, and the
/// next level its modes. Returns false instead where that level would be empty or hardly smaller.
bool make_transfers(const Exec& exec, const Recipe& recipe, int number, Level& level,
                    Modes& coarse_modes);

/// Collective: the R that goes with the level's aggregates and P.
Matrix restriction(const Exec& exec, const Recipe& recipe, const Level& level);

}  // namespace plinthos::PLINTHOS_BACKEND
