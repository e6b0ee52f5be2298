// Several right-hand sides that share each pass over the matrices.
#pragma once

#include <vector>

#include "solver/solver.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: takes up to batch_columns solves as far as one run of CG does, if the solver's
/// current attempt allows it and there are enough of them to gain.
void solve_together(Solver& solver, const std::vector<Refinement*>& refinements,
                    const KrylovOptions& options);

}  // namespace plinthos::PLINTHOS_BACKEND
