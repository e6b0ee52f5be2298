// From a Relaxation to the scaling that it needs, and to its smoother.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
Scaling scaling_for(const Exec& exec, const Relaxation& method, const Problem& problem);

/// Whether one scaling serves both.
bool share_scaling(const Relaxation& a, const Relaxation& b);

/// Collective. The system must have the method's scaling.
std::unique_ptr<Preconditioner> make_relaxation(const Exec& exec, const Relaxation& method,
                                                const ScaledSystem& system);

}  // namespace plinthos::PLINTHOS_BACKEND
