// What a solve says of itself is true, also at the edges.
#include <cfenv>
#include <cmath>
#include <utility>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

/// Makes NaN, division by zero and overflow stop the program during its life.
struct FloatingPointTraps {
  static constexpr int kinds = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  FloatingPointTraps() { feenableexcept(kinds); }
  ~FloatingPointTraps() { fedisableexcept(kinds); }
};

TEST(TrivialSystems, ConvergeWithTrapsOn) {
  const auto engine = make_engine();
  const FloatingPointTraps traps;
  for (const int size : {0, 1, 2, 3, 400}) {
    for (const KrylovMethod method :
         {KrylovMethod::cg, KrylovMethod::gmres, KrylovMethod::bicgstab}) {
      SCOPED_TRACE(text("size ", size, ", method ", static_cast<int>(method)));
      const Model model = size == 0 ? Model{} : laplacian({size});
      Options options;
      options.krylov.method = method;
      std::vector<double> eigenvector(size);
      for (int i = 0; i < size; ++i) eigenvector[i] = std::sin(M_PI * (i + 1) / (size + 1));
      const System system = model.share(eigenvector);
      const Outcome first = solve(*engine, system, options);
      EXPECT_TRUE(is_solved(first, 15));
      EXPECT_TRUE(is_solved(solve_again(*engine, system, options.krylov, first.x), 15));
      KrylovOptions by_rhs = options.krylov;
      by_rhs.scale = ResidualScale::rhs;
      EXPECT_TRUE(is_solved(solve_again(*engine, system, by_rhs, first.x), 0));

      const Outcome zero =
          solve_again(*engine, model.share(std::vector<double>(size)), options.krylov, first.x);
      EXPECT_TRUE(is_solved(zero, 0));
      EXPECT_EQ(zero.x, std::vector<double>(first.x.size()));
    }
  }
}

TEST(TrivialSystems, OtherKindsRaiseNoTraps) {
  const auto engine = make_engine();
  for (const char* spec : {"elasticity:6", "euler:6", "convection:10", "shallow_water:16"}) {
    const System system = from_gallery(spec);
    const FloatingPointTraps traps;
    EXPECT_TRUE(is_solved(solve(*engine, system))) << spec;
  }
}

TEST(TrueResidual, TinyRightHandSideWithARandomGuess) {
  std::mt19937 random(2);
  const System system = laplacian({40, 40}).share(std::vector<double>(1600, 1e-30));
  const auto engine = make_engine();
  solve(*engine, system);
  EXPECT_TRUE(
      is_solved(solve_again(*engine, system, {}, random_vector(random, system.matrix.rows()))));
}

TEST(TrueResidual, AGoodGuessSavesIterationsWhereTheToleranceIsRelativeToB) {
  const System system = from_gallery("poisson7:20");
  const auto engine = make_engine();
  Options rough;
  rough.krylov.tolerance = 1e-6;
  const Outcome first = solve(*engine, system, rough);
  KrylovOptions by_rhs;
  by_rhs.scale = ResidualScale::rhs;
  EXPECT_TRUE(is_solved(solve_again(*engine, system, by_rhs, first.x), 4));
}

TEST(TrueResidual, HugeJumpsAreNeverClaimedWrongly) {
  Model model = laplacian({48, 48});
  for (int i = 0; i < 48 * 48; ++i) {
    if (i % 48 < 10 || i % 48 > 30 || i / 48 < 10 || i / 48 > 30) continue;
    model.link(i, i + 1, 1e10);
    model.link(i, i + 48, 1e10);
  }
  EXPECT_TRUE(is_solved(solve(model.share()), 20));
  // With this b, rounding x alone leaves a residual of about 1e-4.
  const Outcome outcome = solve(model.share(std::vector<double>(model.size, 1)));
  EXPECT_EQ(outcome.report.status, Status::stagnation);
  EXPECT_LT(outcome.residual, 1e-2);
  EXPECT_LT(outcome.report.iterations, 100);
}

TEST(TrueResidual, IsReportedTrulyWhereItsTermsCancel) {
  for (const double stiffness : {1e5, 1e6, 1e7}) {
    Model model = laplacian({200});
    for (int i = 90; i < 100; ++i) model.link(i, i + 1, stiffness / 3);
    const Outcome outcome = solve(model.share(std::vector<double>(200, 1)));
    EXPECT_NEAR(outcome.report.residual, outcome.residual, 2e-3 * outcome.residual) << stiffness;
  }
}

TEST(TrueResidual, AnImpossibleToleranceEndsEarlyAndSaysWhy) {
  for (const char* spec : {"poisson7:16", "convection:16", "shallow_water:20"}) {
    for (const double tolerance : {1e-16, 0.0}) {
      Options options;
      options.krylov.tolerance = tolerance;
      const Outcome outcome = solve(from_gallery(spec), options);
      EXPECT_EQ(outcome.report.status, Status::stagnation) << spec;
      EXPECT_LT(outcome.report.iterations, 100) << spec << '\n' << outcome.report;
      EXPECT_LT(outcome.residual, 1e-12) << spec;
      ASSERT_EQ(outcome.report.notes.size(), 1U) << spec << '\n' << outcome.report;
      EXPECT_NE(outcome.report.notes[0].find("Convergence Tolerance"), std::string::npos);
    }
  }
}

TEST(TrueResidual, TheIterationLimitLeavesTheBestIterate) {
  Options options;
  options.krylov.max_iterations = 3;
  const Outcome outcome = solve(from_gallery("poisson7:16"), options);
  EXPECT_EQ(outcome.report.status, Status::iteration_limit);
  EXPECT_EQ(outcome.report.iterations, 3);
  EXPECT_NEAR(outcome.report.residual, outcome.residual, 1e-12);
  EXPECT_LT(outcome.residual, 0.1);
}

TEST(NotFinite, IsRefusedOnEveryRankWithItsRow) {
  for (const double bad : {NAN, INFINITY}) {
    Model model = laplacian({500});
    const auto engine = make_engine();
    System system = model.share();
    solve(*engine, system);

    const GlobalIndex place = 333 - system.matrix.first_row;
    const bool is_mine = place >= 0 && place < system.matrix.rows();
    std::vector<double> x(system.rhs.size(), 7);
    const auto run = [&] {
      engine->solve({system.matrix.unknowns(), system.rhs.data(), x.data(), false, {}, {}, {}}, {});
    };
    if (is_mine) x[place] = bad;
    EXPECT_TRUE(refuses(run, "the initial guess has a NaN or an infinity in row 333"));
    if (is_mine) system.rhs[place] = std::exchange(x[place], 7);
    EXPECT_TRUE(refuses(run, "the right-hand side has a NaN or an infinity in row 333"));
    EXPECT_EQ(x, std::vector<double>(x.size(), 7));

    model.add(333, 12, bad);
    EXPECT_TRUE(refuses([&] { solve(*engine, model.share(std::vector<double>(500, 1))); },
                        "the matrix has a NaN or an infinity in row 333"));
    EXPECT_TRUE(is_solved(solve(*engine, laplacian({500}).share())));
  }
}

TEST(Limits, TooManyBlocksAreRefusedAtOnce) {
  const std::vector<std::int64_t> offsets{0, rank() == 0 ? std::int64_t{1} << 33 : 1};
  const std::vector<std::int64_t> columns{0};
  const std::vector<double> values{1};
  const auto run = [&] {
    make_engine()->set_matrix({1, 1, offsets.data(), columns.data(), values.data(), nullptr, 0},
                              {});
  };
  EXPECT_TRUE(refuses(run, "limit of 2147483646 blocks"));
}

TEST(Limits, TooManyUnknownsAreRefusedAtOnce) {
  const std::vector<Index> none{0};
  const Index nodes = rank() == 0 ? 1 << 28 : 0;
  const auto run = [&] {
    make_engine()->set_matrix({nodes, 8, none.data(), none.data(), nullptr, nullptr, 0}, {});
  };
  EXPECT_TRUE(refuses(run, "limit of 2147483646 unknowns"));
}

TEST(Repeatability, EachRunGivesTheSameBits) {
  for (const char* spec : {"reservoir:24", "elasticity:10", "euler:10", "shallow_water:30"}) {
    const System system = from_gallery(spec);
    const Outcome first = solve(system);
    for (int run = 0; run < 2; ++run) EXPECT_EQ(solve(system).x, first.x) << spec;
  }
}

}  // namespace
}  // namespace plinthos::test
