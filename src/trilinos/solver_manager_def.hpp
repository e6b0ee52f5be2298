// The members of Plinthos::SolverManager.
#pragma once

#include "Plinthos_SolverManager.hpp"
#include "trilinos/belos_solve.hpp"
#include "trilinos/configuration.hpp"
#include "trilinos/kokkos_lifetime.hpp"
#include "trilinos/tested_solve.hpp"
#include "trilinos/timer.hpp"
#include "trilinos/valid_list.hpp"

namespace Plinthos {

template <class S, class L, class G, class N>
struct SolverManager<S, L, G, N>::State {
  using Map = Tpetra::Map<L, G, N>;

  std::string krylov_method;
  Teuchos::RCP<problem_type> problem;
  plinthos::Configuration configuration;
  plinthos::TpetraSession<Map> tpetra;
  plinthos::SolveRecord record;
  plinthos::StatusTests<Map> tests;
  plinthos::Role role = plinthos::Role::inside_solver;  ///< of the preconditioner that is kept
  int setups = 0;

  plinthos::SolveLog log() const {
    return {tpetra.is_root() ? configuration.output.get() : nullptr, configuration.settings};
  }

  /// Brings the engine up to date with the problem's operator.
  void prepare(bool trusts_entries, bool transposed) {
    const plinthos::Timer timer(configuration.timer_label, "setup");
    const plinthos::Settings& settings = configuration.settings;
    const operator_type& A = *problem->getOperator();
    const auto matrix =
        Teuchos::rcp_dynamic_cast<const plinthos::RowMatrix<Map>>(problem->getOperator());
    if (matrix.is_null() && needs_amg()) {
      throw plinthos::InputError(
          "the operator is matrix-free, and multigrid needs its entries: give a Tpetra::RowMatrix, "
          "or set a preconditioner on the Belos::LinearProblem");
    }
    tpetra.start(A, settings.backend);
    configuration.warn(tpetra.is_root());
    if (matrix.is_null()) return tpetra.follow_matrix_free(A);
    const bool is_tested = tests.exist() || configuration.has_status_tests();
    const auto needed = is_tested ? plinthos::Role::fixed_operator : plinthos::Role::inside_solver;
    if (std::exchange(role, needed) != needed) tpetra.session().forget();
    record.check_seconds = tpetra.follow(matrix, settings.storage, trusts_entries, [&] {
      if (!needs_amg() || tpetra.session(transposed).has_preconditioner()) return;
      tpetra.build_preconditioner(configuration, role, transposed);
      ++setups;
      log().hierarchy(tpetra.session(transposed).setup_report());
    });
  }

  Belos::ReturnType solve(const problem_type& given, bool transposed) {
    record = {};
    if (given.getOperator().is_null() || given.getLHS().is_null() || given.getRHS().is_null()) {
      throw plinthos::InputError("the Belos::LinearProblem needs an operator, an X and a B");
    }
    const plinthos::Stopwatch preparing;
    prepare(configuration.settings.matrix_is_unchanged, transposed);
    record.setup_seconds = preparing.seconds() - record.check_seconds;

    const plinthos::Timer solving(configuration.timer_label, "solve");
    const plinthos::KrylovOptions& krylov = configuration.settings.krylov;
    const plinthos::StatusTests<Map> all = tests.with(configuration);
    record.columns =
        all.exist() ? plinthos::solve_tested_columns(tpetra, given, all, krylov, log(), transposed)
                    : plinthos::solve_columns(tpetra, given, krylov, log(), transposed);
    record.solve_seconds = solving.seconds();
    if (needs_amg()) record.hierarchy = tpetra.session(transposed).setup_report();
    log().times(record);
    return record.converged() ? Belos::Converged : Belos::Unconverged;
  }

  bool needs_amg() const { return !problem->isLeftPrec() && !problem->isRightPrec(); }
};

template <class S, class L, class G, class N>
SolverManager<S, L, G, N>::SolverManager(const std::string& krylovMethod)
    : state_(plinthos::make_state<State>()) {
  state_->krylov_method = krylovMethod;
  state_->configuration = state_->configuration.with_krylov_method(krylovMethod);
}

template <class S, class L, class G, class N>
SolverManager<S, L, G, N>::SolverManager(const Teuchos::RCP<problem_type>& problem,
                                         const Teuchos::RCP<Teuchos::ParameterList>& params)
    : SolverManager() {
  SolverManager::setParameters(params);
  SolverManager::setProblem(problem);
}

template <class S, class L, class G, class N>
SolverManager<S, L, G, N>::~SolverManager() {
  plinthos::destroy_state(std::move(state_));
}

template <class S, class L, class G, class N>
auto SolverManager<S, L, G, N>::clone() const -> Teuchos::RCP<base_type> {
  return Teuchos::rcp(new SolverManager(state_->krylov_method));
}

template <class S, class L, class G, class N>
void SolverManager<S, L, G, N>::setProblem(const Teuchos::RCP<problem_type>& problem) {
  state_->problem = problem;
}

template <class S, class L, class G, class N>
auto SolverManager<S, L, G, N>::getProblem() const -> const problem_type& {
  if (state_->problem.is_null()) throw plinthos::InputError("there is no problem: call setProblem");
  return *state_->problem;
}

template <class S, class L, class G, class N>
void SolverManager<S, L, G, N>::setParameters(const Teuchos::RCP<Teuchos::ParameterList>& params) {
  if (params.is_null()) return;
  plinthos::Configuration& current = state_->configuration;
  state_->tpetra.configure(current,
                           current.with(*params).with_krylov_method(state_->krylov_method));
}

template <class S, class L, class G, class N>
Teuchos::RCP<const Teuchos::ParameterList> SolverManager<S, L, G, N>::getValidParameters() const {
  return Teuchos::parameterList(plinthos::valid_parameters());
}

template <class S, class L, class G, class N>
Teuchos::RCP<const Teuchos::ParameterList> SolverManager<S, L, G, N>::getCurrentParameters() const {
  return Teuchos::parameterList(state_->configuration.current());
}

template <class S, class L, class G, class N>
void SolverManager<S, L, G, N>::reset(Belos::ResetType type) {
  if ((type & Belos::Problem) != 0 && !state_->problem.is_null()) state_->problem->setProblem();
}

template <class S, class L, class G, class N>
void SolverManager<S, L, G, N>::setup() {
  if (getProblem().getOperator().is_null())
    throw plinthos::InputError("there is no matrix to set up");
  state_->prepare(false, false);
}

template <class S, class L, class G, class N>
Belos::ReturnType SolverManager<S, L, G, N>::solve() {
  return state_->solve(getProblem(), false);
}

template <class S, class L, class G, class N>
Belos::ReturnType SolverManager<S, L, G, N>::solveTransposed() {
  return state_->solve(getProblem(), true);
}

template <class S, class L, class G, class N>
void SolverManager<S, L, G, N>::setUserConvStatusTest(const Teuchos::RCP<status_test_type>& test,
                                                      const typename combo_type::ComboType& how) {
  state_->tests.convergence = test;
  state_->tests.how = how;
}

template <class S, class L, class G, class N>
void SolverManager<S, L, G, N>::setDebugStatusTest(const Teuchos::RCP<status_test_type>& test) {
  state_->tests.debug = test;
}

template <class S, class L, class G, class N>
S SolverManager<S, L, G, N>::achievedTol() const {
  return state_->record.residual();
}

template <class S, class L, class G, class N>
int SolverManager<S, L, G, N>::getNumIters() const {
  return state_->record.iterations();
}

template <class S, class L, class G, class N>
bool SolverManager<S, L, G, N>::isLOADetected() const {
  return state_->record.ended_by(plinthos::Status::stagnation);
}

template <class S, class L, class G, class N>
int SolverManager<S, L, G, N>::getNumSetups() const {
  return state_->setups;
}

template <class S, class L, class G, class N>
std::string SolverManager<S, L, G, N>::getLastReuse() const {
  return state_->record.hierarchy ? state_->record.hierarchy->reuse : "none";
}

template <class S, class L, class G, class N>
double SolverManager<S, L, G, N>::getCheckTime() const {
  return state_->record.check_seconds;
}

template <class S, class L, class G, class N>
double SolverManager<S, L, G, N>::getSetupTime() const {
  return state_->record.setup_seconds;
}

template <class S, class L, class G, class N>
double SolverManager<S, L, G, N>::getSolveTime() const {
  return state_->record.solve_seconds;
}

template <class S, class L, class G, class N>
std::string SolverManager<S, L, G, N>::description() const {
  const plinthos::KrylovOptions& krylov = state_->configuration.settings.krylov;
  return plinthos::text("\"Plinthos::SolverManager\": {Krylov Method: ",
                        state_->configuration.current().template get<std::string>("Krylov Method"),
                        ", Convergence Tolerance: ", krylov.tolerance,
                        ", Maximum Iterations: ", krylov.max_iterations, '}');
}

template <class S, class L, class G, class N>
void SolverManager<S, L, G, N>::describe(Teuchos::FancyOStream& out,
                                         Teuchos::EVerbosityLevel level) const {
  if (level == Teuchos::VERB_NONE || !state_->tpetra.is_root()) return;
  out << description() << '\n';
  if (level >= Teuchos::VERB_MEDIUM && !state_->record.columns.empty()) out << state_->record;
}

}  // namespace Plinthos
