#include "solver/solver.hpp"

#include <cmath>

#include "composition/build.hpp"
#include "method/properties.hpp"
#include "policy/customise.hpp"
#include "policy/plan.hpp"
#include "solver/krylov_run.hpp"
#include "solver/option_comparison.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A solve that gains this many digits has shown its method to suit the matrix.
constexpr double convincing_digits = 4;

std::string name_of(const Preconditioner& M) {
  return text(M.traits().name, " in ", to_string(M.traits().storage));
}

double digits_between(double start, double end) {
  constexpr double tiny = 1e-300;  // for a residual of zero
  return std::log10(start + tiny) - std::log10(end + tiny);
}

}  // namespace

Solver::Solver(const Exec& exec, std::unique_ptr<PreparedSystem> system,
               const PreconditionerOptions& options, StorageOptions formats, Role role)
    : exec_(exec),
      system_(std::move(system)),
      options_(options),
      formats_(formats),
      role_(role),
      chain_(plan_attempts(system_->facts(), options, role)) {
  const bool has_method = chain_.move_on(0, evidence());
  if (!has_method ||
      (options.type == PreconditionerType::simple && !options.method && chain_.position() > 0)) {
    throw InputError(
        "SIMPLE needs a saddle point, but the matrix shows no constraints: leave the "
        "Preconditioner's type at auto");
  }
  const std::string name = name_of(preconditioner());
  if (chain_.first().when == Condition::no_constraints && chain_.position() > 0) {
    notes_.push_back(
        text("The chosen smoother cannot work on a saddle point; changed to ", name, "."));
  }
  if (needs_trial(system_->facts(), options, role)) choose_by_trial();
}

void Solver::choose_by_trial() {
  const Phase phase(exec_, "trial");
  const Matrix& A = system_->matrix();
  const LinearSystem system = linear_system();
  Array<double> x = noise_vector(exec_, A.partition.first() * A.height, A.scalar_rows());
  clear_fixed(exec_, system_->elimination().fixed_rows().rows,
              x.data());  // or a penalty would be all of b
  Array<double> b(exec_, x.size());
  A.comm().checkpoint();
  system.matrix(x.data(), b.data());  // so that a singular matrix has a solution too

  Refinement refinement(system, b.data(), nullptr, trial_options(), {});
  SolveReport report;
  solve(refinement, system, trial_options(), report);
  undo_failed_solve();
  preconditioner();
  packed_.reset();  // a fixed operator seldom multiplies again
}

Evidence Solver::evidence(std::optional<Status> failure) {
  Evidence found{[this] { return system_->saddle_point() != nullptr; }, failure};
  if (failure && options_.multigrid.precision == Precision::automatic) {
    const Storage suspect = failure == Status::breakdown ? Storage::fp32 : Storage::fp16;
    found.suspects_precision = preconditioner_->traits().storage <= suspect;
  }
  return found;
}

const Problem& Solver::current_problem() {
  // New values may have removed the constraints.
  if (chain_.current().when == Condition::constraints)
    chain_.move_on(chain_.position(), evidence());
  if (!needs_constraints(method())) return system_->problem();
  if (const Problem* saddle_point = system_->saddle_point()) return *saddle_point;
  throw InputError("the matrix shows no constraints, which the chosen preconditioner needs");
}

Preconditioner& Solver::preconditioner() {
  if (const Array<double>* scale = system_->preparation().row_scale; scale && scaled_.empty())
    scaled_ = Array<double>(exec_, scale->size());
  if (!is_built_) {
    preconditioner_.reset();
    const Problem& problem = current_problem();
    preconditioner_ = build_preconditioner(exec_, method(), problem);
    problem.A.comm().checkpoint();
    is_built_ = true;
    history_.note_fresh_setup();
  }
  return *preconditioner_;
}

bool Solver::can_update(const PreparedSystem& system, const PreconditionerOptions& options,
                        Role role) const {
  return is_built_ && role == role_ && have_same_method(options, options_) &&
         system.facts().given_levels == 0 && get_same_plan(system.facts(), system_->facts());
}

void Solver::undo_failed_solve() {
  if (chain_.undo_failed_solve()) is_built_ = false;
}

void Solver::update(std::unique_ptr<PreparedSystem> system, Reuse asked) {
  packed_.reset();
  system_ = std::move(system);
  undo_failed_solve();
  const Reuse reuse = is_built_ ? history_.choose(asked, role_) : Reuse::none;
  if (reuse == Reuse::full) {
    is_built_ = !preconditioner_->traits().borrows_problem;
  } else {
    // A saddle point's patterns leave out zeros, and so depend on the values.
    is_built_ = reuse != Reuse::none && !needs_constraints(method()) &&
                preconditioner_->update(system_->problem(), reuse);
  }
  if (is_built_) history_.note_update(reuse, asked != Reuse::automatic);
  preconditioner();
}

Attempt Solver::current_attempt(KrylovOptions options) const {
  if (options_.falls_back && sets_method(options_) && chain_.position() > 0 &&
      role_ == Role::inside_solver) {
    options.method = KrylovMethod::automatic;  // the automatic choice has taken over
    options.restart.reset();
  }
  const bool is_last = reused() == Reuse::none && chain_.is_at_end();
  Attempt attempt = with_krylov_options(chain_.current(), options, is_last);
  attempt.stagnation = history_.stagnation_test().value_or(attempt.stagnation);
  return attempt;
}

void Solver::precondition(const double* r, double* z) {
  const Preparation preparation = system_->preparation();
  if (preparation.row_scale != nullptr) {
    multiply_entries(exec_, *preparation.row_scale, r, scaled_.data());
    r = scaled_.data();
  }
  system_->precondition(*preconditioner_, r, z, 1);
  if (preparation.column_scale != nullptr) multiply_entries(exec_, *preparation.column_scale, z, z);
}

bool Solver::has_own_product() const {
  return preconditioner_->traits().multiplies && reused() != Reuse::full;
}

std::optional<NarrowProblem> Solver::narrow_problem() const {
  std::optional<NarrowForm> form = preconditioner_->narrow_form();
  if (!form || reused() == Reuse::full) return {};  // then that is of other values
  return NarrowProblem{system_->problem().A, std::move(*form),
                       [this](const LinearMap& solve, const double* r, double* x) {
                         system_->precondition(solve, r, x, 1);
                       }};
}

void Solver::pack_matrix(int columns) {
  const bool is_seldom_used = columns == 1 && is_built_ && (has_own_product() || narrow_problem());
  if (packed_ && (is_seldom_used || !is_packed_plainly_)) return;
  const Phase phase(exec_, "packing");
  // The same matrix without its zeros is quicker, where the preconditioner has needed that.
  const bool is_lean = needs_constraints(method()) && reused() == Reuse::none;
  const Matrix& A = is_lean ? current_problem().A : system_->matrix();
  StorageOptions formats = formats_;
  if (is_seldom_used) formats.owned = StorageFormat::csr;  // which needs no copy
  PackedMatrix packed = pack(exec_, A, Storage::fp64, {}, formats);
  A.comm().checkpoint();  // so that all ranks have it, or none
  packed_ = std::move(packed);
  is_packed_plainly_ = is_seldom_used;
}

LinearSystem Solver::linear_system(int columns) {
  const Matrix& A = system_->matrix();
  pack_matrix(columns);
  packed_->halo->reserve(exec_, packed_->width * columns * Size{sizeof(double)});
  system_->reserve(columns);
  LinearSystem system{exec_, A.comm(), A.scalar_rows() * columns, {}, {}};
  system.matrix = [this, columns](const double* x, double* y) {
    apply(exec_, *packed_, x, y, {}, columns);
    system_->elimination().add_couplings(x, y, columns);
  };
  system.preconditioner = [this, columns](const double* r, double* z) {
    system_->precondition(*preconditioner_, r, z, columns);
  };
  system.image = [this, multiply = system.matrix](const double* z, double* w) {
    if (!has_own_product()) return multiply(z, w);
    preconditioner_->multiply_solution(z, w);
    system_->elimination().add_couplings(z, w, 1);
  };
  system.narrow = [this] { return narrow_problem(); };
  system.weights = [this] { return preconditioner_->residual_weights(); };
  return system;
}

void Solver::solve(Refinement& refinement, const LinearSystem& system, const KrylovOptions& options,
                   SolveReport& report) {
  report.notes = std::exchange(notes_, {});
  undo_failed_solve();
  chain_.begin_solve();
  Status worst = Status::stagnation;
  for (int first_iteration = 0;; first_iteration = refinement.monitor().iterations()) {
    const Preconditioner& M = preconditioner();
    const double start =
        first_iteration == 0 ? refinement.monitor().history().front() : refinement.residual();
    run_krylov(refinement, system, current_attempt(options), report);
    const int iterations = refinement.monitor().iterations();
    const double digits = digits_between(start, refinement.residual());
    history_.note_solve(iterations - first_iteration, digits);
    if (report.converged() || digits > convincing_digits) chain_.confirm();

    if (report.status != Status::stagnation && report.status != Status::breakdown) return;
    system_->refuse_empty_rows(refinement.rhs());
    if (refinement.is_at_rounding_level()) return;
    const bool is_stale = reused() != Reuse::none;
    const std::string failure =
        text(report.krylov, " with ", is_stale ? "reused " : "", name_of(M), " ended in ",
             to_string(report.status), " at iteration ", iterations);
    if (report.status == Status::breakdown) worst = Status::breakdown;
    const std::size_t position = chain_.position();
    const bool has_next =
        is_stale ? chain_.move_on(0, evidence()) : chain_.move_on(position + 1, evidence(worst));
    if (!has_next) return;
    if (!is_stale && chain_.position() == position + 1 && chain_.current().keeps_preconditioner) {
      report.notes.push_back(text(failure, "; changed to GMRES."));
      continue;
    }
    is_built_ = false;
    report.notes.push_back(text(failure, "; changed to ", name_of(preconditioner()), "."));
  }
}

}  // namespace plinthos::PLINTHOS_BACKEND
