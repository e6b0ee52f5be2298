// Block Gauss–Seidel and DILU (diagonal incomplete LU), a colour at a time. With L and U the
// couplings to earlier and later colours on this rank, a sweep adds (E + U)⁻¹·E·(E + L)⁻¹·(b −
// A·x), where E is the block diagonal or DILU's. A forward sweep takes only L, and a backward one
// only U.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
std::unique_ptr<Preconditioner> make_multicolour(const Exec& exec, const Relaxation& method,
                                                 const ScaledSystem& system);

}  // namespace plinthos::PLINTHOS_BACKEND
