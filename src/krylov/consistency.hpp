// The commonest system without a solution: a conservation law with no boundary condition to
// balance its sources.
#pragma once

#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. If the caller's equations sum to zero: the least ‖b − Ax‖ / ‖b‖ that any x has,
/// which is b's share of the constant vector. If not, 0.
double least_residual(const LinearSystem& system, const double* b);

/// Collective, for such a system: takes out of the Krylov method's residual r the part that no x
/// can change. Returns that part's norm.
double remove_unreachable(const LinearSystem& system, double* r);

}  // namespace plinthos::PLINTHOS_BACKEND
