// Plinthos as Stratimikos's solver and preconditioner.
#include <Plinthos_Stratimikos.hpp>
#include <Thyra_DefaultIdentityLinearOp.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>
#include <Thyra_PreconditionerFactoryHelpers.hpp>

#include "models.hpp"
#include "whitney_objects.hpp"

namespace plinthos::test {
namespace {

using Criteria = Thyra::SolveCriteria<double>;
using ThyraSolver = Thyra::LinearOpWithSolveBase<double>;

/// `kind` is "Linear Solver" or "Preconditioner".
auto factory_for(const std::string& kind, const ParameterList& own) {
  const auto list = Teuchos::parameterList();
  list->set("Linear Solver Type", "Belos").set(kind + " Type", "Plinthos");
  list->sublist(kind + " Types").set("Plinthos", parameters()->setParameters(own));
  Stratimikos::DefaultLinearSolverBuilder builder;
  Stratimikos::enablePlinthos(builder);
  builder.setParameterList(list);
  return builder.createLinearSolveStrategy("");
}

auto wrapped(const RCP<const Operator>& A) {
  return Thyra::createConstLinearOp(A);
}

Thyra::SolveStatus<double> solve(const ThyraSolver& solver, const Problem& problem,
                                 const Criteria* criteria = nullptr) {
  problem.getLHS()->putScalar(0);
  const auto b = Thyra::createConstMultiVector(problem.getRHS(), solver.range());
  const auto x = Thyra::createMultiVector(problem.getLHS(), solver.domain());
  return solver.solve(Thyra::NOTRANS, *b, x.ptr(), Teuchos::ptr(criteria));
}

void scale(CrsMatrix& A, double factor) {
  A.resumeFill();
  A.scale(factor);
  A.fillComplete();
}

TEST(Stratimikos, SolvesTheCurrentMatrixInEitherRole) {
  for (const char* kind : {"Linear Solver", "Preconditioner"}) {
    const auto A = crs_matrix(laplacian(25, 25), Spread::cyclic);
    const auto problem = problem_for(A, 2);
    const auto factory = factory_for(kind, {});
    const auto solver = factory->createOp();
    for (int step = 0; step < 2; ++step) {
      Thyra::initializeOp(*factory, wrapped(A), solver.ptr());
      const auto status = solve(*solver, *problem);
      EXPECT_EQ(status.solveStatus, Thyra::SOLVE_STATUS_CONVERGED) << kind;
      EXPECT_LT(status.extraParameters->get<int>("Iteration Count"), 30) << kind;
      EXPECT_LT(residual(*problem, *A), 1e-8) << kind;
      Thyra::uninitializeOp(*factory, solver.ptr());
      scale(*A, -3);
    }
  }
}

TEST(Stratimikos, SolvesTheAdjoint) {
  const auto A = crs_matrix(gallery_model("convection:10"), Spread::cyclic);
  const auto problem = problem_for(A);
  const auto solver = Thyra::linearOpWithSolve(*factory_for("Linear Solver", {}), wrapped(A));
  const auto b = Thyra::createConstMultiVector(problem->getRHS(), solver->domain());
  const auto x = Thyra::createMultiVector(problem->getLHS(), solver->range());
  EXPECT_TRUE(solver->solveSupports(Thyra::TRANS));
  EXPECT_EQ(solver->solve(Thyra::TRANS, *b, x.ptr()).solveStatus, Thyra::SOLVE_STATUS_CONVERGED);
  MultiVector product(A->getDomainMap(), 1);
  A->apply(*problem->getLHS(), product, Teuchos::TRANS);
  EXPECT_LT(distance(product, *problem->getRHS()), 1e-8);
}

TEST(Stratimikos, TakesARefMaxwellListWithThyrasOperators) {
  const WhitneyObjects edges(curl_curl(jittered_cube(5)), Spread::cyclic);
  ParameterList list = refmaxwell_list();
  list.set("D0", wrapped(edges.gradient)).set("M1", wrapped(edges.A));
  list.set("Coordinates", edges.coordinates);
  for (const char* kind : {"Linear Solver", "Preconditioner"}) {
    const auto problem = problem_for(edges.A);
    const auto solver = Thyra::linearOpWithSolve(*factory_for(kind, list), wrapped(edges.A));
    EXPECT_LE(solve(*solver, *problem).extraParameters->get<int>("Iteration Count"), 22) << kind;
    EXPECT_LT(residual(*problem, *edges.A), 1e-8) << kind;
  }
}

TEST(Stratimikos, RefusesABadListOrOperator) {
  const auto A = wrapped(crs_matrix(laplacian(5, 5)));
  const RCP<const Thyra::LinearOpBase<double>> identity = Thyra::identity(A->range());
  for (const char* kind : {"Linear Solver", "Preconditioner"}) {
    EXPECT_TRUE(refuses([&] { factory_for(kind, ParameterList().set("max level", 2)); },
                        "\"Preconditioner/max levels\""));
    EXPECT_TRUE(refuses([&] { Thyra::linearOpWithSolve(*factory_for(kind, {}), identity); },
                        "holds a Tpetra::RowMatrix"));
  }
}

TEST(Stratimikos, CriteriaHoldForOneSolve) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto problem = problem_for(A);
  const auto solver = Thyra::linearOpWithSolve(*factory_for("Linear Solver", {}), wrapped(A));
  Criteria criteria({Thyra::SOLVE_MEASURE_NORM_RESIDUAL, Thyra::SOLVE_MEASURE_ONE}, 1e-2);
  const double achieved = solve(*solver, *problem, &criteria).achievedTol;
  EXPECT_NEAR(achieved, residual(*problem, *A) * problem->getRHS()->getVector(0)->norm2(), 1e-10);
  EXPECT_TRUE(achieved <= 1e-2 && achieved > 1e-5) << achieved;

  criteria.extraParameters = rcp(new ParameterList(ParameterList().set("Maximum Iterations", 1)));
  EXPECT_EQ(solve(*solver, *problem, &criteria).solveStatus, Thyra::SOLVE_STATUS_UNCONVERGED);
  EXPECT_EQ(solve(*solver, *problem).solveStatus, Thyra::SOLVE_STATUS_CONVERGED);
  EXPECT_LT(residual(*problem, *A), 1e-8);

  criteria.solveMeasureType.denominator = Thyra::SOLVE_MEASURE_NORM_SOLUTION;
  EXPECT_TRUE(refuses([&] { solve(*solver, *problem, &criteria); }, "change the solve criteria"));
}

TEST(Stratimikos, ReusesAcrossInitialisations) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto problem = problem_for(A);
  const auto factory = factory_for("Linear Solver", {});
  const auto solver = factory->createOp();
  const auto& manager = dynamic_cast<const Plinthos::ThyraSolver<>&>(*solver).getSolverManager();
  for (const std::string expected : {"none", "full", "RP"}) {
    scale(*A, 1.01);
    expected == "full" ? Thyra::initializeAndReuseOp(*factory, wrapped(A), solver.ptr())
                       : Thyra::initializeOp(*factory, wrapped(A), solver.ptr());
    solve(*solver, *problem);
    EXPECT_LT(residual(*problem, *A), 1e-8);
    EXPECT_EQ(manager.getLastReuse(), expected);
  }

  using Factory = Plinthos::ThyraPreconditionerFactory<>;
  Factory amg;
  amg.setParameterList(rcp(new ParameterList(parameters()->set("reuse: type", "RP"))));
  const auto M = Teuchos::rcp_dynamic_cast<Factory::Preconditioner>(amg.createPrec());
  for (const char* expected : {"none", "RP"}) {
    scale(*A, 2);
    Thyra::initializePrec<double>(amg, wrapped(A), M.ptr());
    EXPECT_EQ(M->amg->getLastReuse(), expected);
    amg.uninitializePrec(M.get(), nullptr, nullptr);
  }
}

}  // namespace
}  // namespace plinthos::test
