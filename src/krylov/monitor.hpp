// When an iteration should stop.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "krylov/options.hpp"

namespace plinthos {

/// A method has stalled when `window` iterations cut the residual by less than `least_gain`.
struct Patience {
  int window = 0;
  double least_gain = 1;
};

/// Follows a solve's own estimates of its residual, over all restarts and changes of method.
class Monitor {
 public:
  using Progress = std::function<void(int iteration, double residual)>;

  /// Residuals are given relative to what the tolerance is.
  Monitor(const KrylovOptions& options, double initial_residual, Progress progress);

  int iterations() const { return static_cast<int>(history_.size()) - 1; }
  const std::vector<double>& history() const { return history_; }
  bool is_out_of_iterations() const { return iterations() >= max_iterations_; }

  /// A new method takes over.
  void start_method(Patience patience);
  /// A run starts from this true residual, and may stop at `target`.
  void start_run(double residual, double target);
  /// Counts an iteration that left this share of the run's first residual. Returns why the run
  /// should end, if it should; `converged` is only the iteration's claim.
  std::optional<Status> record(double share);

 private:
  int max_iterations_;
  Progress progress_;
  std::vector<double> history_;
  Patience patience_;
  std::vector<double> best_;  ///< the least so far, after each iteration of this method
  double run_start_ = 1;
  double target_ = 0;
};

}  // namespace plinthos
