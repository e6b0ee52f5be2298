// The cycle works on Â = left·A·right, with block-diagonal factors chosen so that a plain
// Richardson step on Â is a safe Jacobi step on A. Smoothers then read no diagonal, and Â's
// entries are at most about one, whatever A's units, so that narrow types can hold them.
#pragma once

#include "coarsening/reference_diagonal.hpp"
#include "sparse/block_diagonal.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective, for a definite matrix of the given sign: Â is symmetric, with its spectrum in [0,
/// 1]. This is ℓ1-Jacobi, with the ℓ1 sums of blocks taken after scaling their diagonal to the
/// identity.
Scaling definite_scaling(const Exec& exec, const Matrix& A, const Array<double>& reference,
                         int sign);

/// For a definite matrix of the given sign: Â is symmetric, and its diagonal blocks are the
/// identity. Its spectral radius is above one, so a smoother must estimate it.
Scaling unit_diagonal_scaling(const Exec& exec, const Matrix& A, const Array<double>& reference,
                              int sign);

/// Block Jacobi from the left, damped in each row as far as it lacks diagonal dominance.
Scaling jacobi_scaling(const Exec& exec, const Matrix& A, const Array<double>& reference);

/// Jacobi or block Jacobi, undamped.
Scaling plain_scaling(const Exec& exec, const Matrix& A);

/// By the inverse square root of one number for each unknown, on both sides. The left takes its
/// sign.
Scaling root_scaling(const Exec& exec, const Array<double>& magnitudes, int block_size);

/// By the reciprocal of one positive number for each unknown, from the left.
Scaling row_scaling(const Exec& exec, const Array<double>& magnitudes, int block_size);

}  // namespace plinthos::PLINTHOS_BACKEND
