// Restricted additive Schwarz: M = Σ R̃ᵀ·(R·A·Rᵀ)⁻¹·R over the patches, where R takes a patch with
// its overlap and R̃ without. It assumes nothing of the matrix, and so is the sturdiest method.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. Patches are aggregates of nodes with one layer of overlap, inverted densely.
std::unique_ptr<Preconditioner> make_schwarz(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
