// The loop around every Krylov method, which alone decides that a solve has converged.
#pragma once

#include "krylov/method.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Each run of a method proposes a correction. It is kept only if it lowers the recomputed
/// residual, so the solution is always the best finite one so far.
class Refinement {
 public:
  /// Collective. It borrows b. Throws an InputError if b or the guess, which may be null for zero,
  /// is not finite.
  Refinement(const LinearSystem& system, const double* b, const double* guess,
             const KrylovOptions& options, Monitor::Progress progress);

  /// Collective: runs the method until the solve has converged, or it can do no more.
  Status run(Method& method, Patience patience);

  bool has_converged() const { return residual() <= tolerance_; }
  /// Whether the last run ended because rounding errors in b − Ax hide any further gain.
  bool is_at_rounding_level() const { return is_at_rounding_level_; }
  double residual() const { return ratio(norm_, scale_); }
  const Monitor& monitor() const { return *monitor_; }
  const Array<double>& solution() const { return x_; }

 private:
  /// Leaves b − Ax in r_, and returns its norm.
  double recompute(const double* x);

  LinearSystem system_;
  const double* b_;
  double tolerance_;
  Norm measure_;
  Array<double> x_;
  Array<double> trial_;
  Array<double> r_;
  double norm_ = 0;
  double scale_ = 1;
  bool is_at_rounding_level_ = false;
  std::optional<Monitor> monitor_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
