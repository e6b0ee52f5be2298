#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The first `rows` rows of the transpose of this rank's rows.
Csr transpose_local(const Exec& exec, const Csr& A, Index rows);

/// Collective: Aᵀ, whose rows are distributed as A's columns are.
Matrix transpose(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
