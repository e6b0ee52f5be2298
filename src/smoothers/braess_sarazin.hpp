// The smoother for saddle points: each sweep solves [D G; B C]·δ = b − A·x, with a few Jacobi steps
// on the Schur complement.
#pragma once

#include <memory>

#include "coarsening/splitting.hpp"
#include "smoothers/scaling.hpp"
#include "smoothers/smoother.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. The scaling must be by the root of the splitting's diagonal. It borrows `packed`,
/// which is A scaled.
template <class V>
std::unique_ptr<Smoother<V>> make_braess_sarazin(const Exec& exec, const Matrix& A,
                                                 const PackedMatrix& packed, const Fields& fields,
                                                 const Splitting& splitting, const Scaling& scaling,
                                                 Sweeps sweeps);

}  // namespace plinthos::PLINTHOS_BACKEND
