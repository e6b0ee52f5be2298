// Jacobi and Chebyshev smoothing: Richardson steps x += ω·(b − Â·x) with a list of weights.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: runs the steps on a vector of `size` scalars.
void richardson(const Exec& exec, const PackedMatrix& A, Size size,
                const std::vector<double>& weights, ConstVector b, Iterate& iterate);

std::unique_ptr<Preconditioner> make_polynomial(const Exec& exec, const Relaxation& method,
                                                const ScaledSystem& system);

}  // namespace plinthos::PLINTHOS_BACKEND
