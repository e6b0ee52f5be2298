// SIMPLE for saddle points: y = M_F·r_u, p = M_S·(r_p − B·y), u = y − D⁻¹·G·p.
#pragma once

#include "multigrid/multigrid.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// One multigrid of [F 0; 0 S] is both M_F and M_S.
class Simple : public Preconditioner {
 public:
  /// Collective. It borrows the saddle point.
  Simple(const Exec& exec, const SaddlePoint& saddle_point, const Recipe& recipe);

  void apply(const double* r, double* z) override;

 private:
  const Exec& exec_;
  Splitting splitting_;
  Multigrid multigrid_;
  PackedMatrix A_;
  PackedMatrix upper_;
  Array<double> free_mask_;
  Array<double> constraint_mask_;
  Array<double> rhs_;
  Array<double> free_part_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
