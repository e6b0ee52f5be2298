// Handles, errors, and the library's life.
#include <climits>

#include "amgx/program.hpp"
#include "fronts/backend_memory.hpp"

namespace plinthos::test {
namespace {

using Life = Program;

TEST_F(Life, AStaleHandleIsAnErrorAlsoAfterAFreshStart) {
  const System system = gallery::create("poisson7:5");
  solve(krylov("PCG"), system);
  EXPECT_OK(AMGX_vector_destroy(b));
  expect_error(AMGX_vector_destroy(b), AMGX_RC_BAD_PARAMETERS, "the vector handle is not valid");
  expect_error(AMGX_solver_solve(solver, b, x), AMGX_RC_BAD_PARAMETERS, "the vector handle");
  EXPECT_EQ(status(), AMGX_SOLVE_FAILED);
  expect_error(AMGX_solver_setup(solver, reinterpret_cast<AMGX_matrix_handle>(x)),
               AMGX_RC_BAD_PARAMETERS, "the matrix handle");
  AMGX_solver_handle old = solver;
  EXPECT_OK(AMGX_finalize());
  EXPECT_OK(AMGX_initialize());
  EXPECT_LE(relative_residual(system, solve(krylov("PCG"), system)), 1e-9);
  expect_error(AMGX_solver_setup(old, A), AMGX_RC_BAD_PARAMETERS, "the solver handle");
}

TEST_F(Life, SolversShareAMatrixAndOutliveWhatTheyUse) {
  const System system = gallery::create("poisson7:8");
  const Values first = solve(krylov("PCG"), system);
  AMGX_solver_handle other = nullptr;
  EXPECT_OK(AMGX_solver_create(&other, resources, mode, config));
  EXPECT_OK(AMGX_solver_setup(other, A));
  EXPECT_OK(AMGX_config_destroy(config));
  EXPECT_OK(AMGX_resources_destroy(resources));
  EXPECT_OK(AMGX_matrix_destroy(A));
  EXPECT_EQ(solve_from_zero(), first);
  EXPECT_OK(AMGX_solver_destroy(std::exchange(solver, other)));
  EXPECT_EQ(solve_from_zero(), first);
}

TEST_F(Life, ErrorsHaveCodesAndCauses) {
  System system = gallery::create("poisson7:4");
  const int rows = system.matrix.rows();
  AMGX_config_handle other = nullptr;
  AMGX_matrix_handle complex = nullptr;
  double norm = 0;
  start("monitor_residual=1");
  expect_error(AMGX_config_create(&other, "speed=11"), AMGX_RC_BAD_CONFIGURATION, "'speed'");
  expect_error(AMGX_config_create_from_file(&other, path("none").c_str()), AMGX_RC_IO_ERROR,
               "none");
  expect_error(AMGX_config_create_from_file(&other, save("blank", "\n").c_str()),
               AMGX_RC_BAD_CONFIGURATION, "the file is empty");
  expect_error(AMGX_read_system(A, b, x, path("none").c_str()), AMGX_RC_IO_ERROR, "none");
  expect_error(AMGX_matrix_create(&complex, resources, AMGX_mode_dZZI), AMGX_RC_BAD_MODE, "dDDI");
  expect_error(AMGX_vector_set_random(x, 1), AMGX_RC_NOT_IMPLEMENTED, "AMGX_vector_set_random");
  expect_error(AMGX_vector_upload(b, 1, 1, nullptr), AMGX_RC_BAD_PARAMETERS, "null pointer");
  expect_error(AMGX_solver_setup(solver, A), AMGX_RC_BAD_PARAMETERS, "not been uploaded");
  expect_error(AMGX_solver_solve(solver, b, x), AMGX_RC_BAD_PARAMETERS, "not been set up");
  system.rhs[5] = NAN;
  upload(system);
  EXPECT_OK(AMGX_solver_setup(solver, A));
  expect_error(AMGX_solver_solve(solver, b, x), AMGX_RC_BAD_PARAMETERS, "in global row 5");
  EXPECT_OK(AMGX_vector_set_zero(b, rows + 1, 1));
  expect_error(AMGX_solver_solve(solver, b, x), AMGX_RC_BAD_PARAMETERS, "has 65 blocks");
  expect_error(AMGX_matrix_replace_coefficients(A, rows, 1, &norm, nullptr), AMGX_RC_BAD_PARAMETERS,
               "and 1 entries");
  expect_error(AMGX_solver_get_iteration_residual(solver, 0, 0, &norm), AMGX_RC_BAD_PARAMETERS,
               "store_res_history=1");
}

TEST_F(Life, ARefusedCallChangesNoVectorAndAHugeMatrixIsRefusedAtOnce) {
  const Values solution = solve(krylov("PCG"), gallery::create("poisson7:4"));
  expect_error(AMGX_vector_set_zero(x, -1, 1), AMGX_RC_BAD_PARAMETERS, "has -1 rows");
  EXPECT_EQ(download(x), solution);
  const int offsets[] = {0, INT_MAX};
  const double one = 1;
  expect_error(AMGX_matrix_upload_all(A, 1, INT_MAX, 1, 1, offsets, offsets, &one, &one),
               AMGX_RC_BAD_PARAMETERS, "the limit of 2147483646 blocks");
}

TEST_F(Life, OneCycleHandsOnANanAndKeepsNoTrace) {
  System system = gallery::create("poisson7:8");
  const int rows = system.matrix.rows();
  solve("max_iters=1", system);
  const Values clean = solve_from_zero();
  EXPECT_OK(AMGX_vector_upload(b, rows, 1, Values(rows, NAN).data()));
  EXPECT_TRUE(std::isnan(solve_from_zero()[0]));
  EXPECT_EQ(status(), AMGX_SOLVE_NOT_CONVERGED);
  EXPECT_OK(AMGX_vector_upload(b, rows, 1, system.rhs.data()));
  EXPECT_EQ(solve_from_zero(), clean);
}

TEST_F(Life, ArraysMayLieInTheBackEndsMemory) {
  const System system = gallery::create("poisson7:6");
  const HostMatrix& matrix = system.matrix;
  const int rows = matrix.rows();
  start(krylov("PCG"));
  BackendMemory memory;
  EXPECT_OK(AMGX_matrix_upload_all_global(
      A, rows, rows, matrix.offsets.back(), 1, 1, memory.copy_of(matrix.offsets),
      memory.copy_of(matrix.columns), memory.copy_of(matrix.values), nullptr, 1, 1, nullptr));
  double* vector = memory.copy_of(system.rhs);
  EXPECT_OK(AMGX_vector_upload(b, rows, 1, vector));
  EXPECT_OK(AMGX_solver_setup(solver, A));
  solve_from_zero();
  EXPECT_OK(AMGX_vector_download(x, vector));
  EXPECT_OK(AMGX_vector_upload(b, rows, 1, vector));
  EXPECT_LE(relative_residual(system, download(b)), 1e-9);
}

TEST_F(Life, ExceptionHandlingEndsTheProgram) {
  start("exception_handling=1");
  AMGX_register_print_callback(nullptr);
  EXPECT_EXIT(AMGX_solver_solve(solver, b, x), testing::ExitedWithCode(1), "not been set up");
}

TEST_F(Life, FloatModesTakeAndGiveFloats) {
  const System system = gallery::create("poisson7:6");
  const HostMatrix& matrix = system.matrix;
  const std::vector<float> values(matrix.values.begin(), matrix.values.end());
  std::vector<float> vector(system.rhs.begin(), system.rhs.end());
  for (const AMGX_Mode twin : {AMGX_mode_hDFI, AMGX_mode_hFFI}) {
    const bool is_narrow = twin == AMGX_mode_hFFI;
    start(krylov("PCG"), twin);
    EXPECT_OK(AMGX_matrix_upload_all_global(A, matrix.rows(), matrix.rows(), matrix.offsets.back(),
                                            1, 1, matrix.offsets.data(), matrix.columns.data(),
                                            values.data(), nullptr, 1, 1, nullptr));
    EXPECT_OK(AMGX_vector_upload(
        b, matrix.rows(), 1,
        is_narrow ? static_cast<const void*>(vector.data()) : system.rhs.data()));
    EXPECT_OK(AMGX_solver_setup(solver, A));
    Values solution = solve_from_zero();
    if (is_narrow) {
      EXPECT_OK(AMGX_vector_download(x, vector.data()));
      solution.assign(vector.begin(), vector.end());
    }
    EXPECT_LE(relative_residual(system, solution), is_narrow ? 1e-5 : 1e-9);
  }
}

TEST_F(Life, ADumpReplaysTheSolve) {
  const System system = gallery::create("euler:4");
  const Values guess = random_values(system.matrix.unknowns(), 8);
  for (const std::string writer : {"matrixmarket", "binary"}) {
    const std::string settings = krylov("FGMRES", "matrix_writer=" + writer);
    const Values solution =
        solve(text(settings, ", plinthos_dump=", path(writer + "{}")), system, guess);
    start(settings);
    EXPECT_OK(AMGX_read_system(A, b, x, path(writer + "0").c_str()));
    EXPECT_EQ(download(x), guess);
    EXPECT_OK(AMGX_solver_setup(solver, A));
    EXPECT_OK(AMGX_solver_solve(solver, b, x));
    EXPECT_EQ(download(x), solution);
  }
}

using Wrappers = Program;

TEST_F(Wrappers, SeeAnIterationOnTheIdentity) {
  System identity;
  identity.matrix = {0, 2, 1, {0, 1, 2}, {0, 1}, {1, 1}};
  identity.rhs = {3, 4};
  EXPECT_EQ(solve("monitor_residual=1, store_res_history=1", identity), identity.rhs);
  ASSERT_EQ(iterations(), 1);
  EXPECT_EQ(history(0), 5);
  EXPECT_EQ(history(1), 0);
  solve("monitor_residual=1, max_iters=0", identity);
  EXPECT_EQ(status(), AMGX_SOLVE_NOT_CONVERGED);
}

TEST_F(Wrappers, MayDestroyAConfigurationThatWasRefused) {
  expect_error(AMGX_config_create(&config, "max_levels=3\nmax_iters=3\n"),
               AMGX_RC_BAD_CONFIGURATION, "put a comma");
  EXPECT_OK(AMGX_config_destroy(config));
  EXPECT_OK(AMGX_config_create(&config, "max_levels=3,\nmax_iters=3\n"));
}

using Downloads = Program;

TEST_F(Downloads, GiveBackWhatWasUploaded) {
  const std::vector<int> offsets{0, 1, 2};
  const std::vector<int> columns{1, 0};
  const std::vector<float> values{1, 2, 3, 4, 5, 6, 7, 8};
  const std::vector<float> diagonal{20, 1, 2, 30, 40, 3, 4, 50};
  for (const float* apart : {diagonal.data(), static_cast<const float*>(nullptr)}) {
    start("block_format=COL_MAJOR", AMGX_mode_hDFI);
    EXPECT_OK(AMGX_matrix_upload_all(A, 2, 2, 2, 2, offsets.data(), columns.data(), values.data(),
                                     apart));
    std::vector<int> read_offsets(3);
    std::vector<int> read_columns(2);
    std::vector<float> read_values(8);
    void* read_diagonal = &read_values;
    EXPECT_OK(AMGX_matrix_download_all(A, read_offsets.data(), read_columns.data(),
                                       read_values.data(), &read_diagonal));
    EXPECT_TRUE(read_offsets == offsets && read_columns == columns && read_values == values);
    ASSERT_EQ(read_diagonal == nullptr, apart == nullptr);
    EXPECT_TRUE(apart == nullptr ||
                std::equal(apart, apart + 8, static_cast<float*>(read_diagonal)));
  }
}

TEST_F(Downloads, WorkOnARectangleThatASolverRefuses) {
  start("");
  std::vector<int> offsets{0, 1, 3};
  std::vector<int> columns{1, 0, 2};
  Values values{1, 2, 3};
  EXPECT_OK(AMGX_matrix_upload_all(A, 2, 3, 1, 1, offsets.data(), columns.data(), values.data(),
                                   nullptr));
  columns.assign(3, 0);
  EXPECT_OK(AMGX_matrix_download_all(A, offsets.data(), columns.data(), values.data(), nullptr));
  EXPECT_EQ(columns, (std::vector{1, 0, 2}));
  int flag = 0;
  expect_error(AMGX_matrix_check_symmetry(A, &flag, &flag), AMGX_RC_BAD_PARAMETERS, "more columns");
  expect_error(AMGX_solver_setup(solver, A), AMGX_RC_BAD_PARAMETERS, "has column 2");

  offsets.assign(3, 0);
  EXPECT_OK(AMGX_matrix_upload_all(A, 2, 1, 1, 1, offsets.data(), columns.data(), values.data(),
                                   nullptr));
  std::string meaning(64, '\0');
  AMGX_get_error_string(AMGX_RC_BAD_PARAMETERS, meaning.data(), 64);
  EXPECT_STREQ(meaning.c_str(), "Incorrect parameters for amgx call.");
}

}  // namespace
}  // namespace plinthos::test
