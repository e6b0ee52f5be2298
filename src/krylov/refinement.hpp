// The loop around every Krylov method, which alone decides that a solve has converged.
#pragma once

#include "krylov/iteration.hpp"
#include "krylov/residual_norm.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Each run of a method proposes a correction. It is kept only if it lowers the recomputed
/// residual, so the solution is always the best finite one so far, unless the last is asked for.
class Refinement {
 public:
  /// Collective. It borrows b. Throws an InputError if b or the guess, which may be null for zero,
  /// is not finite.
  Refinement(const LinearSystem& system, const double* b, const double* guess,
             const KrylovOptions& options, Monitor::Progress progress);
  Refinement(const Refinement&) = delete;
  Refinement& operator=(const Refinement&) = delete;

  /// Collective: runs the method until the solve has converged, or it can do no more.
  Status run(Iteration& method, StagnationTest stagnation);

  /// Collective: one run of CG for all of them at once, on the system of their interleaved columns.
  static void run_together(const std::vector<Refinement*>& all, const LinearSystem& batch,
                           StagnationTest stagnation);

  bool has_converged() const { return residual() <= options_.tolerance; }
  /// Whether the last run ended because rounding errors in b − Ax hide any further gain.
  bool is_at_rounding_level() const { return is_at_rounding_level_; }
  double residual() const { return monitor_->criterion().weigh(norms_); }
  const Monitor& monitor() const { return *monitor_; }
  Array<double> take_solution() && { return std::move(x_); }
  const double* rhs() const { return b_; }
  const Array<double>& solution() const { return x_; }

 private:
  /// Leaves b − Ax in r_, and returns its Euclidean norm.
  double recompute(const double* x);
  /// What the tolerance is relative to, at the start.
  Norms scales(double b_norm);
  /// The units of NormType::scaled_l1.
  Norms spread();
  /// Normalises r_, and tells the monitor how far the next run should go.
  void start_run(bool has_claimed_falsely);
  /// Takes the correction in trial_ if that is a gain, or if it must. Returns whether it did.
  bool try_correction(bool must);

  LinearSystem system_;
  const double* b_;
  KrylovOptions options_;
  ResidualNorm norm_of_;
  Array<double> x_;
  Array<double> trial_;
  Array<double> r_;
  double norm_ = 0;  ///< of r_, Euclidean
  Norms norms_;
  bool is_at_rounding_level_ = false;
  std::optional<Monitor> monitor_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
