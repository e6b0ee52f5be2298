// Block Gauss–Seidel and DILU, a colour at a time. With L and U the couplings to earlier and later
// colours on this rank, a sweep adds (E + U)⁻¹·E·(E + L)⁻¹·(b − A·x), where E is the block diagonal
// or DILU's. Plain Gauss–Seidel takes only L before the coarse correction and only U after it.
#pragma once

#include <memory>

#include "smoothers/options.hpp"
#include "smoothers/scaling.hpp"
#include "smoothers/smoother.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. It borrows `packed`, which is A scaled.
template <class V>
std::unique_ptr<Smoother<V>> make_multicolour(const Exec& exec, const Matrix& A,
                                              const PackedMatrix& packed, const Scaling& scaling,
                                              SmootherType type, Sweeps sweeps, double damping);

}  // namespace plinthos::PLINTHOS_BACKEND
