// Any method as a level's smoother or coarsest solver.
#pragma once

#include "multigrid/hierarchy.hpp"
#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: builds the method for the level's problem, which it keeps alive, and converts
/// between that problem's vectors and the level's scaled ones. It borrows A, which is the scaled
/// matrix.
std::unique_ptr<Preconditioner> nest_method(const Builder& build, const Method& method,
                                            const SetupLevel& level, const PackedMatrix& A,
                                            bool has_double_vectors);

}  // namespace plinthos::PLINTHOS_BACKEND
