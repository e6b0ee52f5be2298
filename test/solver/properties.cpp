// Random matrices, partitions and options: a solve ends in a true solution or says that it did not.
#include <algorithm>
#include <cmath>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

template <class Enum>
Enum any_up_to(std::mt19937& random, Enum last) {
  return static_cast<Enum>(random() % (static_cast<unsigned>(last) + 1));
}

Options random_options(std::mt19937& random, int block_size) {
  Options options = without_fallback(with_block_size(block_size));
  MultigridOptions& multigrid = options.preconditioner.multigrid;
  options.storage = {any_up_to(random, StorageFormat::hybrid),
                     any_up_to(random, StorageFormat::hybrid)};
  options.krylov.method = any_up_to(random, KrylovMethod::bicgstab);
  options.krylov.max_iterations = 150;
  if (random() % 8 == 0) options.preconditioner.type = PreconditionerType::schwarz;
  multigrid.coarse_size = static_cast<int>(1 + random() % 60);
  multigrid.max_levels = static_cast<int>(1 + random() % 5);
  multigrid.inverts_coarsest = random() % 4 > 0;
  multigrid.cycle = any_up_to(random, CycleType::k);
  multigrid.precision = any_up_to(random, Precision::fp64);
  multigrid.coarsening.aggregation = any_up_to(random, Aggregation::size_8);
  multigrid.coarsening.prolongation = any_up_to(random, Prolongation::upwind);
  multigrid.smoother.type = any_up_to(random, SmootherType::dilu);
  multigrid.smoother.sides = any_up_to(random, SmoothingSides::both);
  if (random() % 2 == 0) multigrid.smoother.sweeps = static_cast<int>(1 + random() % 5);
  return options;
}

System random_share(std::mt19937& random, const Model& model) {
  const GlobalIndex nodes = model.size / model.node_size;
  std::vector<GlobalIndex> cuts{0, model.size};
  for (int r = 1; r < ranks(); ++r)
    cuts.push_back(static_cast<GlobalIndex>(random() % (nodes + 1)) * model.node_size);
  std::sort(cuts.begin(), cuts.end());
  return model.share(random_vector(random, model.size), {cuts[rank()], cuts[rank() + 1]});
}

void expect_honest(const Outcome& outcome, unsigned seed) {
  if (outcome.report.converged()) {
    EXPECT_TRUE(is_solved(outcome)) << "seed " << seed;
  } else {
    EXPECT_LE(outcome.residual, 1 + 1e-3)
        << "seed " << seed;  // finite, and no worse than the guess
    EXPECT_FALSE(outcome.report.notes.empty());
  }
}

TEST(Properties, DominantMatricesAreSolvedByDefault) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const auto size = static_cast<int>(1 + random() % 8);
    const auto nodes = static_cast<int>(1 + random() % 300);
    Model model = random_blocks(random, nodes, size, static_cast<int>(random() % 5), seed % 2 == 0);
    std::shuffle(model.entries.begin(), model.entries.end(), random);
    EXPECT_TRUE(is_solved(solve(random_share(random, model), with_block_size(size)), 100))
        << "seed " << seed;
  }
}

TEST(Properties, AnyOptionsGiveAnHonestOutcome) {
  int converged = 0;
  for (unsigned seed = 0; seed < 80; ++seed) {
    std::mt19937 random(seed);
    const auto size = static_cast<int>(1 + random() % 7);
    const auto nodes = static_cast<int>(1 + random() % 100);
    const Model model =
        random_blocks(random, nodes, size, static_cast<int>(random() % 4), seed % 2 == 0);
    const System system = random_share(random, model);
    const Outcome outcome = solve(system, random_options(random, size));
    expect_honest(outcome, seed);
    converged += outcome.report.converged() ? 1 : 0;
  }
  EXPECT_GE(converged, 60);
}

TEST(Properties, AnyMatrixGivesAnHonestOutcome) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const auto size = static_cast<int>(1 + random() % 3);
    Model model = random_blocks(random, 60, size, 2, seed % 2 == 0);
    // Zeros, flipped signs and wild magnitudes, alike on both sides of the diagonal.
    model.transform([&](const Model::Entry& entry) {
      const auto draw =
          std::minstd_rand(seed + 7919 * (entry.row + 1) * (entry.column + 1))() / 16 % (4 + seed);
      return entry.value * (draw == 0   ? 0
                            : draw == 1 ? -1
                            : draw == 2 ? std::pow(10.0, seed % 12)
                                        : 1);
    });
    Options options = with_block_size(size);
    options.preconditioner.multigrid.coarse_size = 20;
    options.krylov.max_iterations = 300;
    const System system = random_share(random, model);
    try {
      expect_honest(solve(system, options), seed);
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find("is empty"), std::string::npos) << error.what();
    }
  }
}

TEST(Properties, FloatsReachWhatDoublesReachInAsFewIterations) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 8; ++trial) {
    const bool is_symmetric = trial % 2 == 0;
    const double drift = is_symmetric ? 0 : 0.6;
    const double unit = std::pow(10.0, static_cast<int>(random() % 61) - 30);
    const int side = 40 + static_cast<int>(random() % 40);
    Model model = laplacian({side, side}, Boundary::dirichlet, {1, std::pow(0.3, trial % 3)});
    model.transform([&](const Model::Entry& entry) {
      const GlobalIndex step = entry.column - entry.row;
      return unit * (entry.value + (std::abs(step) == 1 ? drift * static_cast<double>(step) : 0));
    });
    const System system = model.share();
    Options narrow;
    narrow.krylov.tolerance = 1e-12;
    narrow.preconditioner.multigrid.precision = Precision::fp16;
    Options wide = narrow;
    wide.preconditioner.multigrid.precision = Precision::fp64;
    const Outcome outcome = solve(system, narrow);
    EXPECT_NE(outcome.setup.precision, "fp64") << trial << outcome.report;
    EXPECT_TRUE(is_solved(outcome, solve(system, wide).report.iterations + 2)) << trial;
    EXPECT_LE(outcome.residual, 1e-12) << trial;
  }
}

}  // namespace
}  // namespace plinthos::test
