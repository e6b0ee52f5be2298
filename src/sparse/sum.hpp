// Sums of sparse matrices.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: a·A + b·B, on the union of their patterns. They have the same partitions and blocks.
Matrix add(const Exec& exec, double a, const Matrix& A, double b, const Matrix& B);

/// Collective: the matrix of scalars with the given diagonal.
Matrix diagonal_matrix(const Exec& exec, const Partition& partition, Array<double> diagonal);

/// Collective: for each entry (i, j) of a square matrix the block (j, i) as it is stored, or zeros.
Array<double> mirror_blocks(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
