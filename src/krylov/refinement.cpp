#include "krylov/refinement.hpp"

#include <algorithm>
#include <cmath>

#include "comm/sums.hpp"
#include "exec/error.hpp"
#include "krylov/consistency.hpp"

namespace plinthos::PLINTHOS_BACKEND {

namespace {

/// One run cannot gain more than double precision holds.
constexpr double most_gain_of_a_run = 1e-14;

/// After a claim that the recomputed residual did not bear out, a run aims this much below the
/// tolerance, and to gain between one digit and four.
constexpr double safety_margin = 0.7;
constexpr double least_retry_gain = 0.1;
constexpr double most_retry_gain = 1e-4;

/// A run whose estimate is this far below the recomputed residual has lost touch with it.
constexpr double false_estimate_share = 0.1;
/// If a second such run leaves more than this share, rounding errors are all that is left.
constexpr double no_gain = 0.9;

bool any_fixed_residual(const LinearSystem& system, const double* r) {
  const Array<Index>& rows = system.preparation.fixed->rows;
  const auto largest = reduce_over_ranks<Largest, 1>(
      system.exec, system.comm, "fixed residual", rows.size(),
      [=, row = rows.data()] PLINTHOS_DEVICE(Size t) { return Values<1>{{fabs(r[row[t]])}}; });
  return largest.at[0] > 0;
}

}  // namespace

Refinement::Refinement(const LinearSystem& system, const double* b, const double* guess,
                       const KrylovOptions& options, Monitor::Progress progress)
    : system_(system),
      b_(b),
      options_(options),
      meter_(system_, options.norm),
      x_(system.exec, system.size),
      trial_(system.exec, system.size),
      r_(system.exec, system.size) {
  const auto finite_norm = [&](const double* vector, ErrorObject object) {
    const double norm = meter_.norm().euclidean(vector);
    if (std::isfinite(norm)) return norm;
    require_finite(system.exec, system.comm, vector, system.size, object);
    throw InputError(text("the norm of ", to_string(object), " overflows"));
  };
  // The first norm is also the checkpoint after the allocations above.
  const double b_norm = finite_norm(b, ErrorObject::right_hand_side);
  // Zero solves b = 0 exactly, and beats any guess whose residual is not finite.
  bool uses_guess = guess != nullptr && finite_norm(guess, ErrorObject::guess) > 0 && b_norm > 0;
  if (uses_guess) {
    start_from(guess);
    uses_guess = std::isfinite(meter_.norm().euclidean(r_.data()));
  }
  if (!uses_guess) start_from(nullptr);
  if (options.norm.type == NormType::scaled_l1) meter_.norm().set_units(spread());

  References references;
  references.rhs = meter_.norm()(b, b_norm);
  references.guess = uses_guess ? meter_.norm()(r_.data()) : references.rhs;
  settle(uses_guess ? std::nullopt : std::optional(b_norm));
  references.start = reading_.residual;
  references.lifted = uses_guess ? lifted_rhs() : references.start;
  const bool is_relative =
      options.scale != ResidualScale::rhs && options.scale != ResidualScale::none;
  if (uses_guess && is_relative) references.floor = meter_.floor(b, x_.data(), trial_.data());

  const auto estimate = [this](const double* r, double share) {
    const double fixed = square(unreachable_share_);
    if (fixed > 0) share = std::sqrt(fixed + (1 - fixed) * square(share));
    return meter_.estimate(reading_, r, share);
  };
  monitor_.emplace(options, Criterion(options, references), reading_.residual, estimate,
                   meter_.reads_residuals(), std::move(progress));
  monitor_->end_run(references.guess);
}

void Refinement::start_from(const double* guess) {
  if (guess != nullptr) {
    copy_items(system_.exec, x_.data(), guess, system_.size);
    return meter_.recompute(b_, x_.data(), r_.data());
  }
  set_zero(system_.exec, x_.data(), system_.size);
  copy_items(system_.exec, r_.data(), b_, system_.size);
}

bool Refinement::solve_fixed_rows(double* x, double* r) {
  if (system_.preparation.fixed == nullptr || !any_fixed_residual(system_, r)) return false;
  solve_fixed(system_.exec, *system_.preparation.fixed, 1, x, r);
  meter_.recompute(b_, x, r);
  return true;
}

void Refinement::settle(std::optional<double> known_norm) {
  if (solve_fixed_rows(x_.data(), r_.data())) known_norm.reset();
  reading_ = meter_.measure(x_.data(), r_.data(), known_norm);
}

void Refinement::polish_fixed_rows() {
  if (system_.preparation.fixed == nullptr) return;
  meter_.recompute(b_, x_.data(), r_.data());
  settle({});
  monitor_->end_run(reading_.residual[whole]);
}

Residual Refinement::lifted_rhs() {
  Array<double> r(system_.exec, system_.size);
  copy_items(system_.exec, r.data(), b_, system_.size);
  set_zero(system_.exec, trial_.data(), system_.size);
  system_.comm.checkpoint();
  solve_fixed_rows(trial_.data(), r.data());
  return meter_.measure(trial_.data(), r.data()).residual;
}

Norms Refinement::spread() {
  constexpr double least = 1e-20;  // as in OpenFOAM
  // With d = b − Ax̄, Ax₀ − Ax̄ is d − r.
  const Exec& exec = system_.exec;
  Array<double> d(exec, system_.size);
  fill_with_mean(exec, system_.comm, system_.size, x_.data(), trial_.data());
  system_.comm.checkpoint();
  meter_.recompute(b_, trial_.data(), d.data());
  Norms sum = meter_.norm()(d.data());
  combine(exec, system_.size, d.data(), 1, d.data(), -1, r_.data());
  const Norms rest = meter_.norm()(d.data());
  for (std::size_t c = 0; c < sum.size(); ++c) sum[c] += rest[c] + least;
  return sum;
}

ResidualMeter::Reading Refinement::recompute(const double* x) {
  meter_.recompute(b_, x, r_.data());
  return meter_.measure(x, r_.data());
}

double Refinement::reported_residual() const {
  const double headline = monitor_->criterion().headline(reading_.residual);
  return headline > options_.tolerance || has_converged() ? headline : residual();
}

bool Refinement::try_correction(bool must) {
  const Exec& exec = system_.exec;
  double* trial = trial_.data();
  if (const Array<double>* scale = system_.preparation.column_scale)
    multiply_entries(exec, *scale, trial, trial);
  combine(exec, system_.size, trial, reading_.euclidean, trial, 1, x_.data());
  const ResidualMeter::Reading reading = recompute(trial);
  const bool is_gain = reading.euclidean < reading_.euclidean ||
                       monitor_->criterion().weigh(reading.residual) < residual();
  const bool is_taken = std::isfinite(reading.euclidean) && (must || is_gain);
  if (is_taken) x_.swap(trial_);
  reading_ = is_taken ? reading : recompute(x_.data());
  monitor_->end_run(reading_.residual[whole]);
  return is_taken;
}

void Refinement::start_run(bool has_claimed_falsely) {
  const double start = residual();
  const double tolerance = options_.tolerance;
  const double retry_target = std::min(safety_margin * tolerance, least_retry_gain * start);
  monitor_->start_run(reading_.euclidean, has_claimed_falsely
                                              ? std::max(retry_target, most_retry_gain * start)
                                              : std::max(tolerance, most_gain_of_a_run * start));
  combine(system_.exec, system_.size, r_.data(), ratio(1.0, reading_.euclidean), r_.data());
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

void Refinement::run_to_least_residual(Iteration& method, StagnationTest stagnation) {
  constexpr double near_enough = 1.001;
  const Exec& exec = system_.exec;
  combine(exec, system_.size, r_.data(), ratio(1.0, reading_.euclidean), r_.data());
  unreachable_share_ = remove_unreachable(system_, r_.data());
  if (near_enough * unreachable_share_ >= 1 || monitor_->is_out_of_iterations()) return recover();
  const double reachable_share = std::sqrt(1 - square(unreachable_share_));
  combine(exec, system_.size, r_.data(), 1 / reachable_share, r_.data());
  monitor_->start_method(stagnation);
  monitor_->start_run(reading_.euclidean, near_enough * unreachable_share_ * residual());
  method.run(r_.data(), trial_.data(), *monitor_);
  combine(exec, system_.size, trial_.data(), reachable_share, trial_.data());
  try_correction(false);
}

bool Refinement::is_at_rounding_floor() const {
  // Where there is no solution, x grows until rounding errors hide even a large residual.
  constexpr double small_share = 1e-3;
  return is_at_rounding_level_ && residual() < small_share * monitor_->history().front();
}

Status Refinement::run(Iteration& method, StagnationTest stagnation, Monitor::Judge judge) {
  system_.comm.checkpoint();
  monitor_->start_method(stagnation, std::move(judge));
  is_at_rounding_level_ = false;
  for (int false_claims = 0; !has_converged();) {
    if (monitor_->is_out_of_iterations()) return Status::iteration_limit;
    // Rounding in the fixed rows is all that is left, and no run can lessen that.
    is_at_rounding_level_ = reading_.euclidean == 0;
    if (is_at_rounding_level_) return Status::stagnation;
    const double start = residual();
    start_run(false_claims > 0);
    const std::optional<Status> verdict = method.run(r_.data(), trial_.data(), *monitor_);
    const bool is_better =
        try_correction(options_.keeps_last_iterate && verdict == Status::iteration_limit);
    if (verdict == Status::converged && !has_converged()) polish_fixed_rows();
    if (has_converged()) break;
    if (verdict == Status::iteration_limit || verdict == Status::breakdown) return *verdict;
    if (verdict == Status::converged ||
        monitor_->history().back() < false_estimate_share * residual()) {
      is_at_rounding_level_ = ++false_claims > 1 && residual() > no_gain * start;
      if (!is_at_rounding_level_) continue;
      monitor_->criterion().accept_floor(reading_.residual);
      return has_converged() ? Status::converged : Status::stagnation;
    } else if (verdict || !is_better) {
      return Status::stagnation;
    }
  }
  return Status::converged;
}

}  // namespace plinthos::PLINTHOS_BACKEND
