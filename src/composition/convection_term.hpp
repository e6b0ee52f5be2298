// Pressure convection–diffusion (Kay, Loghin and Wathen), with its operator found from the matrix.
//
// Π interpolates the constraints to the nodes of the free field, by the squares of G's larger
// entries. With N the skew part of F and D its diagonal, the term is Πᵀ·N·Π·diag(Πᵀ·D·1)⁻¹.
#pragma once

#include "coarsening/split_system.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
Matrix convection_term(const Exec& exec, const SplitSystem& split);

}  // namespace plinthos::PLINTHOS_BACKEND
