// The levels, in double precision.
#pragma once

#include <vector>

#include "coarsening/near_nullspace.hpp"
#include "multigrid/recipe.hpp"
#include "smoothers/scaling.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Level {
  Matrix A;
  Array<double> mass;
  Scaling scaling;
  Matrix P;  ///< from the next level, if there is one
  Matrix R;
};

struct Hierarchy {
  std::vector<Level> levels;
  /// Whether the last level is small enough to invert. If not, it is only smoothed.
  bool ends_dense = false;
};

/// Collective. The finest level borrows A, whose rows must be tidy.
Hierarchy build_hierarchy(const Exec& exec, const Matrix& A, const Modes& modes,
                          const Recipe& recipe);

}  // namespace plinthos::PLINTHOS_BACKEND
