// Keeps the coarse matrices of a hierarchy from filling in. On a mesh each has far fewer blocks
// than the one before. On a graph without geometry, or under stored zeros in arbitrary places,
// every smoothed prolongator multiplies them.
#pragma once

#include "coarsening/coarsener.hpp"
#include "sparse/level_summary.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Follows one setup from the finest level down. Every call is collective.
class FillGuard {
 public:
  FillGuard(const Exec& exec, const Matrix& finest);

  /// The coarsening to use in the place of the planned one: unsmoothed, once a level has
  /// overflowed.
  Coarsening allowed(Coarsening planned) const;

  /// Takes note of a new level that was made in this way, and may drop its zeros. Returns false if
  /// it has overflowed and must be made again.
  bool admits(const Coarsening& made_by, Matrix& coarse);

  /// Takes note of a level on a pattern that an earlier setup has admitted.
  void add(const Matrix& coarse);

  const std::vector<LevelSummary>& levels() const { return levels_; }
  /// If so, the patterns will not hold for other values.
  bool has_dropped_zeros() const { return has_dropped_zeros_; }

 private:
  double share_of_finest(const LevelSummary& level) const;

  const Exec& exec_;
  std::vector<LevelSummary> levels_;
  bool has_overflowed_ = false;
  bool has_dropped_zeros_ = false;
};

}  // namespace plinthos::PLINTHOS_BACKEND
