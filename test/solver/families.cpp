// The gallery's families, with default settings.
#include <cmath>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

TEST(Families, IterationsStayBoundedUnderRefinement) {
  struct Refined {
    const char* coarse;
    const char* fine;
    int most;
  };
  for (const auto& [coarse, fine, most] :
       {Refined{"poisson7:20", "poisson7:48", 12},
        {"poisson27:18", "poisson27:40", 10},
        {"rotated:100", "rotated:400", 27},
        {"reservoir:20", "reservoir:40", 14},
        {"tetrahedra:16", "tetrahedra:36", 13},
        {"tetrahedra:12:window=1000000", "tetrahedra:24:window=1000000", 13},
        {"elasticity:12", "elasticity:24", 20},
        {"elasticity:5:length=12", "elasticity:10:length=12", 26},
        {"convection:20", "convection:40", 25},
        {"euler:10", "euler:20", 22}}) {
    std::vector<int> iterations;
    for (const char* spec : {coarse, fine}) {
      const Outcome outcome = solve(from_gallery(spec));
      EXPECT_TRUE(is_solved(outcome, most)) << spec;
      EXPECT_LT(outcome.setup.operator_complexity, 2) << spec;
      EXPECT_TRUE(outcome.report.notes.empty()) << spec;
      iterations.push_back(outcome.report.iterations);
    }
    // Without a working coarse level, halving the cells would double them.
    EXPECT_LE(iterations[1], 1.3 * iterations[0]) << fine;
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

TEST(Families, HalfPrecisionCostsAtMostAnIteration) {
  for (const char* spec : {"poisson7:40", "poisson27:32", "rotated:200", "reservoir:32",
                           "tetrahedra:28", "elasticity:16"}) {
    const System system = from_gallery(spec);
    Options options;
    options.preconditioner.multigrid.precision = Precision::fp64;
    const int most = solve(system, options).report.iterations + 1;
    options.preconditioner.multigrid.precision = Precision::fp16;
    EXPECT_TRUE(is_solved(solve(system, options), most)) << spec;
  }
}

}  // namespace
}  // namespace plinthos::test
