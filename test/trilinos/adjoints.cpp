// Transposed solves and applies, several columns at once, and an application's status tests.
#include <BelosStatusTestGenResNorm.hpp>
#include <BelosStatusTestMaxIters.hpp>

#include "models.hpp"

namespace plinthos::test {
namespace {

/// Whether Aᵀ·X = B, by Tpetra's own product.
testing::AssertionResult solves_transposed(Manager& solver, const CrsMatrix& A) {
  const Problem& problem = solver.getProblem();
  problem.getLHS()->putScalar(0);
  if (solver.solveTransposed() != Belos::Converged) return testing::AssertionFailure();
  MultiVector product(A.getDomainMap(), problem.getRHS()->getNumVectors());
  A.apply(*problem.getLHS(), product, Teuchos::TRANS);
  const double residual = distance(product, *problem.getRHS());
  return testing::AssertionResult(residual < 1e-8) << "the residual is " << residual;
}

RCP<Problem> transposed_problem(const RCP<const Operator>& A, int columns = 1) {
  return rcp(new Problem(A, rcp(new MultiVector(A->getRangeMap(), columns)),
                         wavy(A->getDomainMap(), columns)));
}

TEST(Transposed, IsSolvedOnAnyMapsAndForNewValues) {
  const BlockModel model = random_model(200, 2, 1);
  const auto map = [&](Spread spread) { return node_map(200, spread); };
  const auto A =
      crs_matrix(model, map(Spread::cyclic), map(Spread::contiguous), map(Spread::end_ranks));
  Manager solver(transposed_problem(A, 2), parameters());
  EXPECT_TRUE(solves_transposed(solver, *A));
  set_last_diagonal(*A, 50);
  EXPECT_TRUE(solves_transposed(solver, *A));
}

TEST(Transposed, KeepsItsPreconditionerBesideTheOther) {
  const auto A = crs_matrix(gallery_model("convection:12"));
  Manager solver(problem_for(A), parameters());
  for (int round = 0; round < 2; ++round) {
    solver.getProblem().getLHS()->putScalar(0);
    EXPECT_TRUE(solves(solver, *A));
    EXPECT_TRUE(solves_transposed(solver, *A));
    EXPECT_LT(solver.getNumIters(), 30);
  }
  EXPECT_EQ(solver.getNumSetups(), 2);
}

TEST(Transposed, TakesTheApplicationsOperators) {
  const auto A = crs_matrix(gallery_model("convection:12"));
  for (const RCP<const Operator>& op :
       std::vector<RCP<const Operator>>{A, rcp(new MatrixFree(A))}) {
    const auto problem = transposed_problem(op);
    problem->setRightPrec(computed_amg(A));
    Manager solver(problem, parameters());
    EXPECT_TRUE(solves_transposed(solver, *A));
    EXPECT_LT(solver.getNumIters(), 30);
  }
}

TEST(Transposed, CycleIsTheAdjointForASymmetricMatrix) {
  const auto A = crs_matrix(laplacian(25, 25), Spread::cyclic);
  Amg M(A, parameters()->set("precision", "fp64"));
  const auto X = wavy(A->getDomainMap(), 6);
  MultiVector forward(A->getDomainMap(), 6);
  MultiVector backward(A->getDomainMap(), 6);
  EXPECT_TRUE(M.hasTransposeApply());
  for (const double diagonal : {4, 9}) {
    set_last_diagonal(*A, diagonal);
    M.compute();
    M.apply(*X, forward);
    for (int j = 0; j < 6; ++j)
      M.apply(*X->getVector(j), *backward.getVectorNonConst(j), Teuchos::TRANS);
    EXPECT_LT(distance(forward, backward), 1e-12);
  }
}

using MaxIters = Belos::StatusTestMaxIters<double, MultiVector, Operator>;
using ResidualNorm = Belos::StatusTestGenResNorm<double, MultiVector, Operator>;

class StatusTests : public testing::Test {
 protected:
  Belos::ReturnType solve() {
    problem->getLHS()->putScalar(0);
    return solver.solve();
  }

  const RCP<CrsMatrix> A = crs_matrix(gallery_model("convection:12"));
  const RCP<Problem> problem = problem_for(A, 2);
  Manager solver{problem, parameters()};
};

TEST_F(StatusTests, OfTheUserMustPassToo) {
  const auto strict = rcp(new ResidualNorm(1e-12));
  strict->defineResForm(ResidualNorm::Explicit, Belos::TwoNorm);
  ASSERT_EQ(solve(), Belos::Converged);
  EXPECT_GT(residual(*problem, *A), 1e-12);
  solver.setUserConvStatusTest(strict);
  EXPECT_EQ(solve(), Belos::Converged);
  EXPECT_LT(residual(*problem, *A), 1e-12);
  EXPECT_NEAR(solver.achievedTol(), residual(*problem, *A), 1e-14);

  solver.setUserConvStatusTest(rcp(new MaxIters(100)));
  solver.setParameters(rcp(new ParameterList(ParameterList().set("Maximum Iterations", 30))));
  EXPECT_EQ(solve(), Belos::Unconverged);
  EXPECT_LT(residual(*problem, *A), 1e-8);
}

TEST_F(StatusTests, FromTheListMayEndASolveEarly) {
  const auto list = Teuchos::parameterList();
  list->set("User Status Tests Combo Type", "OR");
  list->sublist("User Status Tests").set("Test Type", "MaxIters").set("Maximum Iterations", 4);
  solver.setParameters(list);
  EXPECT_EQ(solve(), Belos::Converged);
  EXPECT_EQ(solver.getNumIters(), 4);
  EXPECT_NEAR(solver.achievedTol(), residual(*problem, *A), 1e-12);
  EXPECT_TRUE(solver.achievedTol() > 1e-8 && solver.achievedTol() < 0.5) << solver.achievedTol();
}

TEST_F(StatusTests, ForDebuggingSeeEachIterationAndMayStopIt) {
  const auto watcher = rcp(new MaxIters(1000));
  solver.setDebugStatusTest(watcher);
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_TRUE(solves_transposed(solver, *A));
  EXPECT_GT(watcher->getNumIters(), 5);
  watcher->setMaxIters(3);
  EXPECT_EQ(solve(), Belos::Unconverged);
  EXPECT_EQ(solver.getNumIters(), 3);
  solver.setDebugStatusTest(Teuchos::null);
  EXPECT_TRUE(solves(solver, *A));
}

}  // namespace
}  // namespace plinthos::test
