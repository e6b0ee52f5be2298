// Sparse matrix products whose pattern is not yet known, on this rank.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A·B with no values yet. The rows of A and B may be unsorted, with repeats.
Csr product_pattern(const Exec& exec, const Csr& A, const Csr& B);

/// How the rows of a product may lie. Each saves time over the one before.
enum class RowOrder {
  compact,    ///< sorted, and one after the other
  scattered,  ///< sorted, but anywhere; see Csr::ends
  any,        ///< anywhere, and with their columns in an order that need not repeat
};

/// A·B for scalars, pattern and values in one pass.
Csr scalar_product(const Exec& exec, const Csr& A, const Csr& B, RowOrder order);

}  // namespace plinthos::PLINTHOS_BACKEND
