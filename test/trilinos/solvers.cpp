// The solver managers, and AmgPreconditioner under Belos's own.
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <Plinthos_AmgPreconditioner.hpp>

#include <sstream>

#include "gallery/gallery.hpp"
#include "models.hpp"

#ifdef PLINTHOS_HAS_IFPACK2
#include <Ifpack2_LocalFilter.hpp>
#endif

namespace plinthos::test {
namespace {

using Factory = Belos::SolverFactory<double, MultiVector, Operator>;
using Amg = Plinthos::AmgPreconditioner<>;

/// Hides an operator's entries, and counts its products.
struct MatrixFree : Operator {
  explicit MatrixFree(const RCP<const Operator>& hidden) : inner(hidden) {}
  RCP<const Map> getDomainMap() const override { return inner->getDomainMap(); }
  RCP<const Map> getRangeMap() const override { return inner->getRangeMap(); }
  void apply(const MultiVector& X, MultiVector& Y, Teuchos::ETransp mode, double alpha,
             double beta) const override {
    ++products;
    inner->apply(X, Y, mode, alpha, beta);
  }
  RCP<const Operator> inner;
  mutable int products = 0;
};

RCP<Amg> computed_amg(const RCP<const Amg::row_matrix_type>& A) {
  const auto M = rcp(new Amg(A, *parameters()));
  M->compute();
  return M;
}

/// Changes a diagonal entry on the last rank alone.
void set_last_diagonal(CrsMatrix& A, double value) {
  const GO row = A.getRowMap()->getMaxAllGlobalIndex();
  const auto domain = A.getDomainMap();
  const auto range = A.getRangeMap();
  A.resumeFill();
  if (A.getRowMap()->isNodeGlobalElement(row)) A.replaceGlobalValues(row, 1, &value, &row);
  A.fillComplete(domain, range);
}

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
    EXPECT_EQ(out.str().find(text('\n', method, " converged")) != std::string::npos,
              world()->getRank() == 0);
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

TEST(Manager, SolvesEachKindOfMatrixOnEachMap) {
  const Model model = laplacian(14, 12, 3);
  for (const Spread spread : all_spreads) {
    SCOPED_TRACE(static_cast<int>(spread));
    const auto A = crs_matrix(model, spread);
    EXPECT_TRUE(is_solved(A, *A));
    EXPECT_TRUE(is_solved(block_matrix(model, spread), *A));
    Manager solver(problem_for(A, 3), parameters());
    const auto regrouped = Teuchos::parameterList();
    regrouped->sublist("Preconditioner").set("number of equations", 3);
    solver.setParameters(regrouped);
    EXPECT_TRUE(solves(solver, *A));
    EXPECT_TRUE(is_solved(rcp(new BlockOperator(*A, regrouped->setParameters(*parameters()))), *A));
  }
}

TEST(Manager, SolvesWithDomainAndRangeApartFromTheRows) {
  const Model model = random_model(90, 2, 1);
  const auto A = crs_matrix(model, node_map(90, Spread::cyclic), node_map(90, Spread::end_ranks),
                            node_map(90, Spread::contiguous));
  EXPECT_TRUE(is_solved(A, *A));
  const auto problem = problem_for(rcp(new MatrixFree(A)));
  problem->setRightPrec(computed_amg(A));
  Manager solver(problem, parameters());
  EXPECT_TRUE(solves(solver, *A));
}

TEST(Manager, RefusesAMatrixReplicatedOnSeveralRanks) {
  const auto A =
      crs_matrix(laplacian(20, 20), rcp(new Map(400, 0, world(), Tpetra::LocallyReplicated)));
  EXPECT_TRUE(world()->getSize() == 1
                  ? is_solved(A, *A)
                  : refuses([&] { Manager(problem_for(A), parameters()).solve(); }, "replicated"));
}

#ifdef PLINTHOS_HAS_IFPACK2
TEST(Manager, SolvesAnyRowMatrix) {
  const auto alone = world()->split(world()->getRank(), 0);
  const auto B = crs_matrix(laplacian(20, 20), node_map(400, Spread::contiguous, alone));
  const auto filter = rcp(
      new Ifpack2::LocalFilter<Amg::row_matrix_type>(rcp(new BlockOperator(*B, *parameters()))));
  EXPECT_TRUE(is_solved(filter, *filter));
}
#endif

TEST(Manager, SolvesTinySystemsWithEmptyRanks) {
  for (const int nodes : {0, 1, 2, 3, 10}) {
    for (const Spread spread : {Spread::contiguous, Spread::middle_rank, Spread::end_ranks}) {
      const auto A = crs_matrix(laplacian(nodes, 1), spread);
      EXPECT_TRUE(is_solved(A, *A)) << nodes << " nodes, spread " << static_cast<int>(spread);
    }
  }
}

TEST(Manager, SolvesRanksThatHaveNoNeighbours) {
  Model islands = laplacian(10 * world()->getSize(), 1);
  for (int first = 10; first < islands.nodes; first += 10) {
    islands.blocks.erase({first, first - 1});
    islands.blocks.erase({first - 1, first});
  }
  const auto A = crs_matrix(islands);
  EXPECT_TRUE(is_solved(A, *A));
}

// The groups make different numbers of calls, so any use of the world's communicator would hang.
TEST(Manager, SolvesOnSplitCommunicatorsAtOnce) {
  const int group = world()->getRank() == 0 ? 0 : 1;
  const Ranks ranks = world()->split(group, 0);
  for (int round = 0; round <= group; ++round) {
    const Model model = laplacian(20 + 10 * group, 20);
    const auto A = crs_matrix(model, node_map(model.nodes, Spread::cyclic, ranks));
    EXPECT_TRUE(is_solved(A, *A));
  }
}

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
  EXPECT_TRUE(solves(solver, *A));
  EXPECT_EQ(solver.getNumIters(), 0);
}

TEST(Manager, FollowsTheMatrixAndRebuildsOnlyThen) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto problem = problem_for(A);
  Manager solver(problem, parameters());
  const auto setups_after_solving = [&](const Operator& truth) {
    EXPECT_TRUE(solves(solver, truth));
    return solver.getNumSetups();
  };
  EXPECT_EQ(setups_after_solving(*A), 1);
  solver.setParameters(rcp(new ParameterList(parameters()->set("Maximum Iterations", 99))));
  EXPECT_EQ(setups_after_solving(*A), 1);
  const auto reusing = parameters();
  reusing->sublist("Preconditioner").set("reuse: type", "tP");
  solver.setParameters(reusing);
  EXPECT_EQ(setups_after_solving(*A), 1);
  set_last_diagonal(*A, 40);
  EXPECT_EQ(setups_after_solving(*A), 2);

  const auto shallow = parameters();
  shallow->sublist("Preconditioner").set("max levels", 2);
  solver.setParameters(shallow);
  EXPECT_EQ(setups_after_solving(*A), 3);
  EXPECT_EQ(solver.getCurrentParameters()->get<int>("Maximum Iterations"), 99);

  const auto other = crs_matrix(random_model(70, 2, 1), Spread::cyclic);
  solver.setProblem(problem_for(other));
  EXPECT_EQ(setups_after_solving(*other), 4);
}

TEST(Manager, FollowsBlockMatricesAndOperators) {
  const auto A = block_matrix(laplacian(15, 15, 2), Spread::cyclic);
  const auto B = rcp(new BlockOperator(*A, *parameters()));
  Manager of_matrix(problem_for(A), parameters());
  Manager of_operator(problem_for(B), parameters());
  for (int step = 0; step < 2; ++step) {
    EXPECT_TRUE(solves(of_matrix, *A));
    EXPECT_TRUE(solves(of_operator, *A));
    const int first = 0;
    A->sumIntoLocalValues(first, &first, std::array<double, 4>{5, 0, 0, 5}.data(), 1);
    B->replaceValues(*A);
  }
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
  Model scaled = laplacian(30, 1);
  Model diagonal{30, 1, {}};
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

TEST(Manager, CoordinatesAndModesHelpElasticity) {
  const char* spec = "elasticity:6:length=4";
  const auto A = block_matrix(from_gallery(spec), Spread::cyclic);
  const HostColumns given = gallery::create(spec).coordinates;
  const auto xyz = rcp(new MultiVector(A->getRowMap(), 3));
  const auto modes = rcp(new MultiVector(A->getDomainMap(), 6));
  for (int i = 0; i < static_cast<int>(xyz->getLocalLength()); ++i) {
    const auto at = [&](int d) {
      return given.values[d * given.rows + A->getRowMap()->getGlobalElement(i)];
    };
    for (int d = 0; d < 3; ++d) {
      xyz->replaceLocalValue(i, d, at(d));
      modes->replaceLocalValue(3 * i + d, d, 1);
      modes->replaceLocalValue(3 * i + d, 3 + d, -at((d + 1) % 3));
      modes->replaceLocalValue(3 * i + (d + 1) % 3, 3 + d, at(d));
    }
  }
  const auto iterations = [&](const char* key, const RCP<const MultiVector>& data) {
    const auto list = parameters();
    list->sublist("Preconditioner").sublist("user data").set(key, data);
    Manager solver(problem_for(A), list);
    EXPECT_TRUE(solves(solver, *A));
    return solver.getNumIters();
  };
  const int without = iterations("Coordinates", Teuchos::null);
  EXPECT_LT(iterations("Coordinates", xyz), without);
  EXPECT_LT(iterations("Nullspace", modes), without);
}

TEST(Manager, PrintsWhatVerbosityAsksOnOneRank) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto printed = [&](int verbosity, const std::string& expected) {
    const auto out = rcp(new std::ostringstream);
    const auto list = parameters();
    list->set("Verbosity", verbosity).set("Maximum Iterations", 2).set("Output Frequency", 2);
    Manager solver(problem_for(A),
                   rcp(new ParameterList(list->set<RCP<std::ostream>>("Output Stream", out))));
    EXPECT_EQ(solver.solve(), Belos::Unconverged);
    EXPECT_EQ(out->str().empty(), verbosity == 0 || world()->getRank() != 0);
    return out->str().empty() || out->str().find(expected) != std::string::npos;
  };
  EXPECT_TRUE(printed(Belos::Errors, ""));
  EXPECT_TRUE(printed(Belos::Warnings, "did not converge"));
  EXPECT_TRUE(printed(Belos::IterationDetails, "iteration    2"));
  EXPECT_FALSE(printed(Belos::IterationDetails, "iteration    1") && world()->getRank() == 0);
  EXPECT_TRUE(printed(Belos::FinalSummary, "operator complexity"));
  EXPECT_TRUE(printed(Belos::TimingDetails, "check for changes"));
}

TEST(Manager, RefusesOnEveryRankAndRecovers) {
  const auto A = crs_matrix(laplacian(25, 25), Spread::one_based);
  Manager solver;
  const auto refuses_problem = [&](const RCP<Problem>& problem, const std::string& expected) {
    solver.setProblem(problem);
    return refuses([&] { solver.solve(); }, expected);
  };
  solver.setParameters(parameters());
  EXPECT_TRUE(refuses_problem({}, "call setProblem"));
  EXPECT_TRUE(refuses_problem(rcp(new Problem), "needs an operator"));
  EXPECT_TRUE(refuses_problem(problem_for(rcp(new MatrixFree(A))), "matrix-free"));

  const auto problem = problem_for(A, 2);
  problem->setRHS(wavy(node_map(626, Spread::contiguous), 2));
  EXPECT_TRUE(refuses_problem(problem, "make it on the operator's map"));
  problem->setRHS(wavy(A->getRangeMap(), 3));
  EXPECT_TRUE(refuses_problem(problem, "3 columns"));

  const auto b = wavy(A->getRangeMap(), 2);
  if (A->getRowMap()->isNodeGlobalElement(625)) b->replaceGlobalValue(625, 1, std::nan(""));
  problem->setRHS(b);
  EXPECT_TRUE(refuses_problem(problem, "row 624"));
  EXPECT_TRUE(refuses_problem(problem, "counted from 0"));
  EXPECT_EQ(problem->getLHS()->getVector(0)->norm2(), 0);

  problem->setRHS(wavy(A->getRangeMap(), 2));
  set_last_diagonal(*A, HUGE_VAL);
  EXPECT_TRUE(refuses_problem(problem, "row 624"));
  A->resumeFill();
  EXPECT_TRUE(refuses_problem(problem, "fillComplete"));
  set_last_diagonal(*A, 4);
  EXPECT_TRUE(solves(solver, *A));
}

TEST(AmgPreconditioner, StockSolversReachATrueTolerance) {
  for (const char* spec : {"poisson7:14", "reservoir:12", "elasticity:7"}) {
    const auto A = block_matrix(from_gallery(spec), Spread::contiguous);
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

TEST(AmgPreconditioner, IsLinearAndSymmetricAndWorksInPlace) {
  const auto A = crs_matrix(laplacian(20, 20, 2), Spread::shuffled_from_2_33);
  const auto M = computed_amg(A);
  const auto X = wavy(A->getRangeMap(), 2);
  MultiVector Z(A->getDomainMap(), 2);
  M->apply(*X, Z);
  EXPECT_NEAR(X->getVector(0)->dot(*Z.getVector(1)), X->getVector(1)->dot(*Z.getVector(0)),
              1e-6 * X->getVector(0)->dot(*Z.getVector(0)));

  MultiVector Y(*X, Teuchos::Copy);
  Y.scale(3);
  M->apply(Y, Y);
  M->apply(*X, Y, Teuchos::NO_TRANS, -0.5, 0.5);
  EXPECT_LT(distance(Y, Z), 1e-12);
  EXPECT_EQ(M->getNumApply(), 3);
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
  EXPECT_TRUE(refuses([&] { M.apply(*X, before, Teuchos::TRANS); }, "no transposed apply"));

  A->resumeFill();
  A->scale(4);
  A->fillComplete();
  M.compute();
  M.apply(*X, after, Teuchos::NO_TRANS, 4);
  EXPECT_LT(distance(after, before), 1e-6);
}

}  // namespace
}  // namespace plinthos::test
