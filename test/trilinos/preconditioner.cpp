// AmgPreconditioner, alone and under Belos's own solvers.
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>

#include "models.hpp"
#include "support/elements.hpp"

namespace plinthos::test {
namespace {

using Factory = Belos::SolverFactory<double, MultiVector, Operator>;

/// |u·Mv − v·Mu| over ‖u‖·‖Mv‖, for vectors that have every frequency.
double asymmetry(const RCP<const CrsMatrix>& A, const ParameterList& list) {
  Amg M(A, parameters()->set("precision", "fp64").setParameters(list));
  M.compute();
  std::mt19937 random(1);
  const std::size_t size = A->getGlobalNumRows();
  const std::vector<double> values = random_vector(random, 2 * size);
  const MultiVector X(A->getRangeMap(), Teuchos::arrayViewFromVector(values), size, 2);
  MultiVector Z(A->getDomainMap(), 2);
  M.apply(X, Z);
  return std::abs(X.getVector(0)->dot(*Z.getVector(1)) - X.getVector(1)->dot(*Z.getVector(0))) /
         (X.getVector(0)->norm2() * Z.getVector(1)->norm2());
}

testing::AssertionResult serves_stock_gmres(const RCP<const CrsMatrix>& A, const RCP<Amg>& M) {
  const auto b = rcp(new MultiVector(A->getRangeMap(), 1));
  A->apply(*wavy(A->getDomainMap()), *b);
  const auto problem = problem_for(A);
  problem->setRightPrec(M);
  problem->setProblem(Teuchos::null, b);
  const auto solver = Factory().create("GMRES", {});
  solver->setProblem(problem);
  return solves(*solver, *A);
}

TEST(AmgPreconditioner, StockCgIsTrueUnderAPenalty) {
  const Assembly free = elasticity({Element::q1, {8, 4, 4}});
  for (const double penalty : {1e20, 1e30}) {
    Model model = free;
    std::vector<double> b(model.size, 1);
    impose(model, b, free.on_side(0), 0, Imposed::by_penalty, penalty);
    const auto A = matrix_of(model);
    const auto problem = problem_for(A);
    problem->setLeftPrec(computed_amg(A));
    problem->setProblem();
    const auto solver = Factory().create("CG", {});
    solver->setProblem(problem);
    EXPECT_TRUE(solves(*solver, *A)) << penalty;
    EXPECT_LT(solver->getNumIters(), 40) << penalty;
  }
}

TEST(AmgPreconditioner, StockSolversReachATrueTolerance) {
  for (const char* spec : {"poisson7:14", "reservoir:12", "elasticity:7"}) {
    const auto A = block_matrix(gallery_model(spec), Spread::contiguous);
    const auto M = computed_amg(A);
    for (const std::string name : {"CG", "GMRES"}) {
      const auto problem = problem_for(A);
      name == "CG" ? problem->setLeftPrec(M) : problem->setRightPrec(M);
      problem->setProblem();
      const auto solver = Factory().create(name, {});
      solver->setProblem(problem);
      EXPECT_TRUE(solves(*solver, *A)) << spec << ' ' << name;
      EXPECT_LT(solver->getNumIters(), 60) << spec << ' ' << name;
    }
  }
}

TEST(AmgPreconditioner, IsSymmetricForADefiniteMatrixUnderEachSmoother) {
  const auto A = crs_matrix(gallery_model("reservoir:12"));
  for (const auto& [smoother, relaxation] : {std::pair{"auto", "auto"},
                                             {"DILU", "auto"},
                                             {"auto", "Jacobi"},
                                             {"auto", "Gauss-Seidel"}}) {
    for (const char* cycle : {"V", "W"}) {
      ParameterList list;
      list.set("smoother: type", smoother).set("cycle type", cycle).set("coarse: max size", 5);
      list.sublist("smoother: params").set("relaxation: type", relaxation);
      EXPECT_LT(asymmetry(A, list), 1e-12) << smoother << ' ' << relaxation << ' ' << cycle;
    }
  }
}

TEST(AmgPreconditioner, IsSymmetricForASymmetricSaddlePoint) {
  for (const double stabilisation : {0.0, 0.1})
    EXPECT_LT(asymmetry(matrix_of(stokes(40, 1, stabilisation)), {}), 1e-12) << stabilisation;
}

TEST(AmgPreconditioner, IsLinearForASaddlePointAndServesStockGmres) {
  const auto A = matrix_of(stokes(16));
  const auto M = computed_amg(A);
  const auto X = wavy(A->getRangeMap(), 3);
  X->getVectorNonConst(2)->update(1, *X->getVector(0), -3, *X->getVector(1), 0);
  MultiVector Z(A->getDomainMap(), 3);
  M->apply(*X, Z);
  Z.getVectorNonConst(0)->update(-3, *Z.getVector(1), 1);
  EXPECT_LT(distance(*Z.getVector(0), *Z.getVector(2)), 1e-12);
  EXPECT_TRUE(serves_stock_gmres(A, M));
}

TEST(AmgPreconditioner, StaysAsComputedThroughNansAndChangesOfTheMatrix) {
  for (const char* type : {"auto", "Schwarz", "SIMPLE"}) {
    for (const auto& A : {matrix_of(stokes(16)), crs_matrix(laplacian(20, 20))}) {
      if (type == std::string("SIMPLE") && A->getGlobalNumRows() == 400) continue;
      Amg M(A, parameters()->set("type", type).set("precision", "fp64"));
      M.compute();
      const auto X = wavy(A->getRangeMap());
      MultiVector before(A->getDomainMap(), 1);
      MultiVector Y(A->getDomainMap(), 1);
      M.apply(*X, before);
      Y.putScalar(std::nan(""));
      M.apply(Y, Y);
      EXPECT_TRUE(std::isnan(Y.getVector(0)->norm2())) << type;
      A->resumeFill();
      A->scale(3);
      A->fillComplete();
      M.apply(*X, Y, Teuchos::NO_TRANS, 2, 0);
      before.scale(2);
      EXPECT_EQ(distance(Y, before), 0) << type << ' ' << A->getGlobalNumRows();
    }
  }
}

TEST(Operators, TakeScatteredAndOverlappingColumns) {
  const auto A = crs_matrix(laplacian(20, 20));
  for (const RCP<const Operator>& op : std::vector<RCP<const Operator>>{
           computed_amg(A), rcp(new BlockOperator(*A, *parameters()))}) {
    const auto all = wavy(A->getDomainMap(), 4);
    const auto X = all->subView(Teuchos::tuple<std::size_t>(3, 0));
    const auto Y = all->subViewNonConst(Teuchos::tuple<std::size_t>(0, 2));
    MultiVector expected(A->getDomainMap(), 2);
    op->apply(MultiVector(*X, Teuchos::Copy), expected);
    op->apply(*X, *Y);
    EXPECT_EQ(distance(*Y, expected), 0);
    EXPECT_EQ(distance(*all->getVector(1), *wavy(A->getDomainMap(), 2)->getVector(1)), 0);
  }
}

TEST(AmgPreconditioner, TakesOneVectorAsTheNullspace) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto modes = wavy(A->getDomainMap());
  const auto cycled = [&](const ParameterList& list) {
    Amg M(A, parameters()->setParameters(list));
    M.compute();
    MultiVector z(A->getDomainMap(), 1);
    M.apply(*modes, z);
    return z;
  };
  const MultiVector expected = cycled(ParameterList().set("Nullspace", modes));
  EXPECT_GT(distance(cycled({}), expected), 1e-3);
  for (const char* sublist : {"user data", "level 0"}) {
    const ParameterList data = ParameterList().set("Nullspace", modes->getVectorNonConst(0));
    EXPECT_EQ(distance(cycled(ParameterList().set(sublist, data)), expected), 0) << sublist;
  }
}

TEST(AmgPreconditioner, FallsBackFromASmootherThatFails) {
  const auto A = crs_matrix(gallery_model("shallow_water:20"));
  const auto M = rcp(new Amg(A, parameters()->set("smoother: type", "RELAXATION")));
  M->compute();
  EXPECT_TRUE(serves_stock_gmres(A, M));
}

TEST(AmgPreconditioner, FollowsIfpack2sLifeCycle) {
  const auto A = crs_matrix(laplacian(25, 25));
  Amg M(Teuchos::null, *parameters());
  const auto X = wavy(A->getRangeMap());
  MultiVector before(A->getDomainMap(), 1);
  MultiVector after(A->getDomainMap(), 1);
  EXPECT_TRUE(refuses([&] { M.initialize(); }, "call setMatrix"));
  EXPECT_TRUE(refuses([&] { M.setParameters(ParameterList().set("max level", 2)); }, "max levels"));
  ParameterList bad_modes;
  bad_modes.sublist("user data").set("Nullspace", "modes.mtx");
  EXPECT_TRUE(refuses([&] { M.setParameters(bad_modes); }, "user data/Nullspace"));
  M.setMatrix(A);
  M.initialize();
  EXPECT_TRUE(refuses([&] { M.apply(*X, before); }, "call compute"));
  M.compute();
  M.apply(*X, before);

  A->resumeFill();
  A->scale(4);
  A->fillComplete();
  M.compute();
  M.apply(*X, after, Teuchos::NO_TRANS, 4);
  EXPECT_LT(distance(after, before), 1e-6);
}

}  // namespace
}  // namespace plinthos::test
