// Every method that can be chosen.
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

constexpr SmootherType smoothers[] = {SmootherType::chebyshev, SmootherType::jacobi,
                                      SmootherType::gauss_seidel,
                                      SmootherType::symmetric_gauss_seidel, SmootherType::dilu};

TEST(Methods, EverySmootherTakesEveryBlockSize) {
  std::mt19937 random(1);
  for (int size = 1; size <= 12; ++size) {
    const System system = random_blocks(random, 90, size, 2, false).share();
    for (const SmootherType smoother : smoothers) {
      Options options = without_fallback(with_block_size(size));
      options.preconditioner.multigrid.smoother.type = smoother;
      options.preconditioner.multigrid.coarse_size = 40;
      EXPECT_TRUE(is_solved(solve(system, options), 80))
          << size << ' ' << static_cast<int>(smoother);
    }
  }
}

TEST(Methods, BlocksAreInvertedWithPivoting) {
  Model swapped{2 * 900, {}, 2};
  for (const Model::Entry& entry : laplacian({30, 30}).entries) {
    swapped.add(2 * entry.row, 2 * entry.column + 1, entry.value);
    swapped.add(2 * entry.row + 1, 2 * entry.column, entry.value);
  }
  for (const SmootherType smoother :
       {SmootherType::automatic, SmootherType::gauss_seidel, SmootherType::dilu}) {
    Options options = without_fallback(with_block_size(2));
    options.preconditioner.multigrid.smoother.type = smoother;
    EXPECT_TRUE(is_solved(solve(swapped.share(), options), 40));
  }
}

TEST(Methods, ASmootherServesAloneAndMultigridBeatsIt) {
  const System system = laplacian({40, 40}).share();
  for (const SmootherType smoother : smoothers) {
    Options options = without_fallback();
    options.preconditioner.multigrid.smoother.type = smoother;
    const Outcome multigrid = solve(system, options);
    options.preconditioner.multigrid.max_levels = 1;
    const Outcome alone = solve(system, options);
    EXPECT_TRUE(is_solved(multigrid, 16));
    EXPECT_TRUE(is_solved(alone, 100));
    EXPECT_EQ(alone.setup.levels.size(), 1U);
    EXPECT_GT(alone.report.iterations, multigrid.report.iterations);
  }
}

TEST(Methods, PairwiseAggregatesHaveAboutTheirSize) {
  const System system = laplacian({16, 16, 16}).share();
  for (const auto& [aggregation, size] :
       {std::pair{Aggregation::size_2, 2}, {Aggregation::size_4, 4}, {Aggregation::size_8, 8}}) {
    Options options = without_fallback();
    options.preconditioner.multigrid.coarsening.aggregation = aggregation;
    const Outcome outcome = solve(system, options);
    EXPECT_TRUE(is_solved(outcome, 25));
    EXPECT_NEAR(4096.0 / outcome.setup.levels[1].unknowns, 1.2 * size, 0.25 * size);
  }
}

TEST(Methods, RicherCyclesTakeFewerIterations) {
  const System system = laplacian({70, 70}).share(std::vector<double>(4900, 1));
  Options options = without_fallback();
  options.preconditioner.multigrid.coarsening.aggregation = Aggregation::size_4;
  options.preconditioner.multigrid.coarse_size = 20;
  options.preconditioner.multigrid.cycle = CycleType::v;
  const Outcome v = solve(system, options);
  ASSERT_TRUE(is_solved(v));
  for (const CycleType cycle : {CycleType::w, CycleType::f, CycleType::k}) {
    options.preconditioner.multigrid.cycle = cycle;
    EXPECT_TRUE(is_solved(solve(system, options), v.report.iterations - 3));
  }
}

TEST(Methods, EveryKrylovMethodSolves) {
  for (const auto& [method, name] : {std::pair{KrylovMethod::cg, "CG"},
                                     {KrylovMethod::gmres, "GMRES"},
                                     {KrylovMethod::bicgstab, "BiCGStab"}}) {
    Options options = without_fallback();
    options.krylov.method = method;
    const Outcome outcome =
        solve(from_gallery(method == KrylovMethod::cg ? "poisson7:16" : "convection:16"), options);
    EXPECT_TRUE(is_solved(outcome, 25));
    EXPECT_EQ(outcome.report.krylov, name);
  }
}

TEST(Methods, SimpleAndSchwarzSolveStokes) {
  for (const auto& [type, name] : {std::pair{PreconditionerType::simple, "SIMPLE"},
                                   {PreconditionerType::schwarz, "Schwarz"}}) {
    Options options = without_fallback();
    options.preconditioner.type = type;
    const Outcome outcome = solve(stokes(18).share(), options);
    EXPECT_TRUE(is_solved(outcome, 150));
    EXPECT_EQ(outcome.setup.method, name);
  }
  Options options;
  options.preconditioner.type = PreconditionerType::simple;
  EXPECT_TRUE(refuses([&] { solve(laplacian({30}).share(), options); }, "shows no constraints"));
}

TEST(Methods, AChosenCycleStillSuitsASaddlePoint) {
  Options options = without_fallback();
  options.preconditioner.multigrid.cycle = CycleType::w;
  const Outcome outcome = solve(stokes(12, 1, 0.1).share(), options);
  EXPECT_TRUE(is_solved(outcome, 60));
  EXPECT_EQ(outcome.setup.method, "monolithic aggregation");
}

TEST(Methods, AChosenMethodFallsBackUnlessThatIsOff) {
  const System system = from_gallery("shallow_water:30");
  Options options = without_fallback();
  options.preconditioner.multigrid.smoother.type = SmootherType::jacobi;
  const Outcome kept = solve(system, options);
  EXPECT_FALSE(kept.report.converged());
  EXPECT_EQ(kept.setup.method, "upwind-smoothed aggregation");
  ASSERT_FALSE(kept.report.notes.empty());
  EXPECT_NE(kept.report.notes.back().find("auto"), std::string::npos);

  options.preconditioner.falls_back = PreconditionerOptions().falls_back;
  const Outcome changed = solve(system, options);
  EXPECT_TRUE(is_solved(changed, 40));
  EXPECT_EQ(changed.report.notes.size(), 1U);
}

TEST(Methods, TheLadderReportsItsClimbAndRemembersIt) {
  const System system = skew_chain(600).share();
  const auto engine = make_engine();
  const Outcome first = solve(*engine, system);
  EXPECT_TRUE(is_solved(first));
  EXPECT_FALSE(first.report.notes.empty());
  const Outcome second = solve_again(*engine, system);
  EXPECT_TRUE(is_solved(second, first.report.iterations - 1));
  EXPECT_TRUE(second.report.notes.empty());
}

}  // namespace
}  // namespace plinthos::test
