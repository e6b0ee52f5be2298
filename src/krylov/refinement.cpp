#include "krylov/refinement.hpp"

#include <algorithm>
#include <cmath>

#include "exec/error.hpp"
#include "sparse/residual.hpp"

namespace plinthos::PLINTHOS_BACKEND {

Refinement::Refinement(const LinearSystem& system, const double* b, const double* guess,
                       const KrylovOptions& options, Monitor::Progress progress)
    : system_(system),
      b_(b),
      options_(options),
      norm_of_(system.exec, system.comm, system.size, options.norm),
      x_(system.exec, system.size),
      trial_(system.exec, system.size),
      r_(system.exec, system.size) {
  const Exec& exec = system.exec;
  const auto finite_norm = [&](const double* vector, ErrorObject object) {
    const double norm = norm_of_.euclidean(vector);
    if (std::isfinite(norm)) return norm;
    require_finite(exec, system.comm, vector, system.size, object);
    throw InputError(text("the norm of ", to_string(object), " overflows"));
  };
  if (const Matrix* A = system.entries) A->halo->reserve(exec, A->width * Size{sizeof(double)});
  system.comm.checkpoint();
  const double b_norm = finite_norm(b, ErrorObject::right_hand_side);
  // Zero solves b = 0 exactly, and beats any guess whose residual is not finite.
  bool uses_guess = guess != nullptr && finite_norm(guess, ErrorObject::guess) > 0 && b_norm > 0;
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
  if (options.norm.type == NormType::scaled_l1) norm_of_.set_units(spread());
  norms_ = norm_of_(r_.data(), norm_);
  monitor_.emplace(options, Criterion(options, scales(b_norm)), norms_, std::ref(norm_of_),
                   std::move(progress));
}

Norms Refinement::scales(double b_norm) {
  if (options_.scale == ResidualScale::none) return Norms(norms_.size(), 1);
  return options_.scale == ResidualScale::rhs ? norm_of_(b_, b_norm) : norms_;
}

Norms Refinement::spread() {
  constexpr double least = 1e-20;  // as in OpenFOAM
  // With d = b − Ax̄, Ax₀ − Ax̄ is d − r.
  const Exec& exec = system_.exec;
  Array<double> d(exec, system_.size);
  fill_with_mean(exec, system_.comm, system_.size, x_.data(), trial_.data());
  system_.matrix(trial_.data(), d.data());
  combine(exec, system_.size, d.data(), 1, b_, -1, d.data());
  Norms sum = norm_of_(d.data());
  combine(exec, system_.size, d.data(), 1, d.data(), -1, r_.data());
  const Norms rest = norm_of_(d.data());
  for (std::size_t c = 0; c < sum.size(); ++c) sum[c] += rest[c] + least;
  return sum;
}

double Refinement::recompute(const double* x) {
  if (system_.entries != nullptr) {
    PLINTHOS_BACKEND::residual(system_.exec, *system_.entries, x, b_, r_.data());
  } else {
    system_.matrix(x, r_.data());
    combine(system_.exec, system_.size, r_.data(), 1, b_, -1, r_.data());
  }
  return norm_of_.euclidean(r_.data());
}

bool Refinement::try_correction(bool must) {
  combine(system_.exec, system_.size, trial_.data(), norm_, trial_.data(), 1, x_.data());
  const double norm = recompute(trial_.data());
  const Norms norms = norm_of_(r_.data(), norm);
  const bool is_taken = std::isfinite(norm) &&
                        (must || norm < norm_ || monitor_->criterion().weigh(norms) < residual());
  if (is_taken) {
    x_.swap(trial_);
    norms_ = norms;
  }
  norm_ = is_taken ? norm : recompute(x_.data());
  monitor_->end_run(norms_);
  return is_taken;
}

void Refinement::start_run(bool has_claimed_falsely) {
  // One run cannot gain more than double precision holds; a later one aims a little too low.
  const double start = residual();
  const double tolerance = options_.tolerance;
  monitor_->start_run(norm_, has_claimed_falsely
                                 ? std::max(std::min(0.7 * tolerance, 0.1 * start), 1e-4 * start)
                                 : std::max(tolerance, 1e-14 * start));
  combine(system_.exec, system_.size, r_.data(), 1 / norm_, r_.data());
}

void Refinement::run_together(const std::vector<Refinement*>& all, const LinearSystem& batch,
                              StagnationTest stagnation) {
  const Exec& exec = batch.exec;
  Array<double> r(exec, batch.size);
  Array<double> x(exec, batch.size);
  std::array<Monitor*, batch_columns> monitors{};
  Batch residuals{};
  Batch corrections{};
  for (std::size_t c = 0; c < all.size(); ++c) {
    Refinement& one = *all[c];
    if (one.has_converged() || one.monitor_->is_out_of_iterations()) continue;
    monitors[c] = &*one.monitor_;
    monitors[c]->start_method(stagnation);
    one.start_run(false);
    residuals.columns[c] = one.r_.data();
    corrections.columns[c] = one.trial_.data();
  }
  interleave(exec, residuals, r);
  run_batch_cg(batch, r.data(), x.data(), monitors);
  separate(exec, x, corrections);
  for (std::size_t c = 0; c < all.size(); ++c) {
    if (monitors[c] != nullptr) all[c]->try_correction(all[c]->options_.keeps_last_iterate);
  }
}

Status Refinement::run(Iteration& method, StagnationTest stagnation) {
  system_.comm.checkpoint();
  monitor_->start_method(stagnation);
  is_at_rounding_level_ = false;
  for (int false_claims = 0; !has_converged();) {
    if (monitor_->is_out_of_iterations()) return Status::iteration_limit;
    const double start = residual();
    start_run(false_claims > 0);
    const std::optional<Status> verdict = method.run(r_.data(), trial_.data(), *monitor_);
    const bool is_better =
        try_correction(options_.keeps_last_iterate && verdict == Status::iteration_limit);
    if (has_converged()) break;
    if (verdict == Status::iteration_limit || verdict == Status::breakdown) return *verdict;
    if (verdict == Status::converged || monitor_->history().back() < 0.1 * residual()) {
      is_at_rounding_level_ = ++false_claims > 1 && residual() > 0.9 * start;
      if (is_at_rounding_level_) return Status::stagnation;
    } else if (verdict || !is_better) {
      return Status::stagnation;
    }
  }
  return Status::converged;
}

}  // namespace plinthos::PLINTHOS_BACKEND
