/* A program written for AMGX, linked with Plinthos: steady shallow water in 3x3 blocks.
 *
 * Its configuration asks for block Jacobi, which cannot work here, since the surface rows have a
 * zero diagonal. Plinthos says so, and changes the method. */
#include <amgx_c.h>
#include <math.h>
#include <mpi.h>
#include <stdint.h>

enum { SIDE = 20, CELLS = SIDE * SIDE, UNKNOWNS = 3 * CELLS, MOST_ITERATIONS = 1000 };

static const char* const configuration =
    "{\"config_version\": 2, \"solver\": {"
    "  \"scope\": \"main\", \"solver\": \"FGMRES\", \"gmres_n_restart\": 32, \"max_iters\": 1000,"
    "  \"monitor_residual\": 1, \"convergence\": \"RELATIVE_INI\", \"tolerance\": 1e-8,"
    "  \"norm\": \"L2\", \"use_scalar_norm\": 1,"
    "  \"preconditioner\": {"
    "    \"scope\": \"amg\", \"solver\": \"AMG\", \"max_iters\": 1, \"cycle\": \"V\","
    "    \"algorithm\": \"AGGREGATION\", \"selector\": \"SIZE_2\", \"min_coarse_rows\": 32,"
    "    \"smoother\": \"BLOCK_JACOBI\", \"relaxation_factor\": 0.75,"
    "    \"presweeps\": 0, \"postsweeps\": 3, \"coarse_solver\": \"NOSOLVER\"}}}";

/* A cell's unknowns are its surface, and the velocities through its east and north faces. */
static int offsets[CELLS + 1];
static int64_t columns[5 * CELLS];
static double blocks[5 * CELLS][3][3];
static double b[UNKNOWNS];
static double x[UNKNOWNS];

/* The block of the row being built, `cell`, in this column. */
static double (*block(int cell, int column))[3] {
  int entry = offsets[cell];
  while (entry < offsets[cell + 1] && columns[entry] != column) ++entry;
  if (entry == offsets[cell + 1]) columns[offsets[cell + 1]++] = column;
  return blocks[entry];
}

static const double spacing = 5, depth = 2, gravity = 9.81, viscosity = 0.5, friction = 5.6e-12;

/* Viscosity along a line of velocities, on which the cell is at `place` of 0 to `last`. */
static void diffuse(int cell, int velocity, int stride, int place, int last) {
  const double k = viscosity / (spacing * spacing);
  block(cell, cell)[velocity][velocity] += 2 * k;
  if (place > 0) block(cell, cell - stride)[velocity][velocity] = place == last ? -2 * k : -k;
  if (place < last) block(cell, cell + stride)[velocity][velocity] = place == 0 ? -2 * k : -k;
}

/* The basin is open to the west, and walled elsewhere. */
static void assemble_cell(int cell) {
  const int place[2] = {cell % SIDE, cell / SIDE};
  const int stride[2] = {1, SIDE};
  const int is_open = place[0] == 0;
  offsets[cell + 1] = offsets[cell];
  block(cell, cell)[0][0] = is_open;
  b[3 * cell] = is_open ? 0 : acos(-1) / 43200;
  for (int axis = 0; axis < 2; ++axis) {
    const int velocity = 1 + axis;
    if (!is_open && place[axis] > 0)
      block(cell, cell - stride[axis])[0][velocity] = -depth / spacing;
    if (place[axis] == SIDE - 1) {
      block(cell, cell)[velocity][velocity] = 1;
      continue;
    }
    if (!is_open) block(cell, cell)[0][velocity] = depth / spacing;
    block(cell, cell)[velocity][0] = -gravity / spacing;
    block(cell, cell + stride[axis])[velocity][0] = gravity / spacing;
    block(cell, cell)[velocity][velocity] = friction;
    if (!is_open || axis == 1) diffuse(cell, velocity, stride[axis], place[axis], SIDE - 2);
    diffuse(cell, velocity, stride[1 - axis], place[1 - axis], SIDE - 1);
  }
}

static double relative_residual(void) {
  double left = 0;
  double whole = 0;
  for (int row = 0; row < UNKNOWNS; ++row) {
    double r = b[row];
    for (int entry = offsets[row / 3]; entry < offsets[row / 3 + 1]; ++entry) {
      for (int j = 0; j < 3; ++j) r -= blocks[entry][row % 3][j] * x[3 * columns[entry] + j];
    }
    left += r * r;
    whole += b[row] * b[row];
  }
  return sqrt(left / whole);
}

/* Returns whether the solve ended as expected, well before its limit, and with a good x. */
static int solve(AMGX_resources_handle resources, AMGX_config_handle config, AMGX_matrix_handle A,
                 AMGX_SOLVE_STATUS expected) {
  AMGX_vector_handle rhs, solution;
  AMGX_solver_handle solver;
  AMGX_SOLVE_STATUS status;
  int iterations;
  AMGX_SAFE_CALL(AMGX_vector_create(&rhs, resources, AMGX_mode_dDDI));
  AMGX_SAFE_CALL(AMGX_vector_create(&solution, resources, AMGX_mode_dDDI));
  AMGX_SAFE_CALL(AMGX_vector_bind(rhs, A));
  AMGX_SAFE_CALL(AMGX_vector_bind(solution, A));
  AMGX_SAFE_CALL(AMGX_vector_upload(rhs, CELLS, 3, b));
  AMGX_SAFE_CALL(AMGX_vector_set_zero(solution, CELLS, 3));
  AMGX_SAFE_CALL(AMGX_solver_create(&solver, resources, AMGX_mode_dDDI, config));
  AMGX_SAFE_CALL(AMGX_solver_setup(solver, A));
  AMGX_SAFE_CALL(AMGX_solver_solve(solver, rhs, solution));
  AMGX_SAFE_CALL(AMGX_solver_get_status(solver, &status));
  AMGX_SAFE_CALL(AMGX_solver_get_iterations_number(solver, &iterations));
  AMGX_SAFE_CALL(AMGX_vector_download(solution, x));
  AMGX_SAFE_CALL(AMGX_solver_destroy(solver));
  AMGX_SAFE_CALL(AMGX_vector_destroy(solution));
  AMGX_SAFE_CALL(AMGX_vector_destroy(rhs));
  printf("%s after %d iterations, residual %.1e\n",
         status == AMGX_SOLVE_SUCCESS ? "Converged" : "Not converged", iterations,
         relative_residual());
  return status == expected && iterations < MOST_ITERATIONS / 4 && relative_residual() <= 1e-8;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm = MPI_COMM_SELF;
  const int device = 0;
  for (int cell = 0; cell < CELLS; ++cell) assemble_cell(cell);

  AMGX_config_handle config;
  AMGX_resources_handle resources;
  AMGX_matrix_handle A;
  AMGX_SAFE_CALL(AMGX_initialize());
  AMGX_SAFE_CALL(AMGX_config_create(&config, configuration));
  AMGX_SAFE_CALL(AMGX_resources_create(&resources, config, &comm, 1, &device));
  AMGX_SAFE_CALL(AMGX_matrix_create(&A, resources, AMGX_mode_dDDI));
  AMGX_SAFE_CALL(AMGX_matrix_upload_all_global(A, CELLS, CELLS, offsets[CELLS], 3, 3, offsets,
                                               columns, blocks, NULL, 1, 1, NULL));
  int is_right = solve(resources, config, A, AMGX_SOLVE_SUCCESS);

  /* Double precision cannot reach this. The key needs its scope: scopes inherit nothing. */
  AMGX_SAFE_CALL(AMGX_config_add_parameters(&config, "config_version=2, main:tolerance=1e-16"));
  is_right &= solve(resources, config, A, AMGX_SOLVE_NOT_CONVERGED);

  AMGX_SAFE_CALL(AMGX_matrix_destroy(A));
  AMGX_SAFE_CALL(AMGX_resources_destroy(resources));
  AMGX_SAFE_CALL(AMGX_config_destroy(config));
  AMGX_SAFE_CALL(AMGX_finalize());
  MPI_Finalize();
  return is_right ? 0 : 1;
}
