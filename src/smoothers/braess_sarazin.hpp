// The Braess–Sarazin smoother for saddle points: each sweep solves [D G; B C]·δ = b − A·x, with a
// few Jacobi steps on the Schur complement.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. The system must be scaled by the root of its Schur approximation's diagonal.
std::unique_ptr<Preconditioner> make_braess_sarazin(const Exec& exec, const Relaxation& method,
                                                    const ScaledSystem& system);

}  // namespace plinthos::PLINTHOS_BACKEND
