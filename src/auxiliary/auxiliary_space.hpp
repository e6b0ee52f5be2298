// The auxiliary-space methods of Hiptmair and Xu, which hypre calls AMS and ADS. With H the
// smoothing and nodal correction of smoothed_space.hpp:
//
//   edges:  M = H(A), with gradients
//   faces:  M = H(A) + C·H(Cᵀ·A·C)·Cᵀ, without
//
// All nodal problems are stacked into one scalar matrix, so that they share one hierarchy's setup
// and one cycle's kernels.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. The problem must have a de Rham complex.
std::unique_ptr<Preconditioner> make_auxiliary_space(const Builder& build,
                                                     const AuxiliarySpace& method,
                                                     const Problem& problem);

}  // namespace plinthos::PLINTHOS_BACKEND
