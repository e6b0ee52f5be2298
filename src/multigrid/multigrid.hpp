// Aggregation multigrid as a preconditioner.
#pragma once

#include <memory>

#include "multigrid/cycle.hpp"
#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

class Multigrid : public Preconditioner {
 public:
  /// Collective. It borrows A, whose rows must be tidy, until it is built.
  Multigrid(const Exec& exec, const Matrix& A, const Modes& modes, const Recipe& recipe);

  void apply(const double* r, double* z) override;

 private:
  const Exec& exec_;
  int block_size_;
  /// The finest level's scaling, and a factor that brings the scaled vectors near one.
  Scaling scaling_;
  double gain_ = 1;
  std::unique_ptr<DenseSolver> dense_;
  std::unique_ptr<Cycle<float>> narrow_cycle_;
  std::unique_ptr<Cycle<double>> wide_cycle_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
