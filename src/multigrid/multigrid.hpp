// Aggregation multigrid as a preconditioner.
#pragma once

#include <memory>

#include "multigrid/cycle.hpp"
#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Applying it does not read what the finest level borrows.
class Multigrid : public Preconditioner {
 public:
  /// Collective: chooses the precision, and makes the cycle.
  Multigrid(const Exec& exec, Hierarchy built, const Recipe& recipe);

  void apply(const double* r, double* z) override { operator_(r, z); }

  /// Collective: the same on batches, with vectors of its own, if the recipe takes them. It must
  /// not
  /// outlive the preconditioner.
  std::function<void(const double* r, double* z)> for_batches();

  /// Gives up the hierarchy, for another preconditioner to be made from it.
  Hierarchy release() && { return std::move(hierarchy_); }

 private:
  template <class V>
  std::function<void(const double*, double*)> make_operator(CycleLevels<V>& levels, int columns);

  const Exec& exec_;
  Recipe recipe_;
  Hierarchy hierarchy_;
  double gain_ = 1;  ///< brings the scaled vectors near one
  std::unique_ptr<DenseSolver> dense_;
  CycleLevels<float> narrow_levels_;  ///< one of these two is empty
  CycleLevels<double> wide_levels_;
  std::function<void(const double*, double*)> operator_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
