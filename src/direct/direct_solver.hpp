// The sparse direct solve as a preconditioner. The host of the first rank holds the factors, and
// every vector goes there and back.
#pragma once

#include "direct/forecast.hpp"
#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. Throws an Error, before it factors, if the factors are predicted not to fit.
std::unique_ptr<Preconditioner> make_direct_solver(const Exec& exec, const SparseDirect& method,
                                                   const Matrix& A);

/// Collective: what that would cost. It is incomplete if it would take more than these seconds, or
/// than the free memory.
Forecast forecast_direct_solve(const Exec& exec, const Matrix& A, double most_seconds);

}  // namespace plinthos::PLINTHOS_BACKEND
