#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective, for the solve phase: r = b − A·x. The terms may be 10⁸ times larger than a residual
/// that has converged, so they are summed in more than double precision. A's rows need not be
/// sorted, and its halo must have room for x.
void residual(const Exec& exec, const Matrix& A, const double* x, const double* b, double* r);

/// The same for bound = factor·(|A|·|x| + |b|).
void residual_bound(const Exec& exec, const Matrix& A, const double* x, const double* b,
                    double factor, double* bound);

}  // namespace plinthos::PLINTHOS_BACKEND
