#pragma once

#include "sparse/matrix.hpp"
#include "sparse/matrix_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. Throws an InputError that names the row of a NaN or an infinity.
MatrixFacts examine(const Exec& exec, const Matrix& A);

/// Collective: the size of the nearly full blocks that a scalar matrix with tidy rows is made of,
/// or 1.
int find_block_size(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
