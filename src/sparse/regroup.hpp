// Changing the block size of a matrix, and sorting and merging its rows.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: the same square matrix in blocks `factor` times as large, with sorted columns and
/// repeated ones summed. Every rank's rows must be a multiple of the factor in number.
Matrix regroup(const Exec& exec, const Matrix& A, int factor);

/// Collective: the same matrix in scalars, without its zeros, but with a stored diagonal on
/// request.
Matrix ungroup(const Exec& exec, const Matrix& A, bool stores_diagonal = false);

}  // namespace plinthos::PLINTHOS_BACKEND
