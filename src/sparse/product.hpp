// The sparse matrix product.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: A·B.
Matrix multiply(const Exec& exec, const Matrix& A, const Matrix& B);

/// Collective: C = A·B again, where only the values have changed since C was that product. A C that
/// was never made gets its pattern too. One that is `only_a_factor` of another product may get
/// scattered rows.
void multiply_into(const Exec& exec, const Matrix& A, const Matrix& B, Matrix& C,
                   bool only_a_factor = false);

}  // namespace plinthos::PLINTHOS_BACKEND
