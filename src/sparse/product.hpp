// The sparse matrix product.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Fills C, which has the pattern of A·B. Each sum runs in the order of A's row.
void product_values(const Exec& exec, const Csr& A, const Csr& B, Csr& C);

/// Collective: A·B.
Matrix multiply(const Exec& exec, const Matrix& A, const Matrix& B);

/// Collective: C = A·B again, where only the values have changed since C was that product. A C that
/// was never made gets its pattern first.
void multiply_into(const Exec& exec, const Matrix& A, const Matrix& B, Matrix& C);

}  // namespace plinthos::PLINTHOS_BACKEND
