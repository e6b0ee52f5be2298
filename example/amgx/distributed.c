/* A program written for AMGX, linked with Plinthos: a 2-D Laplacian, with a strip on each rank. */
#include <amgx_c.h>
#include <math.h>
#include <mpi.h>
#include <stdint.h>

enum { WIDTH = 64, STRIP = 32, ROWS = WIDTH * STRIP };

static const char* const configuration =
    "config_version=2, solver(main)=PCG, main:monitor_residual=1, main:print_solve_stats=1,"
    "main:convergence=RELATIVE_INI, main:tolerance=1e-10, main:preconditioner(amg)=AMG,"
    "amg:max_iters=1, amg:print_grid_stats=1";

static int offsets[ROWS + 1];
static int64_t columns[5 * ROWS];
static double values[5 * ROWS];
static double b[ROWS];
static double x[ROWS];

static double exact(int64_t row) {
  return sin(0.01 * (double)row);
}

static void assemble(int64_t first, int64_t total) {
  int entry = 0;
  for (int row = 0; row < ROWS; ++row) {
    const int steps[5] = {-WIDTH, -1, 0, 1, WIDTH};
    for (int k = 0; k < 5; ++k) {
      const int64_t column = first + row + steps[k];
      const int across = row % WIDTH + steps[k] % WIDTH;
      if (column < 0 || column >= total || across < 0 || across == WIDTH) continue;
      columns[entry] = column;
      values[entry] = steps[k] == 0 ? 4 : -1;
      b[row] += values[entry++] * exact(column);
    }
    offsets[row + 1] = entry;
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm;
  int rank, ranks;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  int64_t first_rows[ranks + 1];
  for (int r = 0; r <= ranks; ++r) first_rows[r] = (int64_t)r * ROWS;
  assemble(first_rows[rank], first_rows[ranks]);

  const int device = 0;
  AMGX_config_handle config;
  AMGX_resources_handle resources;
  AMGX_distribution_handle distribution;
  AMGX_matrix_handle A;
  AMGX_SAFE_CALL(AMGX_initialize());
  AMGX_SAFE_CALL(AMGX_config_create(&config, configuration));
  AMGX_SAFE_CALL(AMGX_resources_create(&resources, config, &comm, 1, &device));
  AMGX_SAFE_CALL(AMGX_distribution_create(&distribution, config));
  AMGX_SAFE_CALL(
      AMGX_distribution_set_partition_data(distribution, AMGX_DIST_PARTITION_OFFSETS, first_rows));
  AMGX_SAFE_CALL(AMGX_matrix_create(&A, resources, AMGX_mode_dDDI));
  AMGX_SAFE_CALL(AMGX_matrix_upload_distributed(A, ranks * ROWS, ROWS, offsets[ROWS], 1, 1, offsets,
                                                columns, values, NULL, distribution));

  AMGX_vector_handle rhs, solution;
  AMGX_solver_handle solver;
  AMGX_SOLVE_STATUS status;
  AMGX_SAFE_CALL(AMGX_vector_create(&rhs, resources, AMGX_mode_dDDI));
  AMGX_SAFE_CALL(AMGX_vector_create(&solution, resources, AMGX_mode_dDDI));
  AMGX_SAFE_CALL(AMGX_vector_upload(rhs, ROWS, 1, b));
  AMGX_SAFE_CALL(AMGX_solver_create(&solver, resources, AMGX_mode_dDDI, config));
  AMGX_SAFE_CALL(AMGX_solver_setup(solver, A));
  AMGX_SAFE_CALL(AMGX_solver_solve_with_0_initial_guess(solver, rhs, solution));
  AMGX_SAFE_CALL(AMGX_solver_get_status(solver, &status));
  AMGX_SAFE_CALL(AMGX_vector_download(solution, x));
  AMGX_SAFE_CALL(AMGX_finalize()); /* destroys what is left */

  double error = 0;
  for (int row = 0; row < ROWS; ++row) error += pow(x[row] - exact(first_rows[rank] + row), 2);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_SUM, comm);
  if (rank == 0) printf("The error's norm is %.1e\n", sqrt(error));
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return status == AMGX_SOLVE_SUCCESS && sqrt(error) < 1e-6 ? 0 : 1;
}
