// Several right-hand sides in one call.
#include <cmath>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

TEST(Columns, EachGetsWhatASolveOfItsOwnWould) {
  std::mt19937 random(3 + rank());
  for (const char* spec : {"poisson27:14", "elasticity:9", "convection:12", "poisson7:4"}) {
    System system = from_gallery(spec);
    const auto engine = make_engine();
    solve(*engine, system);
    const Size size = system.matrix.unknowns();
    const Size stride = size + 3;
    for (const int columns : {2, 5, 8, 13}) {
      std::vector<double> b = random_vector(random, stride * columns);
      std::vector<double> x = random_vector(random, stride * columns);
      std::fill_n(&b[stride], size, 0);
      for (Size i = 0; i < size; ++i) b[i] *= 1e12;
      const std::vector<double> guesses = x;
      const auto reports = engine->solve_columns({size, b.data(), x.data(), false, {}, {}, {}},
                                                 columns, stride, stride, {});
      ASSERT_EQ(reports.size(), static_cast<std::size_t>(columns));
      for (int c = 0; c < columns; ++c) {
        const auto column = [&](const std::vector<double>& all) {
          return std::vector<double>(&all[c * stride], &all[c * stride + size]);
        };
        system.rhs.assign(&b[c * stride], &b[c * stride + size]);
        EXPECT_TRUE(reports[c].converged()) << spec << ' ' << c;
        EXPECT_LE(relative_residual(system, column(x)), 1.01e-8) << spec << ' ' << c;
        EXPECT_NEAR(reports[c].iterations,
                    solve_again(*engine, system, {}, column(guesses)).report.iterations, 1);
        EXPECT_EQ(x[c * stride + size], guesses[c * stride + size]);
      }
    }
  }
}

TEST(Columns, ABadOneLeavesAllAsTheyWere) {
  const System system = from_gallery("poisson7:8");
  const auto engine = make_engine();
  solve(*engine, system);
  const Size size = system.matrix.unknowns();
  std::vector<double> b(10 * size, 1);
  std::vector<double> x(10 * size, 7);
  b.back() = NAN;
  EXPECT_TRUE(refuses(
      [&] {
        engine->solve_columns({size, b.data(), x.data(), false, {}, {}, {}}, 10, size, size, {});
      },
      "NaN"));
  EXPECT_EQ(x, std::vector<double>(10 * size, 7));
}

}  // namespace
}  // namespace plinthos::test
