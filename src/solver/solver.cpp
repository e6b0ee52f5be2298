#include "solver/solver.hpp"

#include <algorithm>

#include "comm/environment.hpp"
#include "composition/build.hpp"
#include "exec/free_memory.hpp"
#include "method/properties.hpp"
#include "policy/customise.hpp"
#include "policy/plan.hpp"
#include "solver/option_comparison.hpp"
#include "solver/solve_course.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::string name_of(const Traits& traits) {
  return text(traits.name, " in ", to_string(traits.storage));
}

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
  const std::string name = name_of(preconditioner().traits());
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

Evidence Solver::evidence() {
  return {[this] { return system_->saddle_point() != nullptr; }};
}

bool Solver::change_to(std::size_t position) {
  const bool keeps = is_built_ && reused() == Reuse::none && position == chain_.position() + 1 &&
                     chain_.at(position).keeps_preconditioner;
  chain_.go_to(position);
  if (!keeps) drop_preconditioner();
  return keeps;
}

void Solver::drop_preconditioner() {
  preconditioner_.reset();
  is_built_ = false;
  history_.note_fresh_setup();
}

void Solver::fit_basis_in_memory() {
  const Matrix& A = system_->matrix();
  // The ranks of a node share its host's memory.
  const Size sharers = is_gpu ? 1 : A.comm().reduce(Size{rank_in_node()} + 1, Reduction::max);
  const Size vectors = free_bytes(exec_) / sharers / ((A.scalar_rows() + 1) * Size{sizeof(double)});
  longest_restart_ = restart_within(A.comm().reduce(vectors, Reduction::min));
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
    // Eliminating the fixed rows neglects their weak couplings, which would spoil exact factors.
    Problem whole;
    if (is_direct()) whole.A = system_->elimination().recoupled(system_->matrix());
    preconditioner_ =
        build_preconditioner(exec_, method(), is_direct() ? whole : current_problem());
    system_->matrix().comm().checkpoint();
    is_built_ = true;
    traits_ = preconditioner_->traits();
    history_.note_fresh_setup();
  }
  return *preconditioner_;
}

bool Solver::can_update(const PreparedSystem& system, const PreconditionerOptions& options,
                        Role role) const {
  return is_built_ && role == role_ && have_same_method(options, options_) &&
         !system.has_dropped_zeros() && !system_->has_dropped_zeros() &&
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
  traits_ = preconditioner().traits();
}

Attempt Solver::current_attempt(KrylovOptions options) const {
  if (options_.falls_back && sets_method(options_) && chain_.position() > 0 &&
      role_ == Role::inside_solver) {
    options.method = KrylovMethod::automatic;  // the automatic choice has taken over
    options.restart.reset();
  }
  const bool is_last = reused() == Reuse::none && chain_.is_at_end() && !chain_.last_resort();
  Attempt attempt = chain_.current();
  attempt.restart = std::min(attempt.restart, longest_restart_);
  attempt = with_krylov_options(std::move(attempt), options, is_last);
  attempt.stagnation = history_.stagnation_test().value_or(attempt.stagnation);
  return attempt;
}

void Solver::apply_preconditioner(const double* r, double* z, int columns) {
  if (is_direct()) return preconditioner_->solve(r, z);
  system_->precondition(*preconditioner_, r, z, columns);
}

void Solver::precondition(const double* r, double* z) {
  const Preparation preparation = system_->preparation();
  if (preparation.row_scale != nullptr) {
    multiply_entries(exec_, *preparation.row_scale, r, scaled_.data());
    r = scaled_.data();
  }
  apply_preconditioner(r, z, 1);
  if (preparation.column_scale != nullptr) multiply_entries(exec_, *preparation.column_scale, z, z);
}

bool Solver::has_own_product() const {
  return preconditioner_->traits().multiplies && reused() != Reuse::full;
}

std::optional<NarrowProblem> Solver::narrow_problem() {
  std::optional<NarrowForm> form = preconditioner_->narrow_form();
  if (!form || reused() == Reuse::full) return {};  // then that is of other values
  return NarrowProblem{system_->problem().A, std::move(*form),
                       [this](const LinearMap& solve, const double* r, double* x) {
                         system_->precondition(solve, r, x, 1);
                       },
                       [this] { pack_matrix(false); }};
}

void Solver::pack_matrix(bool is_seldom_used) {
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
  pack_matrix(columns == 1 && is_built_ && (has_own_product() || narrow_problem()));
  packed_->halo->reserve(exec_, packed_->width * columns * Size{sizeof(double)});
  system_->reserve(columns);
  LinearSystem system{exec_, A.comm(), A.scalar_rows() * columns, {}, {}};
  system.matrix = [this, columns](const double* x, double* y) {
    apply(exec_, *packed_, x, y, {}, columns);
    system_->elimination().add_couplings(x, y, columns);
  };
  system.preconditioner = [this, columns](const double* r, double* z) {
    apply_preconditioner(r, z, columns);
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

Findings Solver::solve(Refinement& refinement, const LinearSystem& system,
                       const KrylovOptions& options, SolveReport& report) {
  report.notes = std::exchange(notes_, {});
  undo_failed_solve();
  chain_.begin_solve();
  preconditioner();
  if (chain_.current().restart > longest_usual_restart) fit_basis_in_memory();
  return SolveCourse(*this, refinement, system, options, report).run();
}

}  // namespace plinthos::PLINTHOS_BACKEND
