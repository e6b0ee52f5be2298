// A GPU takes as long for a product on a level of a hundred rows as on one of ten thousand. So the
// V-cycle over the smallest levels, which is a linear map, is folded into one dense matrix: it is
// run once on all columns of the identity.
#pragma once

#include "multigrid/cycle_levels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Makes a small level the last, with that matrix as its solver, where that saves time. The
/// summaries are of the same levels. The condition must be low enough for a dense matrix of floats.
void fold_small_levels(const Exec& exec, const Multigrid& method,
                       const std::vector<LevelSummary>& summaries, CycleLevels& cycle);

}  // namespace plinthos::PLINTHOS_BACKEND
