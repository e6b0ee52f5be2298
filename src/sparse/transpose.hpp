#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: Aᵀ, whose rows are distributed as A's columns are.
Matrix transpose(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
