#include "krylov/monitor.hpp"

#include <algorithm>
#include <cmath>

namespace plinthos {

Monitor::Monitor(const KrylovOptions& options, double initial_residual, Progress progress)
    : max_iterations_(options.max_iterations),
      progress_(std::move(progress)),
      history_{initial_residual} {
  if (progress_) progress_(0, initial_residual);
}

void Monitor::start_method(Patience patience) {
  patience_ = patience;
  best_.clear();
}

void Monitor::start_run(double residual, double target) {
  run_start_ = residual;
  target_ = target;
}

std::optional<Status> Monitor::record(double share) {
  const double residual = run_start_ * share;
  if (!std::isfinite(residual)) return Status::breakdown;
  history_.push_back(residual);
  if (progress_) progress_(iterations(), residual);
  if (residual <= target_) return Status::converged;
  if (is_out_of_iterations()) return Status::iteration_limit;
  // CG's residual often rises before it falls, so gains count from the peak of the first window.
  const int done = static_cast<int>(best_.size());
  const int window = patience_.window;
  if (done < window) {
    best_.push_back(residual);
    best_.front() = std::max(best_.front(), residual);
    return {};
  }
  best_.push_back(std::min(best_.back(), residual));
  if (done % window == 0 && best_.back() * patience_.least_gain > best_[done - window])
    return Status::stagnation;
  return {};
}

}  // namespace plinthos
