// The GPU against the host, which runs the same source.
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

TEST(Families, BothBackEndsBuildTheSameLevels) {
  ASSERT_EQ(backend(), Backend::cuda);
  for (const char* spec :
       {"poisson7:40", "poisson27:32", "rotated:200", "reservoir:32", "tetrahedra:28",
        "elasticity:16", "convection:32", "euler:12", "shallow_water:60"}) {
    const System system = from_gallery(spec);
    const Outcome gpu = solve(system);
    const Outcome host = solve(*Engine::create(MPI_COMM_WORLD, Backend::host), system);
    EXPECT_NEAR(gpu.report.iterations, host.report.iterations, 1) << spec;
    ASSERT_EQ(gpu.setup.levels.size(), host.setup.levels.size()) << spec;
    for (std::size_t l = 0; l < host.setup.levels.size(); ++l) {
      EXPECT_EQ(gpu.setup.levels[l].unknowns, host.setup.levels[l].unknowns)
          << spec << ", level " << l;
      EXPECT_EQ(gpu.setup.levels[l].stored_values, host.setup.levels[l].stored_values)
          << spec << ", level " << l;
    }
  }
}

}  // namespace
}  // namespace plinthos::test
