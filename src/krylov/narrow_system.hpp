// A Krylov method's system in floats, for mixed-precision iterative refinement.
//
// A cycle already holds its problem as Â = left·A·right, and works on floats. A Krylov method that
// solves Â·x̂ = left·r in the same form moves less than half the bytes of one in doubles, and needs
// no scaling between the two. It gains only some digits at a time; the residuals between those
// stretches are recomputed in doubles, from A itself.
#pragma once

#include "krylov/iteration.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call but the constructor is collective, and for the solve phase.
class NarrowSystem {
 public:
  /// The squares of a residual's two norms.
  enum Square { weighted, euclidean, squares };

  NarrowSystem(const Exec& exec, NarrowProblem problem);

  const Operators<float>& operators() const { return operators_; }

  /// Sets x by `solve`, which is for the problem, as a preconditioner would be.
  void around(const LinearMap& solve, const double* r, double* x) const {
    problem_.around(solve, r, x);
  }

  void prepare_doubles() const { problem_.prepare_doubles(); }

  /// to = left·r
  void narrow(const double* r, float* to);
  /// The same, but not collective: the caller adds up the ranks' parts of the squared norms.
  void narrow(const double* r, float* to, Values<squares>* parts) const;
  /// Those of the last r, in the back end's memory.
  const Values<squares>* squared_norms() const { return squared_norms_.data(); }

  /// x = right·from, or x += that.
  void widen(const float* from, double* x, bool adds) const;

  /// r = b − A·x
  void recompute(const double* b, const double* x, double* r) const;

 private:
  NarrowProblem problem_;
  Operators<float> operators_;
  Array<Values<squares>> squared_norms_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
