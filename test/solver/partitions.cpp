// What the number of ranks may change.
#include "gallery/gallery.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

int iterations_on_one_rank(const std::string& spec) {
  int iterations = 0;
  if (rank() == 0) {
    const System system = gallery::create(spec);
    const auto engine = Engine::create(MPI_COMM_SELF, backend());
    engine->set_matrix(system.matrix.input(), {});
    engine->setup({}, {{}, system.coordinates.input()}, Role::inside_solver);
    std::vector<double> x(system.rhs.size());
    iterations =
        engine->solve({system.matrix.unknowns(), system.rhs.data(), x.data(), true, {}, {}, {}}, {})
            .iterations;
  }
  MPI_Bcast(&iterations, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return iterations;
}

TEST(Partitions, CostHardlyAnyIterations) {
  for (const char* spec : {"poisson7:32", "poisson27:28", "rotated:160", "reservoir:32",
                           "tetrahedra:24", "elasticity:14", "convection:24", "shallow_water:50"}) {
    const int alone = iterations_on_one_rank(spec);
    for (const char* cut : {"", ":cut=boxes"})
      EXPECT_TRUE(is_solved(solve(from_gallery(text(spec, cut))), alone * 6 / 5 + 2))
          << spec << cut;
  }
}

TEST(Partitions, NeedFewCollectiveCallsAndMessages) {
  const Outcome outcome = solve(from_gallery("poisson7:48"));
  ASSERT_TRUE(is_solved(outcome, 12));
  EXPECT_LE(outcome.setup.traffic.reductions, 80);
  EXPECT_LE(outcome.report.traffic.reductions, 2.5 * outcome.report.iterations);
  int spread_levels = 0;  // a level on one rank costs no exchange
  for (const LevelSummary& level : outcome.setup.levels) spread_levels += level.ranks > 1 ? 1 : 0;
  EXPECT_LE(spread_levels, 3);
  EXPECT_LE(outcome.report.traffic.exchanges, 8 * spread_levels * outcome.report.iterations);
}

TEST(Partitions, SmallLevelsGoToFewerRanks) {
  const Outcome outcome = solve(from_gallery("poisson7:32"));
  EXPECT_EQ(outcome.setup.levels.front().ranks, ranks());
  EXPECT_EQ(outcome.setup.levels.back().ranks, 1);
}

TEST(Partitions, MayLeaveRanksEmpty) {
  for (const Model& model : {laplacian({10}), laplacian({40, 40}), stokes(16)}) {
    const std::vector<double> b = model.times(std::vector<double>(model.size, 1));
    // All on the second rank; then half on the first and half on the last.
    EXPECT_TRUE(is_solved(
        solve(model.share(b, {rank() > 1 ? model.size : 0, rank() > 0 ? model.size : 0}))));
    const GlobalIndex half = model.size / 2;
    EXPECT_TRUE(is_solved(
        solve(model.share(b, {rank() > 0 ? half : 0, rank() + 1 == ranks() ? model.size : half}))));
  }
}

}  // namespace
}  // namespace plinthos::test
