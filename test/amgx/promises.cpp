// What a configuration promises its program, checked against residuals recomputed here.
#include <numeric>

#include "amgx/program.hpp"

namespace plinthos::test {
namespace {

using Promises = Program;

TEST_F(Promises, HistoryHoldsTheTrueNormsOfEachIterate) {
  const System system = gallery::create("elasticity:4");
  const Values guess = random_values(system.matrix.unknowns(), 1);
  for (const char* method : {"PCG", "FGMRES", "PBICGSTAB", "BLOCK_JACOBI"}) {
    for (const auto& [norm, components] : {std::pair("L2", 1), {"L2", 3}, {"L1", 3}, {"LMAX", 1}}) {
      const std::string settings = krylov(
          method,
          text("s:preconditioner=NOSOLVER, s:gmres_n_restart=4, s:relaxation_factor=0.5, s:norm=",
               norm, ", s:use_scalar_norm=", int{components == 1}, ", s:max_iters="));
      std::vector<std::vector<double>> truth;
      for (int k = 0; k <= 6; ++k)
        truth.push_back(
            residual_norms(system, solve(text(settings, k), system, guess), norm, components));
      SCOPED_TRACE(settings);
      EXPECT_EQ(iterations(), 6);
      EXPECT_EQ(status(), AMGX_SOLVE_NOT_CONVERGED);
      std::vector<double> calculated(components);
      EXPECT_OK(AMGX_solver_calculate_residual_norm(solver, A, b, x, calculated.data()));
      for (int c = 0; c < components; ++c) {
        for (int k = 0; k <= 6; ++k) EXPECT_NEAR(history(k, c) / truth[k][c], 1, 1e-5) << k;
        EXPECT_NEAR(calculated[c] / truth[6][c], 1, 1e-10);
      }
    }
  }
}

TEST_F(Promises, EachRuleStopsAtTheFirstIterateThatMeetsIt) {
  std::mt19937 random(2);
  const auto any_of = [&](std::vector<std::string> choices) {
    return choices[random() % choices.size()];
  };
  const System system = gallery::create("elasticity:5");
  for (int trial = 0; trial < 24; ++trial) {
    const std::string rule =
        any_of({"ABSOLUTE", "RELATIVE_INI", "RELATIVE_MAX_CORE", "COMBINED_REL_INI_ABS"});
    const std::string norm = any_of({"L1", "L2", "LMAX"});
    const int components = trial % 2 == 0 ? 1 : 3;
    const double tolerance = std::pow(0.1, 2 + random() % 6);
    const double other = std::pow(0.1, 2 + random() % 8);
    const std::string settings =
        krylov(any_of({"PCG", "GMRES", "PBICGSTAB"}),
               text("p:relaxation_factor=0.5, s:convergence=", rule, ", s:norm=", norm,
                    ", s:use_scalar_norm=", int{components == 1}, ", s:tolerance=", tolerance,
                    ", s:alt_rel_tolerance=", other));
    SCOPED_TRACE(settings);
    const Values solution = solve(settings, system, random_values(system.matrix.unknowns(), trial));
    const auto meets = [&](int k) {
      bool is_absolute = true;
      bool is_relative = true;
      for (int c = 0; c < components; ++c) {
        double scale = history(0, c);
        for (int j = 1; j <= k && rule == "RELATIVE_MAX_CORE"; ++j)
          scale = std::max(scale, history(j, c));
        is_absolute = is_absolute && history(k, c) <= tolerance;
        is_relative = is_relative && history(k, c) <= scale * (rule[0] == 'C' ? other : tolerance);
      }
      return (rule[0] != 'R' && is_absolute) || (rule[0] != 'A' && is_relative);
    };
    EXPECT_EQ(status(), AMGX_SOLVE_SUCCESS);
    for (int k = 0; k <= iterations(); ++k) EXPECT_EQ(meets(k), k == iterations()) << k;
    const std::vector<double> truth = residual_norms(system, solution, norm, components);
    for (int c = 0; c < components; ++c) EXPECT_NEAR(history(iterations(), c) / truth[c], 1, 1e-3);
  }
}

TEST_F(Promises, ScaledNormIsOpenFoams) {
  System system = gallery::create("poisson7:8");
  Values guess = random_values(system.matrix.unknowns(), 3);
  for (double& value : guess) value += 5;
  const Values solution =
      solve(krylov("PCG", "s:norm=L1_SCALED, s:convergence=ABSOLUTE"), system, guess);
  const double left = residual_norms(system, solution, "L1")[0];
  const Values mean(guess.size(), std::accumulate(guess.begin(), guess.end(), 0.0) / guess.size());
  double factor = residual_norms(system, mean, "L1")[0];
  system.rhs = multiply(system.matrix, guess.data());
  factor += residual_norms(system, mean, "L1")[0];
  EXPECT_LE(left / factor, 1e-9);
  EXPECT_NEAR(history(iterations()) * factor / left, 1, 1e-4);
}

TEST_F(Promises, UnmonitoredSweepsAreCountedExactly) {
  const System system = gallery::create("poisson7:6");
  const HostMatrix& matrix = system.matrix;
  Values expected(system.rhs.size(), 0.0);
  for (int sweeps = 1; sweeps <= 4; ++sweeps) {
    const Values product = multiply(matrix, expected.data());
    const Values result = solve(
        text("solver=JACOBI_L1, relaxation_factor=0.7, tolerance=1e3, max_iters=", sweeps), system);
    EXPECT_EQ(iterations(), sweeps);
    for (Index row = 0; row < matrix.rows(); ++row) {
      const double l1_sum = 6 + (matrix.offsets[row + 1] - matrix.offsets[row] - 1);
      expected[row] += 0.7 * (system.rhs[row] - product[row]) / l1_sum;
      ASSERT_NEAR(result[row], expected[row], 1e-3) << sweeps;
    }
  }
}

TEST_F(Promises, ACycleIsReturnedEvenIfTheResidualRose) {
  const System system = gallery::create("poisson7:16");
  for (const int is_monitored : {0, 1}) {
    const Values result = solve(
        text("max_iters=1, algorithm=AGGREGATION, selector=SIZE_8, postsweeps=0, monitor_residual=",
             is_monitored),
        system);
    EXPECT_GT(relative_residual(system, result), 1);
    EXPECT_EQ(status(), AMGX_SOLVE_NOT_CONVERGED);
  }
}

TEST_F(Promises, OneCycleIsALinearSymmetricOperator) {
  System system = gallery::create("poisson7:12");
  const int rows = system.matrix.rows();
  const Values u = system.rhs = random_values(rows, 5);
  const Values v = random_values(rows, 6);
  for (const std::string settings :
       {"max_iters=1", "max_iters=1, monitor_residual=1", "max_iters=1, plinthos_method=DEFAULT"}) {
    const auto cycle = [&](const Values& r) {
      EXPECT_OK(AMGX_vector_upload(b, rows, 1, r.data()));
      return solve_from_zero();
    };
    const Values Mu = solve(settings, system);
    const Values Mv = cycle(v);
    EXPECT_EQ(iterations(), 1);
    Values sum(rows);
    for (int k = 0; k < rows; ++k) sum[k] = u[k] + 3 * v[k];
    sum = cycle(sum);
    for (int k = 0; k < rows; ++k) ASSERT_NEAR(sum[k], Mu[k] + 3 * Mv[k], 1e-12) << settings;
    EXPECT_NEAR(std::inner_product(v.begin(), v.end(), Mu.begin(), 0.0),
                std::inner_product(u.begin(), u.end(), Mv.begin(), 0.0), 1e-2);
    EXPECT_LT(relative_residual(system, Mu), 0.5);
  }
}

TEST_F(Promises, EveryMethodReachesWhatItClaims) {
  const System system = gallery::create("poisson7:10");
  for (const char* method : {"PCG", "PCGF", "CG", "BICGSTAB", "GMRES", "IDR", "AMG",
                             "MULTICOLOR_DILU", "DENSE_LU_SOLVER"}) {
    EXPECT_LE(relative_residual(system, solve(krylov(method), system)), 1e-9) << method;
    EXPECT_EQ(status(), AMGX_SOLVE_SUCCESS) << method;
  }
  for (const char* smoother :
       {"JACOBI_L1", "MULTICOLOR_GS", "MULTICOLOR_DILU", "CHEBYSHEV", "KACZMARZ"}) {
    const std::string settings =
        text("p:algorithm=AGGREGATION, p:selector=SIZE_2, p:coarse_solver=NOSOLVER, p:smoother=",
             smoother);
    EXPECT_LE(relative_residual(system, solve(krylov("FGMRES", settings), system)), 1e-9)
        << smoother;
    EXPECT_FALSE(has_printed("changed to")) << printed;
  }
}

TEST_F(Promises, TheAutomaticChoiceTakesOverAndSaysSo) {
  const System system = gallery::create("shallow_water:16");
  const std::string jacobi = "p:algorithm=AGGREGATION, s:algorithm=AGGREGATION";
  for (const char* method : {"FGMRES", "PCG", "AMG"}) {
    EXPECT_LE(relative_residual(system, solve(krylov(method, jacobi), system)), 1e-9) << method;
    EXPECT_TRUE(has_printed("changed to"));
  }
  solve("max_iters=1, algorithm=AGGREGATION", system);
  EXPECT_TRUE(has_printed("changed to"));
}

TEST_F(Promises, TheDefaultMethodReplacesAnyOther) {
  const System system = gallery::create("poisson7:16");
  const Values by_key = solve(krylov("BLOCK_JACOBI", "plinthos_method=DEFAULT"), system);
  EXPECT_LT(iterations(), 20);
  setenv("PLINTHOS_AMGX_METHOD", "default", 1);
  EXPECT_EQ(solve(krylov("IDR"), system), by_key);
  unsetenv("PLINTHOS_AMGX_METHOD");
  EXPECT_EQ(printed, "");
}

TEST_F(Promises, PrintsWhatIsAskedAndNoMore) {
  const System system = gallery::create("poisson7:8");
  const std::string settings = krylov("PCG", "p:algorithm=AGGREGATION, p:selector=SIZE_8,");
  solve(settings, system);
  EXPECT_EQ(printed, "");
  solve(settings + "s:print_solve_stats=1, p:print_grid_stats=1, s:obtain_timings=1", system);
  EXPECT_TRUE(has_printed(text("Total Iterations: ", iterations(), '\n')));
  EXPECT_TRUE(has_printed(text(std::scientific, history(iterations()))));
  EXPECT_TRUE(has_printed("Number of Levels: "));
  EXPECT_TRUE(has_printed("Total Time: "));
}

TEST_F(Promises, TheAnswerIsForTheCurrentCoefficients) {
  System system = gallery::create("poisson7:10");
  HostMatrix& matrix = system.matrix;
  for (const int levels : {0, -1}) {
    solve(krylov("PCG", text("p:structure_reuse_levels=", levels)), system);
    for (int step = 0; step < 4; ++step) {
      for (double& value : matrix.values) value *= value > 0 ? 1.3 : 1.2;
      if (step == 3) {
        upload(system);
      } else {
        EXPECT_OK(AMGX_matrix_replace_coefficients(A, matrix.rows(), matrix.offsets.back(),
                                                   matrix.values.data(), nullptr));
      }
      if (step < 2) {
        EXPECT_OK((step == 0 ? AMGX_solver_resetup : AMGX_solver_setup)(solver, A));
      }
      EXPECT_LE(relative_residual(system, solve_from_zero()), 1e-9) << step;
    }
  }
}

}  // namespace
}  // namespace plinthos::test
