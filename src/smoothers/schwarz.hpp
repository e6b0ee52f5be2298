// Restricted additive Schwarz: the sturdiest preconditioner, since it assumes nothing of the
// matrix.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Patches are aggregates of nodes with one layer of overlap, inverted densely. They are
/// as large as about 10⁹ operations on each rank allow, from 48 to 500 unknowns.
class Schwarz : public Preconditioner {
 public:
  /// Collective.
  Schwarz(const Exec& exec, const Matrix& A);

  void apply(const double* r, double* z) override { PLINTHOS_BACKEND::apply(exec_, packed_, r, z); }

 private:
  const Exec& exec_;
  Matrix inverse_;  ///< each row comes from the inverse of its own patch
  PackedMatrix packed_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
