// The solver of the coarsest level.
#pragma once

#include "multigrid/hierarchy.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Holds the inverse of the level's scaled matrix, or a generalised one if that is singular. Every
/// rank that owns rows has all of it, and gets all of the right-hand side.
class DenseSolver {
 public:
  /// Collective. The level must be scaled by its mass.
  DenseSolver(const Exec& exec, const Level& level, bool is_definite);

  /// Collective, for the solve phase.
  template <class V>
  void solve(const Exec& exec, const V* b, V* x, int columns) const;

  /// Collective: the largest row sum of the inverse's magnitudes.
  double inverse_norm(const Exec& exec) const;

 private:
  int block_size_;
  Index unknowns_;
  SharedHalo everything_;
  Array<double> inverse_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
