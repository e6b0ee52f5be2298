// What a KSP promises: tolerances, guesses, reasons, monitors and options.
#include "petsc/program.hpp"

namespace plinthos::test {
namespace {

using Solves = PetscProgram;

TEST_F(Solves, StopAtPetscsTolerancesWithItsReasons) {
  load("poisson7:12");
  start(as_ksp + "-ksp_rtol 1e-3");
  EXPECT_EQ(solve(), KSP_CONVERGED_RTOL);
  EXPECT_TRUE(1e-6 < residual() && residual() <= 1e-3);
  for (const char* relative : {"0", "1e-14"}) {
    start(as_ksp + "-ksp_atol 1e-2 -ksp_rtol " + relative);
    EXPECT_EQ(solve(), KSP_CONVERGED_ATOL);
    EXPECT_TRUE(1e-5 < residual() * norm(b) && residual() * norm(b) <= 1e-2);
  }
  start(as_ksp + "-ksp_max_it 2");
  EXPECT_EQ(solve(), KSP_DIVERGED_ITS);
  EXPECT_EQ(iterations(), 2);
  start(as_ksp + "-ksp_max_it 2 -ksp_norm_type none");
  EXPECT_EQ(solve(), KSP_CONVERGED_ITS);
  EXPECT_EQ(iterations(), 2);
  start(as_ksp);
  check(VecSet(b, INFINITY));
  EXPECT_EQ(solve(), KSP_DIVERGED_NANORINF);
}

TEST_F(Solves, GainFromAGuessUnlessTheRuleIsRelativeToIt) {
  load("poisson7:12");
  start(as_ksp + "-ksp_rtol 1e-6");
  solve();
  start(as_ksp + "-ksp_rtol 1e-5 -ksp_initial_guess_nonzero");
  EXPECT_EQ(solve(), KSP_CONVERGED_RTOL);
  EXPECT_EQ(iterations(), 0);
  const double before = residual();
  start(as_ksp +
        "-ksp_rtol 1e-3 -ksp_initial_guess_nonzero "
        "-ksp_converged_use_initial_residual_norm");
  EXPECT_EQ(solve(), KSP_CONVERGED_RTOL);
  EXPECT_LE(residual(), 1e-3 * before);
}

TEST_F(Solves, AreNotFooledByAPenaltyInB) {
  load("poisson7:9");
  if (rank == 0) {
    check(MatSetValue(A, 0, 0, 1e20, INSERT_VALUES));
    check(VecSetValue(b, 0, 1e20, INSERT_VALUES));
  }
  assemble(A);
  check(VecAssemblyBegin(b));
  check(VecAssemblyEnd(b));
  check(VecSet(x, 0.1));
  start(as_ksp + "-ksp_initial_guess_nonzero");
  EXPECT_EQ(solve(), KSP_CONVERGED_RTOL);
  EXPECT_GT(iterations(), 0);
  EXPECT_LE(residual() * norm(b), 1e-5);
}

TEST_F(Solves, TellTheMonitorsEachResidual) {
  load("convection:10");
  start(as_ksp);
  std::vector<double> seen;
  const auto monitor = [](KSP, PetscInt iteration, PetscReal residual_norm, void* context) {
    auto& all = *static_cast<std::vector<double>*>(context);
    EXPECT_EQ(static_cast<std::size_t>(iteration), all.size());
    all.push_back(residual_norm);
    return PetscErrorCode{};
  };
  check(KSPMonitorSet(ksp, monitor, &seen, nullptr));
  expect_solved();
  ASSERT_EQ(seen.size(), static_cast<std::size_t>(iterations()) + 1);
  EXPECT_NEAR(seen.front() / norm(b), 1, 1e-12);
  EXPECT_NEAR(seen.back() / norm(b) / residual(), 1, 1e-4);
  EXPECT_EQ(get<PetscReal>(KSPGetResidualNorm, ksp), seen.back());
}

TEST_F(Solves, OfADiagonalMatrixEndWithItsResidual) {
  load("poisson7:4");
  check(MatZeroEntries(A));
  check(MatShift(A, 2));
  start(as_ksp);
  EXPECT_GT(solve(), 0);
  EXPECT_LE(get<PetscReal>(KSPGetResidualNorm, ksp), 1e-14);
}

TEST_F(Solves, TakeTheTranspose) {
  for (const std::string& way : {as_ksp, as_pc + "-ksp_pc_side left -ksp_rtol 1e-11"}) {
    load("convection:9");
    start(way);
    for (int step = 0; step < 2; ++step) {
      check(KSPSolveTranspose(ksp, b, x));
      EXPECT_LE(residual(MatMultTranspose), 1e-7) << way;
      check(MatShift(A, 0.01));
    }
  }
}

TEST_F(Solves, TakeOptionsAndReplaceAnotherPc) {
  load("poisson7:12");
  start(as_ksp + "-pc_type jacobi -plinthos_krylov_method bicgstab -plinthos_precision fp64");
  expect_solved();
  EXPECT_TRUE(view_has("BiCGStab converged"));
  EXPECT_TRUE(view_has("in fp64"));
  check(KSPSetType(ksp, KSPCG));
  EXPECT_EQ(solve(), KSP_CONVERGED_RTOL) << "the PC goes on alone";
  EXPECT_LE(residual(), 1e-6);

  check(PetscOptionsSetValue(nullptr, "-plinthos_max_levels", "many"));
  EXPECT_TRUE(fails_with("-plinthos_max_levels", [&] { return KSPSetFromOptions(ksp); }));
}

}  // namespace
}  // namespace plinthos::test
