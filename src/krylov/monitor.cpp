#include "krylov/monitor.hpp"

#include <algorithm>
#include <cmath>

namespace plinthos {

Monitor::Monitor(const KrylovOptions& options, Criterion criterion, const Residual& initial,
                 Estimate estimate, bool reads_residuals, Progress progress)
    : options_(options),
      criterion_(std::move(criterion)),
      estimate_(std::move(estimate)),
      reads_residuals_(reads_residuals),
      progress_(std::move(progress)),
      history_{criterion_.weigh(initial)},
      norms_{initial[whole]} {
  if (progress_) progress_(0, history_.front());
}

void Monitor::start_method(StagnationTest stagnation, Judge judge) {
  judge_ = std::move(judge);
  stagnation_ = stagnation;
  best_.clear();
}

void Monitor::start_run(double euclidean_norm, double target) {
  run_start_ = euclidean_norm;
  target_ = target;
}

std::optional<Status> Monitor::record(double share, const double* r, std::optional<double> error) {
  if (!std::isfinite(run_start_ * share)) return Status::breakdown;
  const Residual estimated = estimate_(r, share);
  norms_.push_back(estimated[whole]);
  criterion_.observe(estimated);
  const double residual = criterion_.weigh(estimated);
  history_.push_back(residual);
  if (progress_) progress_(iterations(), residual);
  if (residual <= target_) return Status::converged;
  if (is_out_of_iterations()) return Status::iteration_limit;
  if (!options_.detects_stalls) return {};
  const int left = options_.max_iterations - iterations();
  const auto goes_on = [&](std::optional<double> rate) {
    return judge_({rate, digits_between(residual, options_.tolerance), left});
  };
  if (judge_ && left == last_resort_iterations && !goes_on({})) return Status::stagnation;
  // That may rise before it falls, so gains count from the peak of the first window.
  const double measure = error ? run_start_ * *error : residual;
  const int done = static_cast<int>(best_.size());
  const int window = stagnation_.window;
  if (done < window) {
    best_.push_back(measure);
    best_.front() = std::max(best_.front(), measure);
    return {};
  }
  best_.push_back(std::min(best_.back(), measure));
  if (done % window != 0 || best_.back() * stagnation_.least_gain <= best_[done - window])
    return {};
  // The first digits come easily, so the later half of the window is the better guide.
  const int half = (window + 1) / 2;
  if (judge_ && goes_on(digits_between(best_[done - half], best_.back()) / half)) return {};
  return Status::stagnation;
}

}  // namespace plinthos
