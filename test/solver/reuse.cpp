// New values on the same pattern.
#include <cmath>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

Outcome update_and_solve(Engine& engine, const System& system, Reuse reuse) {
  PreconditionerOptions options;
  options.reuse = reuse;
  engine.set_values(system.matrix.values.data());
  engine.setup(options, {{}, system.coordinates.input()}, Role::inside_solver);
  return solve_again(engine, system);
}

TEST(Reuse, EveryKindSolvesTheCurrentMatrixAndIsReported) {
  const std::vector<std::pair<std::string, std::string>> drifts{
      {"reservoir:20:decades=2", "reservoir:20:decades=2.2"},
      {"elasticity:10:poisson=0.3", "elasticity:10:poisson=0.33"},
      {"euler:8:mach=0.5", "euler:8:mach=0.55"}};
  for (const auto& [before, after] : drifts) {
    const System old_system = from_gallery(before);
    const System system = from_gallery(after);
    const int fresh = solve(system).report.iterations;
    for (const auto& [reuse, name] : {std::pair{Reuse::none, "none"},
                                      {Reuse::aggregates, "tP"},
                                      {Reuse::transfers, "RP"},
                                      {Reuse::full, "full"},
                                      {Reuse::automatic, "RP"}}) {
      const auto engine = make_engine();
      solve(*engine, old_system);
      const Outcome outcome = update_and_solve(*engine, system, reuse);
      EXPECT_TRUE(is_solved(outcome, fresh + (reuse == Reuse::full ? 10 : 2)))
          << after << ' ' << name;
      EXPECT_EQ(outcome.setup.reuse, name);
    }
  }
}

TEST(Reuse, UnchangedValuesGiveTheSameBits) {
  const System system = from_gallery("rotated:320");  // enough rows for products to scatter them
  const auto engine = make_engine();
  const Outcome first = solve(*engine, system);
  for (const Reuse reuse : {Reuse::transfers, Reuse::aggregates, Reuse::transfers}) {
    EXPECT_EQ(update_and_solve(*engine, system, reuse).x, first.x);
  }
}

TEST(Reuse, DriftingMatricesAreRebuiltWhenIterationsRise) {
  const auto at = [](int step) {
    return laplacian({48, 48}, Boundary::dirichlet, {1, std::pow(1.3, step)}).share();
  };
  const auto engine = make_engine();
  const System first = at(0);
  solve(*engine, first);
  int rebuilds = 0;
  for (int step = 1; step < 30; ++step) {
    const Outcome outcome = update_and_solve(*engine, at(step), Reuse::automatic);
    EXPECT_TRUE(is_solved(outcome, 22)) << step;
    rebuilds += outcome.setup.reuse == "none" ? 1 : 0;
  }
  EXPECT_GE(rebuilds, 1);
  EXPECT_LE(rebuilds, 10);
}

TEST(Reuse, AStaleHierarchyIsRebuiltWithinTheSolve) {
  const auto engine = make_engine();
  const System along_x = laplacian({64, 64}, Boundary::dirichlet, {1e4, 1}).share();
  solve(*engine, along_x);
  const System along_y =
      laplacian({64, 64}, Boundary::dirichlet, {1, 1e4}).share(std::vector<double>(4096, 1));
  const Outcome outcome = update_and_solve(*engine, along_y, Reuse::automatic);
  EXPECT_TRUE(is_solved(outcome, 45));
  EXPECT_EQ(outcome.setup.reuse, "none");
}

TEST(Reuse, AFailedClimbIsForgottenWithItsMatrix) {
  Model model = laplacian({16, 16}, Boundary::neumann);
  model.append(laplacian({16, 16}));  // so that the failure is not explained at once
  model.add(0, 0, 0);
  const std::vector<double> b(model.size, 1);
  const auto engine = make_engine();
  const System singular = model.share(b);
  const Outcome failed = solve(*engine, singular);
  ASSERT_FALSE(failed.report.converged());
  ASSERT_NE(failed.setup.method, "smoothed aggregation");
  model.entries.back().value = 1;
  const System regular = model.share(b);
  engine->set_values(regular.matrix.values.data());
  engine->setup({}, {}, Role::inside_solver);
  EXPECT_EQ(engine->setup_report().method, "smoothed aggregation");
  EXPECT_TRUE(is_solved(solve_again(*engine, regular), 14));
}

TEST(Reuse, AMatrixOfAnotherKindStartsAfresh) {
  const auto engine = make_engine();
  const System definite = from_gallery("poisson7:12");
  solve(*engine, definite);
  const Outcome outcome = update_and_solve(*engine, from_gallery("convection:12"), Reuse::full);
  EXPECT_TRUE(is_solved(outcome, 25));
  EXPECT_EQ(outcome.setup.reuse, "none");
}

}  // namespace
}  // namespace plinthos::test
