#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: P = (I − ω·D⁻¹A)·T for a definite A, whose diagonal blocks must be stored. ω is the
/// step that takes the most energy out of a random combination of T's columns, times `damping`.
Matrix smooth_prolongator(const Exec& exec, const Matrix& A, const Array<double>& inverse_diagonal,
                          const Matrix& T, double damping);

}  // namespace plinthos::PLINTHOS_BACKEND
