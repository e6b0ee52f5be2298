// Prolongators with scalar weights that interpolate constants: P = (1 − ω)·T + ω·(an average of T
// over the neighbours), with at most four entries a row.
#pragma once

#include "coarsening/aggregates.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// For a definite scalar matrix of the given sign: one Jacobi step on the couplings of at least
/// `least_share` of a row's strongest, with a weight for each row, times `damping`.
Matrix filtered_interpolation(const Exec& exec, const Matrix& A, const Strength& strength,
                              const Aggregates& aggregates, double least_share, double damping);

/// For a nonsymmetric matrix with these block norms: the average leans upwind, as the matrix does.
Matrix upwind_interpolation(const Exec& exec, const Matrix& norms, const Strength& strength,
                            const Aggregates& aggregates, double damping);

}  // namespace plinthos::PLINTHOS_BACKEND
