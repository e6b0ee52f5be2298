// The strength of connection in stretched elements. There a positive a_ik all but cancels the
// negative couplings of i to the nodes that k follows, so that large negative entries may mean no
// connection. It is taken off their weights, much as Ruge and Stüben lump entries in their
// interpolation.
#pragma once

#include "coarsening/near_nullspace.hpp"
#include "coarsening/strength.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: for a definite matrix of blocks, the scalars trace(B_iᵀ·A_ij·B_j), where B are the
/// translations among the modes. They couple as the entries of a diffusion do. It borrows A's
/// pattern.
Matrix translation_couplings(const Exec& exec, const Matrix& A, const Modes& modes);

/// Collective: for a definite matrix of scalars with the given sign. The weights are not symmetric.
Strength stretched_strength(const Exec& exec, const Matrix& A, const Array<double>& reference,
                            int sign);

/// Collective: A without the blocks whose weight is below `least_share` of their row's largest. The
/// blocks that stay are corrected, by least squares, so that A·modes is as it was.
Matrix filter_keeping_modes(const Exec& exec, const Matrix& A, const Strength& strength,
                            double least_share, const Modes& modes);

}  // namespace plinthos::PLINTHOS_BACKEND
