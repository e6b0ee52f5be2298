#include "krylov/refinement.hpp"

#include <algorithm>
#include <cmath>

#include "exec/error.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Refinement::Refinement(const LinearSystem& system, const double* b, const double* guess,
                       const KrylovOptions& options, Monitor::Progress progress)
    : system_(system),
      b_(b),
      tolerance_(options.tolerance),
      measure_(system.exec, system.comm),
      x_(system.exec, system.size),
      trial_(system.exec, system.size),
      r_(system.exec, system.size) {
  const Exec& exec = system.exec;
  const auto finite_norm = [&](const double* vector, const char* name) {
    const double norm = measure_(vector, system.size);
    if (std::isfinite(norm)) return norm;
    require_finite(exec, system.comm, vector, system.size, name);
    throw InputError(text("the norm of ", name, " overflows"));
  };
  system.comm.checkpoint();
  const double b_norm = finite_norm(b, "the right-hand side");
  // Zero solves b = 0 exactly, and beats any guess whose residual is not finite.
  bool uses_guess = guess != nullptr && finite_norm(guess, "the initial guess") > 0 && b_norm > 0;
  if (uses_guess) {
    copy_items(exec, x_.data(), guess, system.size);
    norm_ = recompute(x_.data());
    uses_guess = std::isfinite(norm_);
  }
  if (!uses_guess) {
    set_zero(exec, x_.data(), system.size);
    copy_items(exec, r_.data(), b, system.size);
    norm_ = b_norm;
  }
  if (options.scale != ResidualScale::none)
    scale_ = options.scale == ResidualScale::rhs ? b_norm : norm_;
  monitor_.emplace(options, residual(), std::move(progress));
}

double Refinement::recompute(const double* x) {
  system_.matrix(x, r_.data());
  combine<double>(system_.exec, system_.size, r_.data(), 1, b_, -1, r_.data());
  return measure_(r_.data(), system_.size);
}

Status Refinement::run(Method& method, Patience patience) {
  const Exec& exec = system_.exec;
  system_.comm.checkpoint();
  monitor_->start_method(patience);
  is_at_rounding_level_ = false;
  for (int false_claims = 0; !has_converged();) {
    if (monitor_->is_out_of_iterations()) return Status::iteration_limit;
    // One run cannot gain more than double precision holds; a later one aims a little too low.
    const double start = residual();
    const double target = false_claims == 0 ? tolerance_ : std::min(0.7 * tolerance_, 0.1 * start);
    monitor_->start_run(start, std::max(target, (false_claims == 0 ? 1e-14 : 1e-4) * start));
    combine<double>(exec, system_.size, r_.data(), 1 / norm_, r_.data());
    const std::optional<Status> verdict = method.run(r_.data(), trial_.data(), *monitor_);

    combine<double>(exec, system_.size, trial_.data(), norm_, trial_.data(), 1, x_.data());
    const double norm = recompute(trial_.data());
    const bool is_better = std::isfinite(norm) && norm < norm_;
    if (is_better) x_.swap(trial_);
    norm_ = is_better ? norm : recompute(x_.data());
    if (has_converged()) break;
    if (verdict && verdict != Status::converged) return *verdict;
    if (verdict) {
      is_at_rounding_level_ = ++false_claims > 1 && residual() > 0.9 * start;
      if (is_at_rounding_level_) return Status::stagnation;
    } else if (!is_better) {
      return Status::stagnation;
    }
  }
  return Status::converged;
}

}  // namespace plinthos::PLINTHOS_BACKEND
