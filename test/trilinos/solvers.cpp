// The solver managers, where ranks do not matter.
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>

#include <sstream>

#include "models.hpp"

#ifdef PLINTHOS_HAS_IFPACK2
#include <Ifpack2_DiagonalFilter.hpp>
#include <Ifpack2_LocalFilter.hpp>
#endif

namespace plinthos::test {
namespace {

using Factory = Belos::SolverFactory<double, MultiVector, Operator>;

TEST(Manager, EachNameRunsItsMethod) {
  const auto A = crs_matrix(laplacian(30, 30));
  for (const auto& [name, method] : {std::pair{"Plinthos", "CG"},
                                     {"plinthos cg", "CG"},
                                     {"PLINTHOS GMRES", "GMRES"},
                                     {"Plinthos BiCGStab", "BiCGStab"}}) {
    EXPECT_TRUE(Factory().isSupported(name));
    const auto solver = Factory().create(name, parameters())->clone();
    solver->setParameters(parameters());
    solver->setProblem(problem_for(A));
    EXPECT_TRUE(solves(*solver, *A)) << name;
    EXPECT_NEAR(solver->achievedTol(), residual(solver->getProblem(), *A), 1e-12);
    EXPECT_LT(solver->getNumIters(), 30);
    std::ostringstream out;
    solver->describe(*Teuchos::getFancyOStream(Teuchos::rcpFromRef(out)), Teuchos::VERB_HIGH);
    EXPECT_NE(out.str().find(text('\n', method, " converged")), std::string::npos);
  }
  const auto gmres = rcp(new ParameterList(parameters()->set("Krylov Method", "GMRES")));
  EXPECT_TRUE(refuses([&] { Factory().create("Plinthos CG", gmres); }, "contradicts"));
}

TEST(Manager, TakesTheListsOfStockManagers) {
  const auto A = crs_matrix(laplacian(20, 20));
  for (const char* stock :
       {"Block CG", "Pseudoblock CG", "Block GMRES", "Pseudoblock GMRES", "BiCGStab"}) {
    Manager solver(problem_for(A), parameters());
    solver.setParameters(
        Teuchos::parameterList(*Factory().create(stock, {})->getValidParameters()));
    EXPECT_TRUE(solves(solver, *A)) << stock;
  }
}

#ifdef PLINTHOS_HAS_IFPACK2
TEST(Manager, SolvesAnyRowMatrix) {
  const auto B = crs_matrix(laplacian(20, 20));
  const auto filter = rcp(
      new Ifpack2::LocalFilter<Amg::row_matrix_type>(rcp(new BlockOperator(*B, *parameters()))));
  EXPECT_TRUE(is_solved(filter, *filter));
}

/// A multiple of a matrix, on its very maps, of which only copies of the rows can be had.
struct Multiple : Ifpack2::DiagonalFilter<Amg::row_matrix_type> {
  Multiple(const RCP<const CrsMatrix>& A, double by)
      : DiagonalFilter(A, 0, 1), inner(A), factor(by) {}
  using DiagonalFilter::getLocalRowCopy;
  void getLocalRowCopy(int row, CrsMatrix::nonconst_local_inds_host_view_type& columns,
                       CrsMatrix::nonconst_values_host_view_type& values,
                       std::size_t& count) const override {
    inner->getLocalRowCopy(row, columns, values, count);
    for (std::size_t k = 0; k < count; ++k) values[k] *= factor;
  }
  RCP<const CrsMatrix> inner;
  double factor;
};

TEST(Manager, APromiseTellsApartTwoRowMatricesOnTheSameMaps) {
  const auto A = crs_matrix(laplacian(15, 15));
  Manager solver({}, rcp(new ParameterList(parameters()->set("Assume Unchanged Matrix", true))));
  for (const double factor : {2.0, 3.0}) {
    const auto problem = problem_for(rcp(new Multiple(A, factor)));
    solver.setProblem(problem);
    EXPECT_EQ(solver.solve(), Belos::Converged);
    problem->getLHS()->scale(factor);
    EXPECT_LT(residual(*problem, *A), 1.001e-8);
  }
}
#endif

TEST(Manager, HonoursTheGuessAndScatteredColumns) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto X = wavy(A->getDomainMap(), 4);
  const auto B = wavy(A->getRangeMap(), 4);
  B->getVectorNonConst(1)->putScalar(0);
  X->getVectorNonConst(1)->putScalar(0);
  const auto chosen = Teuchos::tuple<std::size_t>(3, 1, 0);
  Manager solver(rcp(new Problem(A, X->subViewNonConst(chosen), B->subView(chosen))), parameters());
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_GT(solver.getNumIters(), 0);
  EXPECT_EQ(distance(*X->getVector(2), *wavy(A->getDomainMap(), 4)->getVector(2)), 0);
  solver.setParameters(
      rcp(new ParameterList(parameters()->set("Residual Scaling", "Norm of RHS"))));
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_EQ(solver.getNumIters(), 0);
}

TEST(Manager, TakesPartsOfLongerVectorsAndXAsB) {
  const auto A = crs_matrix(laplacian(20, 20));
  for (const int columns : {1, 5}) {
    const auto longer = node_map(900, Spread::contiguous);
    // Tpetra 13.2 takes an offset view to reach past its last column, and on a GPU cannot copy it
    // to memory that happens to lie there. A spare column keeps that memory ours.
    const auto both = wavy(longer, columns + 1)->subViewNonConst(Teuchos::Range1D(0, columns - 1));
    const auto X = both->offsetViewNonConst(A->getDomainMap(), 3);
    Manager solver(rcp(new Problem(A, X, both->offsetView(A->getRangeMap(), 450))), parameters());
    EXPECT_TRUE(solves(solver, *A));
    EXPECT_EQ(distance(*both->offsetView(A->getRangeMap(), 403),
                       *wavy(longer, columns)->offsetView(A->getRangeMap(), 403)),
              0);

    const auto B = rcp(new MultiVector(*X, Teuchos::Copy));
    solver.setProblem(rcp(new Problem(A, X, X)));
    EXPECT_EQ(solver.solve(), Belos::Converged);
    EXPECT_LT(residual(Problem(A, X, B), *A), 1.001e-8);
  }
}

TEST(Manager, TakesAMatrixWhoseStorageIsNotOptimised) {
  const auto A = rcp(new CrsMatrix(node_map(200, Spread::contiguous), 9));
  for (const auto& [at, block] : laplacian(200, 1).blocks) {
    const GO column = at.second;
    A->insertGlobalValues(at.first, 1, block.data(), &column);
  }
  A->fillComplete(rcp(new ParameterList(ParameterList().set("Optimize Storage", false))));
  EXPECT_TRUE(is_solved(A, *crs_matrix(laplacian(200, 1))));
}

TEST(Manager, APromiseSkipsTheCheckOfTheSameMatrixOnly) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto promising = rcp(new ParameterList(parameters()->set("Assume Unchanged Matrix", true)));
  Manager solver(problem_for(A), promising);
  EXPECT_TRUE(solves(solver, *A));
  set_last_diagonal(*A, 4 + 1e-15);
  solver.solve();
  EXPECT_EQ(solver.getNumSetups(), 1);
  const auto other = crs_matrix(laplacian(5, 125));
  solver.setProblem(problem_for(other));
  EXPECT_TRUE(solves(solver, *other));
}

TEST(Manager, UsesTheProblemsPreconditioner) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto M = rcp(new MatrixFree(computed_amg(A)));
  for (const RCP<const Operator>& op :
       std::vector<RCP<const Operator>>{A, rcp(new MatrixFree(A))}) {
    for (const bool is_left : {true, false}) {
      const auto problem = problem_for(op);
      is_left ? problem->setLeftPrec(M) : problem->setRightPrec(M);
      Manager solver(problem, parameters());
      M->products = 0;
      EXPECT_TRUE(solves(solver, *A));
      EXPECT_GE(M->products, solver.getNumIters());
      EXPECT_LT(solver.getNumIters(), 30);
      EXPECT_EQ(solver.getNumSetups(), 0);
    }
  }
}

TEST(Manager, ComposesLeftAndRightPreconditioners) {
  // With R = A⁻¹·D⁻¹ and L = D, only R·L in that order is the inverse, and takes one iteration.
  BlockModel scaled = laplacian(30, 1);
  BlockModel diagonal{30, 1, {}};
  for (auto& [at, block] : scaled.blocks) block[0] *= 1 + at.first;
  for (int row = 0; row < 30; ++row) diagonal.blocks[{row, row}] = {1.0 + row};
  const auto inverse = rcp(new Amg(crs_matrix(scaled), parameters()->set("precision", "fp64")));
  inverse->compute();
  const auto A = crs_matrix(laplacian(30, 1));
  const auto problem = problem_for(A);
  problem->setLeftPrec(crs_matrix(diagonal));
  problem->setRightPrec(inverse);
  Manager solver(problem, parameters());
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_LE(solver.getNumIters(), 2);
}

TEST(Manager, AnExceptionOfTheProblemsPreconditionerLeavesX) {
  const auto A = crs_matrix(laplacian(15, 15));
  const auto M = rcp(new Amg(A, *parameters()));
  const auto problem = problem_for(A);
  problem->setLHS(wavy(A->getDomainMap()));
  problem->setRightPrec(M);
  Manager solver(problem, parameters());
  EXPECT_TRUE(refuses([&] { solver.solve(); }, "call compute"));
  EXPECT_EQ(distance(*problem->getLHS(), *wavy(A->getDomainMap())), 0);
  M->compute();
  EXPECT_TRUE(solves(solver, *A));
}

}  // namespace
}  // namespace plinthos::test
