// The loop around every Krylov method, which alone decides that a solve has converged.
#pragma once

#include "krylov/iteration.hpp"
#include "krylov/residual_meter.hpp"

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
  Status run(Iteration& method, StagnationTest stagnation, Monitor::Judge judge);

  /// Collective, for a system without a solution (see consistency.hpp): one run towards its least
  /// residual.
  void run_to_least_residual(Iteration& method, StagnationTest stagnation);

  /// Collective: after a run that has thrown, goes back to the best x.
  void recover() { reading_ = recompute(x_.data()); }

  /// Collective: one run of CG for all of them at once, on the system of their interleaved columns.
  static void run_together(const std::vector<Refinement*>& all, const LinearSystem& batch,
                           StagnationTest stagnation);

  bool has_converged() const { return residual() <= options_.tolerance; }
  /// Whether the last run ended at a small residual, where rounding errors in b − Ax hide any
  /// further gain.
  bool is_at_rounding_floor() const;
  /// The worst of the measures that must meet the tolerance.
  double residual() const { return monitor_->criterion().weigh(reading_.residual); }

  /// The one that the tolerance names first, or else the worst, where only that misses it.
  double reported_residual() const;

  const Monitor& monitor() const { return *monitor_; }
  Array<double> take_solution() && { return std::move(x_); }
  const double* rhs() const { return b_; }
  const Array<double>& solution() const { return x_; }

 private:
  /// Sets x_ to the guess, or to zero where that is null, and r_ to its residual.
  void start_from(const double* guess);
  /// Updates x and its residual r. Returns whether they changed.
  bool solve_fixed_rows(double* x, double* r);
  /// Does that for x_ and r_, and measures what is left. The norm is r_'s beforehand.
  void settle(std::optional<double> known_norm);
  /// Under a penalty, a correction can leave a fixed unknown an ulp or two from its best value.
  void polish_fixed_rows();
  /// The residual of the fixed values alone.
  Residual lifted_rhs();
  ResidualMeter::Reading recompute(const double* x);
  /// The units of NormType::scaled_l1.
  Norms spread();
  /// Normalises r_, and tells the monitor how far the next run should go.
  void start_run(bool has_claimed_falsely);
  /// Takes the correction in trial_ if that is a gain, or if it must. Returns whether it did.
  bool try_correction(bool must);

  LinearSystem system_;
  const double* b_;
  KrylovOptions options_;
  ResidualMeter meter_;
  Array<double> x_;
  Array<double> trial_;
  Array<double> r_;
  ResidualMeter::Reading reading_;  ///< of x_
  bool is_at_rounding_level_ = false;
  double unreachable_share_ = 0;  ///< of the residual that the current run began with
  std::optional<Monitor> monitor_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
