// The largest eigenvalue of a level's scaled matrix, by Lanczos's method.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: an estimate from below, for a symmetric matrix. It may be an eighth short.
double spectral_radius(const Exec& exec, const ScaledSystem& system);

}  // namespace plinthos::PLINTHOS_BACKEND
