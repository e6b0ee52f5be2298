// The reference diagonal holds, for each unknown, the diagonal entry that it would have if nothing
// had cancelled in the Galerkin products. Rounding errors scale with it, so it tells a zero from a
// small number.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A diagonal entry or pivot below this share of its reference is rounding error.
constexpr double negligible = 1e-14;

/// For each unknown, |a_ii|; or where that is zero, the largest entry of its row.
Array<double> reference_diagonal(const Exec& exec, const Csr& A);

/// Collective: the reference under the restriction R. If its columns sum to about one, each
/// unknown's reference is shared out; if they are about orthonormal, it goes by their squares.
Array<double> restrict_reference(const Exec& exec, const Matrix& R, const Array<double>& reference,
                                 bool sums_to_one);

}  // namespace plinthos::PLINTHOS_BACKEND
