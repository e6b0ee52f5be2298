#include "solver/solve_course.hpp"

#include <cmath>

#include "direct/direct_solver.hpp"
#include "krylov/consistency.hpp"
#include "method/properties.hpp"
#include "policy/plan.hpp"
#include "solver/krylov_run.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A solve that gains this many digits has shown its method to suit the matrix.
constexpr double convincing_digits = 4;

/// A residual or an inconsistency below this may be no more than the rounding of a good x or of b.
constexpr double surely_rounding = 1e-11;

CostModel costs_of(const Solver& solver) {
  const LevelSummary& finest = solver.traits().levels.front();
  const auto unknowns = static_cast<double>(solver.system().facts().matrix.unknowns);
  // A field split's first level is only its free field.
  const double entries = unknowns * ratio<double>(static_cast<double>(finest.stored_values),
                                                  static_cast<double>(finest.unknowns));
  return {unknowns, entries, solver.system().matrix().comm().size(), is_gpu};
}

}  // namespace

SolveCourse::SolveCourse(Solver& solver, Refinement& refinement, const LinearSystem& system,
                         const KrylovOptions& options, SolveReport& report)
    : solver_(solver),
      refinement_(refinement),
      system_(system),
      options_(options),
      report_(report),
      outlook_(solver.chain_, costs_of(solver), solver.options_.direct_seconds,
               [this] { return forecast_direct(); }) {}

Findings SolveCourse::run() {
  run_attempt();
  if (has_stalled() && !settle_if_inconsistent()) {
    while (has_stalled() && fall_back()) continue;
  }
  if (report_.converged()) return {};
  const PreconditionerOptions& options = solver_.options_;
  const SystemFacts& facts = solver_.system().facts();
  findings_.is_at_rounding_floor = refinement_.is_at_rounding_floor();
  findings_.refused_direct = outlook_.refused_direct();
  findings_.most_direct_seconds = options.direct_seconds;
  findings_.iterations_needed = outlook_.iterations_needed(digits_left());
  findings_.is_method_fixed = !solver_.chain_.last_resort();
  findings_.lacks_block_size = facts.block_size == 1 && !options.block_size &&
                               !facts.has_gradient && facts.given_levels == 0;
  findings_.lacks_near_nullspace =
      uses_modes(solver_.chain_.first().method) && solver_.system().could_take_modes();
  return findings_;
}

bool SolveCourse::has_stalled() const {
  return report_.status == Status::stagnation || report_.status == Status::breakdown;
}

double SolveCourse::digits_left() const {
  return digits_between(refinement_.residual(), options_.tolerance);
}

void SolveCourse::run_attempt() {
  const Monitor& monitor = refinement_.monitor();
  const int first = monitor.iterations();
  const double start = first == 0 ? monitor.history().front() : refinement_.residual();
  const bool is_fresh = solver_.reused() == Reuse::none;
  const auto goes_on = [this](const Headway& headway) {
    Evidence hunch = evidence();
    hunch.has_constraints = [this] { return needs_constraints(solver_.chain_.first().method); };
    return outlook_.goes_on(headway, hunch);
  };
  run_krylov(refinement_, system_, solver_.current_attempt(options_), report_,
             is_fresh ? Monitor::Judge(goes_on) : nullptr);
  const double digits = digits_between(start, refinement_.residual());
  solver_.history_.note_solve(monitor.iterations() - first, digits);
  if (report_.converged() || digits > convincing_digits) solver_.chain_.confirm();
  if (report_.converged() || !is_fresh) return;
  outlook_.note_end(monitor.iterations() - first);
  if (report_.status == Status::breakdown) worst_ = Status::breakdown;
  // Beside a caller's own operator, the factors are not those of the system.
  if (solver_.is_direct() && system_.entries != nullptr) findings_.has_direct_solve_failed = true;
}

bool SolveCourse::settle_if_inconsistent() {
  double least = 0;
  lacks_memory([&] {
    solver_.system().refuse_empty_rows(refinement_.rhs());
    least = least_residual(system_, refinement_.rhs());
  });
  const bool has_relative_rule =
      options_.scale != ResidualScale::none && options_.absolute_tolerance == 0;
  if (least <= larger(options_.tolerance, surely_rounding) || !has_relative_rule) return false;
  findings_.least_residual = least;
  const Attempt attempt = solver_.current_attempt(options_);
  const auto finish = [&] {
    refinement_.run_to_least_residual(*make_iteration(system_, attempt, refinement_.monitor()),
                                      attempt.stagnation);
  };
  if (lacks_memory(finish)) refinement_.recover();
  report_.status = Status::stagnation;
  return true;
}

std::optional<std::string> SolveCourse::lacks_memory(const std::function<void()>& work) const {
  try {
    system_.comm.collectively(work);
  } catch (const std::exception& error) {
    const ErrorData data = data_of(error);
    if (data.code != ErrorCode::out_of_memory) throw;
    return data.text;
  }
  return {};
}

Forecast SolveCourse::forecast_direct() {
  const CostModel size = costs_of(solver_);
  Forecast forecast;
  if (lacks_memory([&] {
        forecast = forecast_direct_solve(system_.exec, solver_.system().problem().A,
                                         solver_.options_.direct_seconds);
      }))
    return {size.unknowns, size.entries};
  return forecast;
}

Evidence SolveCourse::evidence() {
  const auto has_constraints = [this] {
    bool found = false;
    return !lacks_memory([&] { found = solver_.evidence().has_constraints(); }) && found;
  };
  const Storage suspect = worst_ == Status::breakdown ? Storage::fp32 : Storage::fp16;
  return {has_constraints, worst_,
          solver_.options_.multigrid.precision == Precision::automatic &&
              solver_.traits().storage <= suspect};
}

std::optional<std::size_t> SolveCourse::choose_next() {
  if (refinement_.is_at_rounding_floor()) {
    // A poor preconditioner can leave an x that is far larger than the solution, and its floor too.
    return refinement_.residual() > surely_rounding ? outlook_.choose_cheap_direct() : std::nullopt;
  }
  if (solver_.reused() != Reuse::none) return solver_.chain_.find(0, evidence());
  if (findings_.has_direct_solve_failed) return {};
  return outlook_.choose(digits_left(),
                         options_.max_iterations - refinement_.monitor().iterations(), evidence());
}

bool SolveCourse::fall_back() {
  FallbackChain& chain = solver_.chain_;
  const std::size_t last = chain.position();
  const Traits last_traits = solver_.traits();
  const std::string failure =
      text(report_.krylov, " with ", solver_.reused() != Reuse::none ? "reused " : "",
           name_of(last_traits), " ended in ", to_string(report_.status), " at iteration ",
           refinement_.monitor().iterations());
  while (const std::optional<std::size_t> next = choose_next()) {
    const bool keeps_preconditioner = solver_.change_to(*next);
    const std::optional<std::string> shortage = lacks_memory([&] {
      solver_.preconditioner();
      solver_.fit_basis_in_memory();
      run_attempt();
    });
    if (!shortage) {
      report_.notes.push_back(text(failure, "; changed to ",
                                   keeps_preconditioner ? "GMRES" : name_of(solver_.traits()),
                                   "."));
      return true;
    }
    report_.notes.push_back(text("Skipped ", name_of(solver_.method()), ": ", *shortage, "."));
    outlook_.note_end(0);
    solver_.drop_preconditioner();
    solver_.traits_ = last_traits;
    refinement_.recover();
  }
  // The report and the next solve stay with the last attempt that ran.
  chain.go_to(last);
  return false;
}

}  // namespace plinthos::PLINTHOS_BACKEND
