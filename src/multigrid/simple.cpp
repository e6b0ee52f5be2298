#include "multigrid/simple.hpp"

#include "coarsening/mass.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Simple::Simple(const Exec& exec, const SaddlePoint& saddle_point, const Recipe& recipe)
    : exec_(exec),
      splitting_(
          split(exec, saddle_point.A, saddle_point.fields, finest_mass(exec, saddle_point.A))),
      multigrid_(exec, build_hierarchy(exec, finest_level(exec, splitting_.fields, {}), recipe),
                 recipe),
      A_(pack(exec, saddle_point.A, Storage::fp64)),
      upper_(pack(exec, splitting_.upper, Storage::fp64)),
      free_mask_(indicator(exec, saddle_point.fields, saddle_point.A.rows, false)),
      constraint_mask_(indicator(exec, saddle_point.fields, saddle_point.A.rows, true)),
      rhs_(exec, saddle_point.A.rows),
      free_part_(exec, saddle_point.A.rows) {
  description_ = multigrid_.description();
  description_.method = "SIMPLE";
}

void Simple::apply(const double* r, double* z) {
  double* rhs = rhs_.data();
  double* y = free_part_.data();
  apply_blocks(exec_, free_mask_, 1, 1, r, rhs);
  multigrid_.apply(rhs, y);
  PLINTHOS_BACKEND::apply<double>(exec_, A_, y, z, {-1, 1, r});
  apply_blocks(exec_, constraint_mask_, 1, 1, z, rhs);
  multigrid_.apply(rhs, z);
  combine<double>(exec_, rhs_.size(), y, 1, y, 1, z);
  PLINTHOS_BACKEND::apply<double>(exec_, upper_, y, z);
}

}  // namespace plinthos::PLINTHOS_BACKEND
