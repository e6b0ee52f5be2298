// The direct solver of the coarsest level.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Holds the inverse of the level's scaled matrix, or a generalised one if that is singular. Every
/// rank that owns rows has all of it, and gets all of the right-hand side.
class DenseSolver : public Preconditioner {
 public:
  /// Collective. The scaling must be a root_scaling or a row_scaling by the reference diagonal.
  DenseSolver(const Exec& exec, const Direct& method, const Matrix& A, const Scaling& scaling);

  /// With an inverse that is known, for a level that one rank holds.
  DenseSolver(const Exec& exec, const Partition& nodes, int block_size, Array<double> inverse);

  /// The solution replaces the iterate, whatever that was.
  void improve(ConstVector b, Iterate& iterate) override;

  template <class V>
  void multiply(const V* b, V* x, int columns) const;

  /// The largest row sum of magnitudes in the inverse of the matrix under root_scaling.
  double norm() const { return norm_; }

 private:
  const Exec& exec_;
  int block_size_;
  Index unknowns_;
  SharedHalo everything_;
  Array<double> inverse_;
  double norm_ = 0;
};

}  // namespace plinthos::PLINTHOS_BACKEND
