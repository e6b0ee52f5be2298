// Sparse matrix products whose pattern is not yet known, on this rank. Their columns are sorted.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A·B with no values yet. The rows of A and B may be unsorted, with repeats.
Csr product_pattern(const Exec& exec, const Csr& A, const Csr& B);

/// A·B for scalars, pattern and values in one pass. It is faster if it `may_scatter` its rows.
Csr scalar_product(const Exec& exec, const Csr& A, const Csr& B, bool may_scatter);

}  // namespace plinthos::PLINTHOS_BACKEND
