// A solve under an application's status tests. They ask a Belos iteration for its iterate and its
// residual at any step, so Belos's own GMRES runs, with Plinthos's cycle as its preconditioner.
#pragma once

#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <BelosStatusTestFactory.hpp>

#include <limits>

#include "trilinos/belos_solve.hpp"
#include "trilinos/parameters.hpp"

namespace plinthos {

template <template <class, class, class> class Class, class Map>
using BelosClass = Class<double, MultiVector<Map>, TpetraOperator<Map>>;

template <class Map>
struct StatusTests {
  using Combo = BelosClass<Belos::StatusTestCombo, Map>;

  RCP<BelosClass<Belos::StatusTest, Map>> convergence;
  typename Combo::ComboType how = Combo::SEQ;  ///< it joins the test of the residual
  RCP<BelosClass<Belos::StatusTest, Map>> debug;

  bool exist() const { return !convergence.is_null() || !debug.is_null(); }

  /// These, with the list's in place of a missing test of convergence.
  StatusTests with(const Configuration& configuration) const {
    if (!convergence.is_null() || !configuration.has_status_tests()) return *this;
    Teuchos::ParameterList list = configuration.current();
    const BelosClass<Belos::StatusTestFactory, Map> factory;
    return {factory.buildStatusTests(list.sublist(status_tests)),
            factory.stringToComboType(list.get<std::string>("User Status Tests Combo Type")),
            debug};
  }
};

/// Y = f(X), which is all that GMRES asks of an operator.
template <class Map>
class FunctionOperator : public TpetraOperator<Map> {
 public:
  using Function = std::function<void(const MultiVector<Map>&, MultiVector<Map>&)>;

  FunctionOperator(RCP<const Map> map, Function f) : map_(std::move(map)), f_(std::move(f)) {}
  RCP<const Map> getDomainMap() const override { return map_; }
  RCP<const Map> getRangeMap() const override { return map_; }
  void apply(const MultiVector<Map>& X, MultiVector<Map>& Y, Teuchos::ETransp /*mode*/,
             double alpha, double beta) const override {
    if (alpha == 1 && beta == 0) return f_(X, Y);
    MultiVector<Map> Z(Y.getMap(), Y.getNumVectors(), false);
    f_(X, Z);
    Y.update(alpha, Z, beta);
  }

 private:
  RCP<const Map> map_;
  Function f_;
};

/// Decides alone when one column's solve ends, and leaves Belos's manager by throwing. That manager
/// loops for ever once a user's test passes before its own, and takes a debug test's passing for a
/// bug.
template <class Map>
class Referee : public BelosClass<Belos::StatusTest, Map> {
 public:
  struct End {};

  Referee(const StatusTests<Map>& tests, double largest_residual, LinearProblem<Map>& problem,
          SolveReport& report)
      : debug_(tests.debug), problem_(problem), report_(report) {
    using Combo = typename StatusTests<Map>::Combo;
    using Norm = BelosClass<Belos::StatusTestGenResNorm, Map>;
    const auto norm_test = [&](typename Norm::ResType type) {
      const auto test = Teuchos::rcp(new Norm(largest_residual));
      test->defineResForm(type, Belos::TwoNorm);
      test->defineScaleForm(Belos::None, Belos::TwoNorm);
      return test;
    };
    convergence_ =
        Teuchos::rcp(new Combo(Combo::SEQ, norm_test(Norm::Implicit), norm_test(Norm::Explicit)));
    if (!tests.convergence.is_null()) {
      // As in Belos, a combination brings its own way of joining.
      const auto* combo = dynamic_cast<const Combo*>(tests.convergence.get());
      convergence_ = Teuchos::rcp(new Combo(combo != nullptr ? combo->getComboType() : tests.how,
                                            convergence_, tests.convergence));
    }
  }

  Belos::StatusType checkStatus(BelosClass<Belos::Iteration, Map>* iteration) override {
    report_.iterations = iteration->getNumIters();
    const bool is_stopped = !debug_.is_null() && debug_->checkStatus(iteration) == Belos::Passed;
    if (convergence_->checkStatus(iteration) == Belos::Passed) {
      report_.status = Status::converged;
    } else if (is_stopped) {
      report_.notes.emplace_back("The debug status test ended the solve.");
    } else {
      return Belos::Failed;
    }
    problem_.updateSolution(iteration->getCurrentUpdate(), true);
    throw End();
  }

  Belos::StatusType getStatus() const override { return Belos::Failed; }
  void reset() override {
    convergence_->reset();
    if (!debug_.is_null()) debug_->reset();
  }
  void print(std::ostream& out, int indent) const override { convergence_->print(out, indent); }

 private:
  RCP<BelosClass<Belos::StatusTest, Map>> convergence_;
  RCP<BelosClass<Belos::StatusTest, Map>> debug_;
  LinearProblem<Map>& problem_;
  SolveReport& report_;
};

/// For a problem of one column.
template <class Map>
SolveReport solve_tested_column(const RCP<LinearProblem<Map>>& problem,
                                const StatusTests<Map>& tests, const KrylovOptions& options) {
  constexpr int usual_restart = 100;
  const auto residual_norm = [&] {
    problem->setProblem();
    return problem->getInitResVec()->getVector(0)->norm2();
  };
  const double start = residual_norm();
  if (!std::isfinite(start)) throw InputError("b - Ax has a NaN or an infinity at the guess");
  double scale =
      options.scale == ResidualScale::rhs ? problem->getRHS()->getVector(0)->norm2() : start;
  if (options.scale == ResidualScale::none || scale == 0) scale = 1;

  SolveReport report;
  report.krylov = "Belos's GMRES";
  if (start == 0) return report;
  report.status = Status::iteration_limit;
  report.restart = static_cast<int>(std::min<std::size_t>(options.restart.value_or(usual_restart),
                                                          problem->getRHS()->getGlobalLength()));
  const auto list = Teuchos::parameterList();
  list->set("Convergence Tolerance", 0.0).set("Maximum Iterations", options.max_iterations);
  list->set("Num Blocks", report.restart).set("Maximum Restarts", std::numeric_limits<int>::max());
  const auto gmres = BelosClass<Belos::SolverFactory, Map>().create("Pseudoblock GMRES", list);
  gmres->setProblem(problem);
  gmres->setDebugStatusTest(
      Teuchos::rcp(new Referee<Map>(tests, options.tolerance * scale, *problem, report)));
  try {
    gmres->solve();
    if (report.iterations < options.max_iterations) report.status = Status::stagnation;
  } catch (const typename Referee<Map>::End&) {  // NOLINT(bugprone-empty-catch): it has its report
  }
  report.residual = residual_norm() / scale;
  return report;
}

/// As solve_columns. Without a preconditioner on the problem, the session needs a fixed operator.
template <class Map>
std::vector<SolveReport> solve_tested_columns(const TpetraSession<Map>& tpetra,
                                              const LinearProblem<Map>& problem,
                                              const StatusTests<Map>& tests,
                                              const KrylovOptions& options, const SolveLog& log,
                                              bool transposed) {
  using Vectors = MultiVector<Map>;
  const Vectors& B = *problem.getRHS();
  Vectors X(*problem.getLHS(), Teuchos::Copy);
  require_fit(tpetra.comm(), B, tpetra.layout().rhs(transposed), X,
              tpetra.layout().solution(transposed));
  if (!X.getMap()->isCompatible(*B.getMap()))
    throw InputError(
        "under status tests, X and B must have as many rows as each other on each rank");
  const auto multiply = [&](const Vectors& x, Vectors& y) {
    problem.getOperator()->apply(x, y, mode_of(transposed));
  };
  const auto own = own_preconditioners<Map>(problem, transposed);
  const auto precondition = [&](const Vectors& r, Vectors& z) {
    if (own.empty()) return tpetra.precondition(r, z, transposed);
    own.front()->apply(r, z, mode_of(transposed));
    if (own.size() > 1) own.back()->apply(Vectors(z, Teuchos::Copy), z, mode_of(transposed));
  };
  std::vector<SolveReport> reports;
  for (std::size_t j = 0; j < X.getNumVectors(); ++j) {
    const Stopwatch watch;
    const auto column = Teuchos::rcp(
        new LinearProblem<Map>(Teuchos::rcp(new FunctionOperator<Map>(B.getMap(), multiply)),
                               X.getVectorNonConst(j), B.getVector(j)));
    column->setRightPrec(Teuchos::rcp(new FunctionOperator<Map>(B.getMap(), precondition)));
    reports.push_back(solve_tested_column<Map>(column, tests, options));
    reports.back().seconds = watch.seconds();
    log.outcome(reports.back());
  }
  problem.getLHS()->assign(X);
  return reports;
}

}  // namespace plinthos
