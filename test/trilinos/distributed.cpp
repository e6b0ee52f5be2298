// The solver managers and the preconditioner, where maps and ranks matter.
#include <sstream>

#include "gallery/gallery.hpp"
#include "models.hpp"

namespace plinthos::test {
namespace {

TEST(Manager, SolvesEachKindOfMatrixOnEachMap) {
  const BlockModel model = laplacian(14, 12, 3);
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
  const BlockModel model = random_model(90, 2, 1);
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

TEST(Manager, SolvesTinySystemsWithEmptyRanks) {
  for (const int nodes : {0, 1, 2, 3, 10}) {
    for (const Spread spread : {Spread::contiguous, Spread::middle_rank, Spread::end_ranks}) {
      const auto A = crs_matrix(laplacian(nodes, 1), spread);
      EXPECT_TRUE(is_solved(A, *A)) << nodes << " nodes, spread " << static_cast<int>(spread);
    }
  }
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

TEST(Manager, CoordinatesAndModesHelpElasticity) {
  const char* spec = "elasticity:6:length=4";
  const auto A = block_matrix(gallery_model(spec), Spread::cyclic);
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
  const auto scattered = Teuchos::tuple<std::size_t>(2, 0, 1, 5, 3, 4);
  EXPECT_LT(iterations("Nullspace", modes->subView(scattered)), without);

  for (const auto& [key, data] : {std::pair{"Coordinates", xyz}, {"Nullspace", modes}}) {
    if (data->getMap()->isNodeGlobalElement(41)) data->replaceGlobalValue(41, 1, std::nan(""));
    EXPECT_TRUE(
        refuses([&, name = key, bad = data] { iterations(name, bad); }, "in global row 41 "));
  }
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
    std::ostringstream described;
    solver.describe(*Teuchos::getFancyOStream(Teuchos::rcpFromRef(described)));
    EXPECT_EQ(described.str().empty(), world()->getRank() != 0);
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
  EXPECT_TRUE(refuses_problem(problem, "global row 625"));
  EXPECT_EQ(problem->getLHS()->getVector(0)->norm2(), 0);

  problem->setRHS(wavy(A->getRangeMap(), 2));
  set_last_diagonal(*A, HUGE_VAL);
  EXPECT_TRUE(refuses_problem(problem, "global row 625"));
  A->resumeFill();
  EXPECT_TRUE(refuses_problem(problem, "fillComplete"));
  set_last_diagonal(*A, 4);
  EXPECT_TRUE(solves(solver, *A));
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

TEST(MueLuOptions, ThoseThatPlinthosLacksAreNamedOnce) {
  const auto A = crs_matrix(laplacian(25, 25));
  const auto out = rcp(new std::ostringstream);
  const auto list = parameters();
  list->set<RCP<std::ostream>>("Output Stream", out);
  list->sublist("Preconditioner").set("repartition: enable", true);
  Manager solver(problem_for(A), list);
  Plinthos::AmgPreconditioner<> M(A, *list);
  for (const bool is_first : {true, false}) {
    const auto has_warned = [&] {
      const std::string printed = out->str();
      out->str("");
      return printed.find("\"repartition: enable\" = true") != std::string::npos;
    };
    solver.setParameters(list);
    EXPECT_TRUE(solves(solver, *A));
    EXPECT_EQ(has_warned(), is_first && world()->getRank() == 0);
    M.compute();
    EXPECT_EQ(has_warned(), is_first && world()->getRank() == 0);
  }
}

TEST(Manager, TheResidualNormIsTheOneNamed) {
  const auto A = crs_matrix(laplacian(20, 20));
  for (const std::string name : {"OneNorm", "InfNorm"}) {
    const auto problem = problem_for(A);
    Manager solver(problem, rcp(new ParameterList(parameters()->set("Residual Norm", name))));
    ASSERT_EQ(solver.solve(), Belos::Converged);
    MultiVector r(*problem->getRHS(), Teuchos::Copy);
    A->apply(*problem->getLHS(), r, Teuchos::NO_TRANS, -1, 1);
    const auto norm = [&](const MultiVector& x) {
      return name == "OneNorm" ? x.getVector(0)->norm1() : x.getVector(0)->normInf();
    };
    EXPECT_NEAR(solver.achievedTol(), norm(r) / norm(*problem->getRHS()),
                1e-4 * solver.achievedTol());
  }
}

}  // namespace
}  // namespace plinthos::test
