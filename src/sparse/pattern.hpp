// The symbolic part of the sparse matrix product.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A·B with sorted columns and no values yet. The rows of A and B may be unsorted, with repeats.
Csr product_pattern(const Exec& exec, const Csr& A, const Csr& B);

}  // namespace plinthos::PLINTHOS_BACKEND
