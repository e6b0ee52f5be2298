// Finding the fixed rows of a matrix, and taking their couplings out of it.
#pragma once

#include <optional>

#include "sparse/examine.hpp"
#include "sparse/fixed_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A = decoupled + couplings
struct Split {
  Matrix decoupled;  ///< on A's pattern; a fixed unknown is alone in its row and its column
  Matrix couplings;
};

struct Decoupling {
  FixedRows fixed;
  std::optional<Split> split;  ///< nothing, if A is decoupled as it is
};

/// Collective. The result borrows A's pattern.
Decoupling decouple_fixed_rows(const Exec& exec, const Matrix& A, const Examined& examined);

}  // namespace plinthos::PLINTHOS_BACKEND
