// The sparse matrix product.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: A·B.
Matrix multiply(const Exec& exec, const Matrix& A, const Matrix& B);

/// What the caller knows of a product.
enum class Product {
  general,
  only_a_factor,  ///< of another product, so that its rows may lie scattered
  symmetric,      ///< so that half of its blocks need not be computed
};

/// Collective: C = A·B again, where only the values have changed since C was that product. A C that
/// was never made gets its pattern too.
void multiply_into(const Exec& exec, const Matrix& A, const Matrix& B, Matrix& C,
                   Product kind = Product::general);

}  // namespace plinthos::PLINTHOS_BACKEND
