// The systems of the shared data, from their files, with default settings.
#include <cmath>
#include <fstream>
#include <sstream>

#include "io/system_files.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

System read(const std::string& name, int node_size) {
  const std::string folder = data_folder() + "/systems/" + name;
  return io::read_system({folder + "/A.mtx", folder + "/b.mtx", "", ""}, node_size, rank(),
                         ranks());
}

TEST(RealSystems, AllButMaxwellAreSolvedAndNoneIsClaimedWrongly) {
  PLINTHOS_NEEDS_DATA();
  std::ifstream index(data_folder() + "/systems/index.tsv");
  std::string line;
  std::getline(index, line);
  int solved = 0;
  while (std::getline(index, line)) {
    std::string name;
    int rows = 0;
    int block_size = 0;
    std::istringstream(line) >> name >> rows >> block_size;
    const Outcome outcome = solve(read(name, block_size), with_block_size(block_size));
    if (name != "hypre_ams_maxwell" || outcome.report.converged()) {
      EXPECT_TRUE(is_solved(outcome, 200)) << name;
      ++solved;
    }
    EXPECT_NEAR(outcome.report.residual, outcome.residual, 1e-10 + 1e-5 * outcome.residual) << name;
  }
  EXPECT_GE(solved, 25);
}

TEST(RealSystems, ShallowWaterHasItsExactVelocities) {
  PLINTHOS_NEEDS_DATA();
  const Outcome outcome = solve(read("shallow_water", 3), with_block_size(3));
  ASSERT_TRUE(is_solved(outcome, 40));
  const std::vector<double> x = whole(outcome.x.data(), static_cast<Size>(outcome.x.size()));
  const double step = M_PI / 43200 * 5 / 2;
  for (std::size_t cell = 0; cell < 400; ++cell) {
    EXPECT_NEAR(x[3 * cell + 1], -step * (19 - cell % 20), 1e-5 * step);
    EXPECT_NEAR(x[3 * cell + 2], 0, 1e-5 * step);
  }
}

TEST(RealSystems, PlainBlockStructureIsFound) {
  PLINTHOS_NEEDS_DATA();
  const std::vector<std::pair<std::string, int>> sizes{
      {"bcsstk16", 3},   {"hypre_elast2d", 2},   {"hypre_beam_hex", 3}, {"steam2", 4},
      {"fasp_spe01", 3}, {"fasp_fe_poisson", 1}, {"ginkgo_ani4", 1}};
  for (const auto& [name, size] : sizes) {
    const Outcome outcome = solve(read(name, size));
    EXPECT_TRUE(is_solved(outcome)) << name;
    EXPECT_EQ(outcome.setup.levels.front().block_size, size) << name;
  }
}

}  // namespace
}  // namespace plinthos::test
