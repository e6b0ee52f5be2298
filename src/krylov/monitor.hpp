// When an iteration should stop.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "krylov/criterion.hpp"
#include "krylov/headway.hpp"

namespace plinthos {

/// Follows a solve's own estimates of its residual, over all restarts and changes of method.
class Monitor {
 public:
  using Progress = std::function<void(int iteration, double residual)>;
  /// The measures of the run's normalised residual r, given its Euclidean norm.
  using Estimate = std::function<Residual(const double* r, double share)>;
  /// Whether a slow method should go on all the same.
  using Judge = std::function<bool(const Headway&)>;

  /// A "residual" here is the criterion's one number for an iterate.
  Monitor(const KrylovOptions& options, Criterion criterion, const Residual& initial,
          Estimate estimate, bool reads_residuals, Progress progress);

  int iterations() const { return static_cast<int>(history_.size()) - 1; }
  const std::vector<double>& history() const { return history_; }
  /// The unscaled norms behind the history. Where a run ended, they are the recomputed ones.
  const std::vector<Norms>& norms() const { return norms_; }
  const Criterion& criterion() const { return criterion_; }
  Criterion& criterion() { return criterion_; }
  /// Whether `record` needs the residual vector.
  bool reads_residuals() const { return reads_residuals_; }
  bool is_out_of_iterations() const { return iterations() >= options_.max_iterations; }

  /// The factor by which the last estimate must yet fall for the run to end.
  double distance() const { return history_.back() / target_; }

  /// A new method takes over.
  void start_method(StagnationTest stagnation, Judge judge = {});
  /// A run starts from a residual vector of this Euclidean norm, and may stop at `target`.
  void start_run(double euclidean_norm, double target);
  /// Counts an iteration that left r, with norm `share`, of the run's normalised first residual.
  /// Returns why the run should end, if it should; `converged` is only the iteration's claim.
  /// A method whose residual may rise while it gains gives a steadier measure of its error too.
  std::optional<Status> record(double share, const double* r, std::optional<double> error = {});
  void end_run(const Norms& recomputed) { norms_.back() = recomputed; }

 private:
  KrylovOptions options_;
  Criterion criterion_;
  Estimate estimate_;
  bool reads_residuals_;
  Progress progress_;
  std::vector<double> history_;
  std::vector<Norms> norms_;
  StagnationTest stagnation_;
  Judge judge_;
  std::vector<double> best_;  ///< the least so far, after each iteration of this method
  double run_start_ = 1;
  double target_ = 0;
};

}  // namespace plinthos
