// The sparse direct solve, alone and on the coarsest level.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "direct/lu_analysis.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

Options direct() {
  Options options = without_fallback();
  options.preconditioner.type = PreconditionerType::direct;
  return options;
}

TEST(Direct, SolvesEachFamilyAtOnce) {
  for (const char* spec : {"reservoir:8", "elasticity:4", "euler:4", "shallow_water:12"}) {
    const Outcome outcome = solve(from_gallery(spec), direct());
    EXPECT_TRUE(is_solved(outcome, 1)) << spec;
    EXPECT_EQ(outcome.setup.method, "sparse LU");
  }
}

TEST(Direct, SolvesRandomMatricesWithShuffledAndScaledRows) {
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    const int nodes = 1 + static_cast<int>(random() % 150);
    Model model = random_blocks(random, nodes, 1, 3, false);
    std::vector<GlobalIndex> place(model.size);
    std::iota(place.begin(), place.end(), 0);
    std::shuffle(place.begin(), place.end(), random);
    const std::vector<double> decades = random_vector(random, model.size);
    for (Model::Entry& entry : model.entries)
      entry = {place[entry.row], entry.column, entry.value * std::pow(10, 6 * decades[entry.row])};
    EXPECT_TRUE(is_solved(solve(model.share(), direct()), 2)) << round;
  }
}

TEST(Direct, SolvesSingularSystemsThatHaveASolution) {
  Model islands = laplacian({30, 20}, Boundary::neumann);
  islands.append(laplacian({2}, Boundary::neumann));
  islands.append({3, {{0, 1, 1}, {1, 1, 2}}});  // with empty rows and columns
  EXPECT_TRUE(is_solved(solve(islands.share(), direct()), 2));
  EXPECT_TRUE(is_solved(solve(stokes(10).share(), direct()), 2));
}

TEST(Direct, IsExactAlsoForRowsThatAreNearlyFixed) {
  Model model = laplacian({20, 20}, Boundary::neumann);
  for (int i = 0; i < 20; ++i) model.add(i, i, i % 2 == 0 ? 1e3 : 1e30);
  EXPECT_TRUE(is_solved(solve(model.share(std::vector<double>(400, 1)), direct()), 1));
}

TEST(Direct, ServesAsACoarseSolverOfAnySize) {
  Options two_levels;
  two_levels.preconditioner.multigrid.max_levels = 2;
  two_levels.preconditioner.multigrid.factors_coarsest = true;
  Options large;
  large.preconditioner.multigrid.coarse_size = 5000;
  for (const Boundary boundary : {Boundary::dirichlet, Boundary::neumann}) {
    for (const Options& options : {two_levels, large}) {
      const Outcome outcome = solve(laplacian({140, 140}, boundary).share(), options);
      EXPECT_TRUE(is_solved(outcome, 12));
      ASSERT_EQ(outcome.setup.levels.size(), 2U) << outcome.setup << outcome.report;
      EXPECT_GT(outcome.setup.levels[1].unknowns, 2000);
    }
  }
}

/// A ring: eliminating any node joins its two neighbours, so L has 2n − 3 entries off its diagonal.
Csc ring(int n) {
  Csc A{{0}, {}, {}};
  for (int j = 0; j < n; ++j) {
    std::vector<int> rows{(j + n - 1) % n, j, (j + 1) % n};
    std::sort(rows.begin(), rows.end());
    for (const int i : rows) {
      A.rows.push_back(i);
      A.values.push_back(i == j ? 3 : -1);
    }
    A.offsets.push_back(3 * (j + 1));
  }
  return A;
}

TEST(Direct, TheForecastCountsTheFillAndStopsAtItsAllowance) {
  const Forecast whole = analyse_lu(ring(100), {}).forecast;
  EXPECT_TRUE(whole.is_complete);
  EXPECT_EQ(whole.factor_entries, 100 + 2 * (2 * 100 - 3));
  EXPECT_FALSE(analyse_lu(ring(100), {whole.bytes() - 1}).forecast.is_complete);
}

}  // namespace
}  // namespace plinthos::test
