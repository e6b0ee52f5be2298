// Several scalar matrices on one pattern, held as one whose blocks are a row or a column with an
// item for each. Their products and their transposes then find that pattern only once.
#pragma once

#include <optional>
#include <vector>

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

constexpr int most_components = 5;

/// Collective: C_d = A_d·B_d for each component d of B. An A of scalars serves for all of them. If
/// there is a C, it has the product's pattern and keeps it.
void multiply_components(const Exec& exec, const Matrix& A, const Matrix& B,
                         std::optional<Matrix>& C);

/// Collective: the components of square matrices that share a partition, as one scalar matrix in
/// which none is coupled to another. With K components in all, row i·K + d is row i of the d-th.
Matrix stack_components(const Exec& exec, const std::vector<const Matrix*>& parts);

}  // namespace plinthos::PLINTHOS_BACKEND
