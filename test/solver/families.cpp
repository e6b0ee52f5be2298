// The gallery's families, with default settings.
#include <cmath>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

TEST(Families, IterationsStayBoundedUnderRefinement) {
  const std::vector<std::pair<std::string, int>> bounds{{"poisson7:20", 11},
                                                        {"poisson7:48", 12},
                                                        {"poisson27:40", 10},
                                                        {"rotated:100", 24},
                                                        {"rotated:400", 27},
                                                        {"reservoir:40", 14},
                                                        {"tetrahedra:36", 13},
                                                        {"elasticity:12", 19},
                                                        {"elasticity:24", 20},
                                                        {"convection:40", 25},
                                                        {"euler:20", 22},
                                                        {"tetrahedra:24:window=1000000", 13},
                                                        {"elasticity:10:length=12", 26}};
  for (const auto& [spec, most] : bounds) {
    const Outcome outcome = solve(from_gallery(spec));
    EXPECT_TRUE(is_solved(outcome, most)) << spec;
    EXPECT_LT(outcome.setup.operator_complexity, 2) << spec;
    EXPECT_TRUE(outcome.report.notes.empty()) << spec;
  }
}

TEST(Families, ElasticityNeedsNoCoordinates) {
  System system = from_gallery("elasticity:20");
  system.coordinates = {};
  EXPECT_TRUE(is_solved(solve(system), 50));
}

TEST(Families, ShallowWaterTakesFewIterationsWhateverItsScales) {
  for (const char* spec :
       {"shallow_water:20", "shallow_water:100", "shallow_water:50:depth=0.1:dx=0.5",
        "shallow_water:50:depth=50:dx=100"}) {
    for (const double time_step_term : {0.0, 1e-9, 1e-3}) {
      System system = from_gallery(spec);
      HostMatrix& A = system.matrix;
      for (Index i = 0; i < A.rows(); ++i) {
        for (Size k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
          if (A.columns[k] == A.first_row + i) A.values[9 * k] += time_step_term;
        }
      }
      const Outcome outcome = solve(system);
      EXPECT_TRUE(is_solved(outcome, 40)) << spec << " + " << time_step_term;
      EXPECT_LE(outcome.setup.levels.size(), 8U);
      EXPECT_LT(outcome.setup.operator_complexity, 2);
    }
  }
}

TEST(Families, SaddlePointsNeedNoBlockSize) {
  for (const double sign : {1.0, -1.0}) {
    for (const double stabilisation : {0.0, 1e-4, 0.05}) {
      EXPECT_TRUE(is_solved(solve(stokes(40, sign, stabilisation).share()), 120))
          << sign << ' ' << stabilisation;
    }
  }
}

TEST(Families, BothBackEndsBuildTheSameLevels) {
  for (const char* spec :
       {"poisson7:40", "poisson27:32", "rotated:200", "reservoir:32", "tetrahedra:28",
        "elasticity:16", "convection:32", "euler:12", "shallow_water:60"}) {
    const System system = from_gallery(spec);
    const Outcome here = solve(system);
    Options options;  // the host tries the GPU's precision, so that this test says something
                      // without one
    if (backend() == Backend::host && here.report.krylov == "CG")
      options.preconditioner.multigrid.precision = Precision::fp16;
    const Outcome host = solve(*Engine::create(MPI_COMM_WORLD, Backend::host), system, options);
    EXPECT_NEAR(here.report.iterations, host.report.iterations, 1) << spec;
    ASSERT_EQ(here.setup.levels.size(), host.setup.levels.size()) << spec;
    for (std::size_t l = 0; l < host.setup.levels.size(); ++l) {
      EXPECT_EQ(here.setup.levels[l].unknowns, host.setup.levels[l].unknowns)
          << spec << ", level " << l;
      EXPECT_EQ(here.setup.levels[l].stored_values, host.setup.levels[l].stored_values)
          << spec << ", level " << l;
    }
  }
}

}  // namespace
}  // namespace plinthos::test
