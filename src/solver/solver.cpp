#include "solver/solver.hpp"

#include <cmath>

#include "exec/primitives.hpp"
#include "multigrid/multigrid.hpp"
#include "solver/techniques.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

const char* name_of(KrylovMethod method) {
  if (method == KrylovMethod::cg) return "CG";
  if (method == KrylovMethod::bicgstab) return "BiCGStab";
  return method == KrylovMethod::stationary ? "Richardson" : "GMRES";
}

std::string name_of(const Preconditioner& M) {
  return text(M.description().method, " in ", to_string(M.description().storage));
}

}  // namespace

const char* to_string(Storage storage) {
  if (storage == Storage::fp16) return "fp16";
  return storage == Storage::fp32 ? "fp32" : "fp64";
}

Solver::Solver(const Exec& exec, std::unique_ptr<Problem> problem,
               const PreconditionerOptions& options, Role role)
    : exec_(exec),
      problem_(std::move(problem)),
      options_(options),
      role_(role),
      rungs_(plan_ladder(problem_->facts(), matrix().height, options, role)) {
  rung_ = next_rung(0, {});
  if (rung_ == rungs_.size()) {
    throw InputError(
        "SIMPLE needs a saddle point, but the matrix shows no constraints: leave the "
        "Preconditioner's type at auto");
  }
  const std::string name = name_of(preconditioner());
  if (options.falls_back && rungs_.front().when == Precondition::no_constraints && rung_ > 0) {
    notes_.push_back(
        text("The chosen smoother cannot work on a saddle point; changed to ", name, "."));
  }
  if (needs_trial(problem_->facts(), options, role)) climb_by_trial();
}

void Solver::climb_by_trial() {
  const Phase phase(exec_, "trial");
  const Matrix& A = matrix();
  const PackedMatrix packed = pack_plainly(exec_, A);
  const Operator product = [&](const double* x, double* y) { apply(exec_, packed, x, y); };
  const Array<double> x = noise_vector(exec_, A.partition.first() * A.height, A.scalar_rows());
  Array<double> b(exec_, x.size());
  A.comm().checkpoint();
  product(x.data(), b.data());  // so that a singular matrix has a solution too

  KrylovOptions options;
  options.tolerance = 1e-6;
  options.max_iterations = 400;
  const LinearSystem system{exec_, A.comm(), b.size(), product, {}};
  Refinement refinement(system, b.data(), nullptr, options, {});
  SolveReport report;
  solve(refinement, system, options, report);
  forget_failed_climb();
  preconditioner();
}

std::size_t Solver::next_rung(std::size_t from, std::optional<Status> failure) {
  const auto holds = [&](Precondition when) {
    switch (when) {
      case Precondition::constraints:
        return problem_->saddle_point() != nullptr;
      case Precondition::no_constraints:
        return problem_->saddle_point() == nullptr;
      case Precondition::narrow_failure: {
        const Storage suspect = failure == Status::breakdown ? Storage::fp32 : Storage::fp16;
        return failure && options_.multigrid.precision == Precision::automatic &&
               preconditioner().description().storage <= suspect;
      }
      case Precondition::breakdown:
        return failure == Status::breakdown;
      case Precondition::always:
        break;
    }
    return true;
  };
  while (from < rungs_.size() && !holds(rungs_[from].when)) ++from;
  return from;
}

Preconditioner& Solver::preconditioner() {
  if (!is_built_) {
    preconditioner_.reset();
    if (rungs_[rung_].when == Precondition::constraints) {  // new values may have removed them
      const std::size_t next = next_rung(rung_, {});
      if (next == rungs_.size()) {
        throw InputError(
            "the matrix's new values show no constraints, which the chosen preconditioner needs");
      }
      rung_ = next;
    }
    preconditioner_ = build_preconditioner(exec_, *problem_, rungs_[rung_]);
    matrix().comm().checkpoint();
    is_built_ = true;
    reused_ = Reuse::none;
    fresh_cost_ = last_cost_ = 0;
  }
  return *preconditioner_;
}

bool Solver::can_update(const Problem& problem, const PreconditionerOptions& options,
                        Role role) const {
  return is_built_ && role == role_ && have_same_method(options, options_) &&
         problem.transfers().empty() && problem_->transfers().empty() &&
         are_alike(problem.facts(), problem_->facts()) &&
         problem.matrix().height == matrix().height &&
         problem.modes().count == problem_->modes().count;
}

Reuse Solver::choose(Reuse asked) const {
  if (asked == Reuse::automatic) {
    const bool has_drifted = last_cost_ > 1.25 * fresh_cost_ + 0.2;
    asked = role_ == Role::fixed_operator || has_drifted ? Reuse::none : Reuse::transfers;
  }
  // The others borrow from the old problem, or have patterns that depend on its values.
  const Rung& rung = rungs_[rung_];
  const bool is_kept =
      asked == Reuse::full
          ? rung.technique == Technique::multigrid || rung.technique == Technique::schwarz
          : rung.technique == Technique::multigrid && rung.recipe.family != Family::saddle_point;
  return is_kept ? asked : Reuse::none;
}

// A climb that ended in failure says more about that right-hand side than about the matrix.
void Solver::forget_failed_climb() {
  const std::size_t start = std::exchange(rung_before_failure_, {}).value_or(rung_);
  is_built_ = is_built_ && start == rung_;
  rung_ = start;
}

void Solver::update(std::unique_ptr<Problem> problem, Reuse reuse) {
  problem_ = std::move(problem);
  must_reuse_ = reuse != Reuse::automatic;
  forget_failed_climb();
  reused_ = is_built_ ? choose(reuse) : Reuse::none;
  if (reused_ == Reuse::none) {
    is_built_ = false;
    preconditioner();
  } else if (reused_ != Reuse::full) {
    const Recipe& recipe = rungs_[rung_].recipe;
    Hierarchy hierarchy = static_cast<Multigrid&&>(*preconditioner_).release();
    preconditioner_.reset();
    refresh_hierarchy(exec_, hierarchy, finest_level(exec_, matrix(), problem_->modes()), recipe,
                      reused_ == Reuse::transfers);
    preconditioner_ = std::make_unique<Multigrid>(exec_, std::move(hierarchy), recipe);
  }
}

const Matrix& Solver::leanest_matrix() const {
  return rungs_[rung_].when == Precondition::constraints && reused_ == Reuse::none
             ? problem_->saddle_point()->A
             : matrix();
}

Rung Solver::current_rung(KrylovOptions options) const {
  if (options_.falls_back && rung_ > 0 && role_ == Role::inside_solver) {
    options.method = KrylovMethod::automatic;  // the automatic choice has taken over
    options.restart.reset();
  }
  const bool is_stale = reused_ != Reuse::none;
  Rung rung = adapt(rungs_[rung_], options, !is_stale && rung_ + 1 == rungs_.size());
  if (is_stale && !must_reuse_ && fresh_cost_ > 0)
    rung.patience = {static_cast<int>(8 * fresh_cost_) + 8, 1e3};
  return rung;
}

void Solver::solve_together(const std::vector<Refinement*>& refinements, const PackedMatrix& A,
                            const KrylovOptions& options) {
  // A batch costs as much as three or four single solves, however few of its columns are in use.
  const Rung rung = current_rung(options);
  if (refinements.size() < batch_columns / 2 || rung.krylov != KrylovMethod::cg ||
      !options.norm.is_euclidean())
    return;
  const Size size = matrix().scalar_rows();
  auto* multigrid = dynamic_cast<Multigrid*>(&preconditioner());
  if (multigrid == nullptr || !rung.recipe.takes_batches() ||
      matrix().comm().any(size * batch_columns > largest_index))
    return;

  const std::function<void(const double*, double*)> cycle = multigrid->for_batches();
  A.halo->reserve(exec_, A.width * batch_columns * Size{sizeof(double)});
  const auto product = [&](const double* x, double* y) {
    apply<double>(exec_, A, x, y, {}, batch_columns);
  };
  Refinement::run_together(
      refinements, {exec_, matrix().comm(), size * batch_columns, product, cycle}, rung.patience);
}

void Solver::solve(Refinement& refinement, LinearSystem system, const KrylovOptions& options,
                   SolveReport& report) {
  report.notes = std::exchange(notes_, {});
  forget_failed_climb();
  rung_before_failure_ = rung_;
  for (int first_iteration = 0;; first_iteration = refinement.monitor().iterations()) {
    Preconditioner& M = preconditioner();
    system.preconditioner = [&M](const double* r, double* z) { M.apply(r, z); };
    const bool is_stale = reused_ != Reuse::none;
    const double start =
        first_iteration == 0 ? refinement.monitor().history().front() : refinement.residual();
    run_rung(refinement, system, current_rung(options), report);

    const int iterations = refinement.monitor().iterations();
    const double digits = std::log10(start + 1e-300) - std::log10(refinement.residual() + 1e-300);
    if (digits > 1) last_cost_ = (iterations - first_iteration) / digits;
    if (!is_stale) fresh_cost_ = last_cost_;
    const bool is_stuck = report.status == Status::stagnation || report.status == Status::breakdown;
    if (report.converged() || digits > 4) rung_before_failure_.reset();
    if (is_stuck) problem_->refuse_empty_rows(refinement.rhs());
    if (!is_stuck || refinement.is_at_rounding_level()) return;

    const std::string failure =
        text(report.krylov, " with ", is_stale ? "reused " : "", name_of(M), " ended in ",
             to_string(report.status), " at iteration ", iterations);
    const std::size_t next = is_stale ? next_rung(0, {}) : next_rung(rung_ + 1, report.status);
    if (next == rungs_.size()) return;
    rung_ = next;
    is_built_ = false;
    report.notes.push_back(text(failure, "; changed to ", name_of(preconditioner()), "."));
  }
}

void run_rung(Refinement& refinement, const LinearSystem& system, const Rung& rung,
              SolveReport& report) {
  report.krylov = name_of(rung.krylov);
  if (refinement.has_converged()) return;
  const Size bytes_before = system.exec.usage().bytes;
  std::unique_ptr<Method> method;
  if (rung.krylov == KrylovMethod::cg) {
    method = make_cg(system);
  } else if (rung.krylov == KrylovMethod::bicgstab) {
    method = make_bicgstab(system);
  } else if (rung.krylov == KrylovMethod::stationary) {
    method = make_stationary(system);
  } else {
    method = make_gmres(system, rung.restart);
  }
  report.krylov_bytes = larger(report.krylov_bytes, system.exec.usage().bytes - bytes_before);
  report.status = refinement.run(*method, rung.patience);
}

}  // namespace plinthos::PLINTHOS_BACKEND
