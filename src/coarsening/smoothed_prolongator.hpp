#pragma once

#include "coarsening/near_nullspace.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: P = (I − ω·D⁻¹·filtered)·T, truncated, where `filtered` is A or a part of it, with
/// its diagonal blocks stored. ω is `damping` times a step: for a definite A, the one that takes
/// the most energy out of a random combination of T's columns; for any other 4/3, since D⁻¹A is
/// taken to have a spectral radius of one.
Matrix smooth_prolongator(const Exec& exec, const Matrix& A, const Matrix& filtered,
                          const Array<double>& inverse_diagonal, const Tentative& tentative,
                          double damping, bool is_definite);

}  // namespace plinthos::PLINTHOS_BACKEND
