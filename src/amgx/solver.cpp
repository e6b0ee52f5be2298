#include "amgx/solver.hpp"

#include <algorithm>

#include "amgx/files.hpp"
#include "amgx/statistics.hpp"
#include "exec/stopwatch.hpp"

namespace plinthos::amgx {
namespace {

AMGX_SOLVE_STATUS status_of(const Plan& plan, const SolveReport& report) {
  if (report.status == Status::breakdown) return AMGX_SOLVE_DIVERGED;
  if (plan.is_monitored && plan.options.krylov.max_iterations == 0) return AMGX_SOLVE_NOT_CONVERGED;
  // Unmonitored, AMGX calls a Krylov method's iterations a success, but not cycles or sweeps.
  const bool is_success = plan.is_monitored ? report.converged() : plan.role == Role::inside_solver;
  return is_success ? AMGX_SOLVE_SUCCESS : AMGX_SOLVE_NOT_CONVERGED;
}

}  // namespace

ConfiguredSolver::ConfiguredSolver(std::shared_ptr<Resources> resources, AMGX_Mode mode,
                                   std::shared_ptr<const Config> config)
    : Resident(std::move(resources), mode),
      programs_config_(std::move(config)),
      config_(*programs_config_),
      plan_(make_plan(config_, 1)),
      dump_path_(own_setting(config_, "plinthos_dump", "PLINTHOS_DUMP")) {}

void ConfiguredSolver::setup(std::shared_ptr<Matrix> matrix) {
  build(std::move(matrix), Reuse::none);
}

void ConfiguredSolver::resetup(std::shared_ptr<Matrix> matrix) {
  const bool keeps_structure = preconditioner_scope(config_).flag("structure_reuse_levels");
  build(std::move(matrix), keeps_structure ? Reuse::transfers : Reuse::none);
}

void ConfiguredSolver::build(std::shared_ptr<Matrix> matrix, Reuse reuse) {
  std::unique_ptr<Session> session = std::move(session_);
  matrix_.reset();
  const std::shared_ptr<StoredMatrix> stored = matrix->stored();
  matrix_ = std::move(matrix);
  if (!session || !session->follows(stored.get())) {
    session.reset();
    session = matrix_->take_session();
    plan_ = make_plan(config_, stored->block_size);
    reuse = Reuse::none;
  }
  if (!std::exchange(has_introduced_itself_, true)) say(introduction(config_, plan_));
  update(*session, stored);
  plan_.options.preconditioner.reuse = reuse;
  session->setup(plan_.options.preconditioner, {}, plan_.role);
  session_ = std::move(session);
  if (reuse != Reuse::full) say(setup_statistics(config_, session_->setup_report()));
}

void ConfiguredSolver::catch_up() {
  const bool is_same_upload = session_ && session_->follows(matrix_->stored().get());
  if (is_same_upload) update(*session_, matrix_->stored());
  if (!is_same_upload || !session_->has_preconditioner()) build(matrix_, Reuse::full);

  // AMGX reads these two at every solve, and OpenFOAM's adapters change them between solves.
  const std::string scope = solver_scope(config_).name();
  bool has_new_tolerance = false;
  for (const char* key : {"tolerance", "alt_rel_tolerance"})
    has_new_tolerance = config_.adopt(*programs_config_, scope, key) || has_new_tolerance;
  if (has_new_tolerance)
    plan_.options.krylov = make_plan(config_, matrix_->stored()->block_size).options.krylov;
}

void ConfiguredSolver::solve(AMGX_vector_handle b_handle, AMGX_vector_handle x_handle,
                             bool guess_is_zero) {
  status_ = AMGX_SOLVE_FAILED;
  report_ = {};
  if (!matrix_) throw InputError("the solver has not been set up: call AMGX_solver_setup first");
  const StoredMatrix& A = *matrix_->stored();
  std::shared_ptr<Vector> b;
  std::shared_ptr<Vector> x;
  matrix_->ranks().collectively([&] {
    b = find<Vector>(b_handle);
    x = find<Vector>(x_handle);
    A.check_fits(*b, "the right-hand side");
    if (guess_is_zero || x->size() == 0) x->resize(A.rows, A.block_size);
    A.check_fits(*x, "the solution");
  });
  catch_up();
  if (!dump_path_.empty()) dump(*b, guess_is_zero ? nullptr : x.get());
  iterate(*b, *x, guess_is_zero);
  ++solves_;
  status_ = status_of(plan_, report_);
  say(solve_statistics(config_, session_->setup_report(), report_));
}

void ConfiguredSolver::iterate(const Vector& b, Vector& x, bool guess_is_zero) {
  const KrylovOptions& options = plan_.options.krylov;
  const bool is_one_cycle = plan_.role == Role::fixed_operator && options.max_iterations == 1;
  // That needs no residual. The first goes the long way, which reports a change of method.
  if (is_one_cycle && guess_is_zero && !plan_.is_monitored && solves_ > 0) {
    const Stopwatch clock;
    session_->precondition(b.data(), x.data());
    report_.iterations = 1;
    report_.seconds = clock.seconds();
    return;
  }
  SolveRequest request;
  request.size = b.size();
  request.b = b.data();
  request.x = x.data();
  request.guess_is_zero = guess_is_zero;
  report_ = session_->solve(request, options);
  if (report_.iterations == 0 && report_.converged() && options.max_iterations > 0)
    count_as_amgx(b, x);
}

/// Rows with a lone diagonal entry are solved before the first iteration, and that may be all that
/// there is to do. AMGX needs an iteration for it, and programs look there for the last residual.
void ConfiguredSolver::count_as_amgx(const Vector& b, const Vector& x) {
  const KrylovOptions& options = plan_.options.krylov;
  if (!plan_.is_monitored) {
    report_.iterations = 1;
    return;
  }
  if (options.norm.type == NormType::scaled_l1) return;  // only a solve knows that norm's units
  Vector r(resources_, mode_.is_on_device ? AMGX_mode_dDDI : AMGX_mode_hDDI);
  matrix_->ranks().collectively([&] { r.assign(b.rows(), b.block_size(), b.data()); });
  session_->multiply(-1, x.data(), 1, r.data(), false);
  const Norms last = session_->measure(r.data(), r.size(), options.norm);
  const Norms& first = report_.norms.front();
  if (*std::max_element(last.begin(), last.end()) >=
      *std::max_element(first.begin(), first.end()) / 2)
    return;
  report_.iterations = 1;
  report_.norms.push_back(last);
  report_.history.push_back(report_.residual);
}

void ConfiguredSolver::dump(const Vector& b, const Vector* guess) {
  std::string path = dump_path_;
  if (const std::size_t place = path.find("{}"); place != std::string::npos)
    path.replace(place, 2, std::to_string(solves_));
  write_system(*matrix_, &b, guess, path);
}

Norms ConfiguredSolver::residual_norms(Matrix& matrix, AMGX_vector_handle b_handle,
                                       AMGX_vector_handle x_handle) const {
  const StoredMatrix& A = *matrix.stored();
  Vector r(resources_, mode_.is_on_device ? AMGX_mode_dDDI : AMGX_mode_hDDI);
  std::shared_ptr<Vector> x;
  matrix.ranks().collectively([&] {
    const auto b = find<Vector>(b_handle);
    x = find<Vector>(x_handle);
    A.check_fits(*b, "the right-hand side");
    r.assign(A.rows, A.block_size, b->data());
  });
  matrix.multiply(-1, *x, 1, r);
  return matrix.session().measure(r.data(), r.size(),
                                  make_plan(config_, A.block_size).options.krylov.norm);
}

double ConfiguredSolver::residual(int iteration, int component) const {
  const Scope solver = solver_scope(config_);
  if (!solver.flag("store_res_history") || !plan_.is_monitored) {
    throw InputError(
        text("the residuals were not kept: set store_res_history=1 and "
             "monitor_residual=1 in the solver's scope, '",
             solver.name(), "'"));
  }
  const auto count = static_cast<int>(report_.norms.size());
  const int components = plan_.options.krylov.norm.components;
  if (iteration < 0 || iteration >= count || component < 0 || component >= components) {
    throw InputError(text("there is no residual ", iteration, ", component ", component,
                          ": the last solve kept ", count, ", each with ", components));
  }
  return report_.norms[iteration][component];
}

void ConfiguredSolver::say(const std::string& lines) const {
  if (matrix_->ranks().rank() == 0) print(lines);
}

}  // namespace plinthos::amgx
