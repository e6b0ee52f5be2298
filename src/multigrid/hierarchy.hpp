// The levels, in double precision.
#pragma once

#include <vector>

#include "coarsening/near_nullspace.hpp"
#include "coarsening/splitting.hpp"
#include "multigrid/recipe.hpp"
#include "smoothers/scaling.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Level {
  Matrix A;
  Array<double> mass;
  Modes modes;
  Scaling scaling;
  // For a saddle point:
  Fields fields;
  Splitting splitting;
  // Unless it is the last:
  Aggregates aggregates;
  Matrix P;
  Matrix R;
  Matrix half_product;  ///< the pattern of A·P or R·A
};

struct Hierarchy {
  std::vector<Level> levels;
  /// Whether the last level is inverted. If not, it is only smoothed.
  bool ends_dense = false;
  bool is_refreshed = false;  ///< it has had new values, and so will probably get more
  bool is_imported = false;   ///< its transfers are the caller's
};

/// Collective: the finest level, which borrows its arguments. A's rows must be tidy.
Level finest_level(const Exec& exec, const Matrix& A, const Modes& modes,
                   const Fields& fields = {});

/// Collective.
Hierarchy build_hierarchy(const Exec& exec, Level finest, const Recipe& recipe);

/// Collective: the hierarchy for new values on the finest level's pattern, which is no saddle
/// point. It keeps the aggregates, and on request the transfers and all patterns.
void refresh_hierarchy(const Exec& exec, Hierarchy& hierarchy, Level finest, const Recipe& recipe,
                       bool keeps_transfers);

/// Frees what neither the cycle nor refresh_hierarchy reads.
void shed(Level& level, bool is_finest, const Recipe& recipe);

}  // namespace plinthos::PLINTHOS_BACKEND
