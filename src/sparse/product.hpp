// The sparse matrix product.
#pragma once

#include <optional>

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: A·B.
Matrix multiply(const Exec& exec, const Matrix& A, const Matrix& B);

/// What the caller knows of a product.
enum class Product {
  general,
  left_factor,  ///< these two serve only in another product, which alone can read their rows
  right_factor,
  symmetric,  ///< so that half of its blocks need not be computed
};

/// Collective: C = A·B. If there is a C, only the values have changed since it was that product,
/// and it keeps its pattern.
void multiply_into(const Exec& exec, const Matrix& A, const Matrix& B, std::optional<Matrix>& C,
                   Product kind = Product::general);

}  // namespace plinthos::PLINTHOS_BACKEND
