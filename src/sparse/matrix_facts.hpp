// What one pass over a matrix tells.
#pragma once

#include "exec/types.hpp"

namespace plinthos {

struct MatrixFacts {
  /// Whether the columns of every row are distinct and ascending. If not, the counts may be off.
  bool is_sorted_and_merged = true;
  bool is_symmetric = true;
  bool has_skew_couplings = false;  ///< as a saddle point has; see skew_coupling
  GlobalIndex unknowns = 0;
  GlobalIndex positive_diagonals = 0;  ///< counted in scalars
  GlobalIndex negative_diagonals = 0;
  GlobalIndex zero_diagonals = 0;
};

}  // namespace plinthos
