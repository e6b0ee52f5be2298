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

  void apply(const double* r, double* z) override;

  /// Gives up the hierarchy, for another preconditioner to be made from it.
  Hierarchy release() && { return std::move(hierarchy_); }

 private:
  const Exec& exec_;
  Hierarchy hierarchy_;
  double gain_ = 1;  ///< brings the scaled vectors near one
  std::unique_ptr<DenseSolver> dense_;
  std::unique_ptr<Cycle<float>> narrow_cycle_;
  std::unique_ptr<Cycle<double>> wide_cycle_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
