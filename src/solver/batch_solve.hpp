// Several right-hand sides that share each pass over the matrices.
#pragma once

#include <vector>

#include "solver/solver.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: takes up to batch_columns solves as far as one run of CG does, if the solver's
/// current attempt allows it and there are enough of them to gain.
void solve_together(Solver& solver, const std::vector<Refinement*>& refinements,
                    const KrylovOptions& options);

/// Collective: z = M·r for as many of the first columns as are quicker in batches, whose number it
/// returns. They may be in any kind of memory. The preconditioner keeps its room for batches.
std::size_t precondition_together(const Exec& exec, Solver& solver,
                                  const std::vector<const double*>& r,
                                  const std::vector<double*>& z);

}  // namespace plinthos::PLINTHOS_BACKEND
