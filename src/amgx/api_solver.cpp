// Vectors and solvers.
#include <algorithm>

#include "amgx/solver.hpp"

using namespace plinthos;
using namespace plinthos::amgx;

AMGX_RC AMGX_vector_create(AMGX_vector_handle* vector, AMGX_resources_handle resources,
                           AMGX_Mode mode) {
  return guard(__func__, [&] { create<Vector>(vector, find<Resources>(resources), mode); });
}

AMGX_RC AMGX_vector_destroy(AMGX_vector_handle vector) {
  return destroy<Vector>(__func__, vector);
}

// The engine keeps a rank's rows in the caller's order, so a vector needs nothing of its matrix.
AMGX_RC AMGX_vector_bind(AMGX_vector_handle vector, AMGX_matrix_handle matrix) {
  return guard(__func__, [&] {
    find<Vector>(vector);
    find<Matrix>(matrix);
  });
}

AMGX_RC AMGX_vector_upload(AMGX_vector_handle vector, int rows, int block_size,
                           const void* values) {
  return guard(__func__, [&] { find<Vector>(vector)->upload(rows, block_size, values); });
}

AMGX_RC AMGX_vector_set_zero(AMGX_vector_handle vector, int rows, int block_size) {
  return guard(__func__, [&] { find<Vector>(vector)->set_zero(rows, block_size); });
}

AMGX_RC AMGX_vector_download(AMGX_vector_handle vector, void* values) {
  return guard(__func__, [&] { find<Vector>(vector)->download(values); });
}

AMGX_RC AMGX_vector_get_size(AMGX_vector_handle vector, int* rows, int* block_size) {
  return guard(__func__, [&] {
    const auto found = find<Vector>(vector);
    *given(rows, "rows") = found->rows();
    *given(block_size, "block_size") = found->block_size();
  });
}

AMGX_RC AMGX_solver_create(AMGX_solver_handle* solver, AMGX_resources_handle resources,
                           AMGX_Mode mode, AMGX_config_handle config) {
  return guard(
      __func__,
      [&] {
        create<ConfiguredSolver>(solver, find<Resources>(resources), mode,
                                 find<Configuration>(config));
      },
      AMGX_RC_BAD_CONFIGURATION);
}

AMGX_RC AMGX_solver_destroy(AMGX_solver_handle solver) {
  return destroy<ConfiguredSolver>(__func__, solver);
}

AMGX_RC AMGX_solver_setup(AMGX_solver_handle solver, AMGX_matrix_handle matrix) {
  return guard(__func__, [&] { find<ConfiguredSolver>(solver)->setup(find<Matrix>(matrix)); });
}

AMGX_RC AMGX_solver_resetup(AMGX_solver_handle solver, AMGX_matrix_handle matrix) {
  return guard(__func__, [&] { find<ConfiguredSolver>(solver)->resetup(find<Matrix>(matrix)); });
}

AMGX_RC AMGX_solver_solve(AMGX_solver_handle solver, AMGX_vector_handle b, AMGX_vector_handle x) {
  return guard(__func__, [&] { find<ConfiguredSolver>(solver)->solve(b, x, false); });
}

AMGX_RC AMGX_solver_solve_with_0_initial_guess(AMGX_solver_handle solver, AMGX_vector_handle b,
                                               AMGX_vector_handle x) {
  return guard(__func__, [&] { find<ConfiguredSolver>(solver)->solve(b, x, true); });
}

AMGX_RC AMGX_solver_get_status(AMGX_solver_handle solver, AMGX_SOLVE_STATUS* status) {
  return guard(__func__,
               [&] { *given(status, "status") = find<ConfiguredSolver>(solver)->status(); });
}

AMGX_RC AMGX_solver_get_iterations_number(AMGX_solver_handle solver, int* iterations) {
  return guard(__func__, [&] {
    *given(iterations, "iterations") = find<ConfiguredSolver>(solver)->iterations();
  });
}

AMGX_RC AMGX_solver_get_iteration_residual(AMGX_solver_handle solver, int iteration, int component,
                                           double* norm) {
  return guard(__func__, [&] {
    *given(norm, "norm") = find<ConfiguredSolver>(solver)->residual(iteration, component);
  });
}

AMGX_RC AMGX_solver_calculate_residual_norm(AMGX_solver_handle solver, AMGX_matrix_handle matrix,
                                            AMGX_vector_handle b, AMGX_vector_handle x,
                                            void* norms) {
  return guard(__func__, [&] {
    const auto found = find<ConfiguredSolver>(solver);
    const Norms result = found->residual_norms(*find<Matrix>(matrix), b, x);
    given(norms, "the place for the norms");
    if (found->mode().has_float_vectors) {
      std::copy(result.begin(), result.end(), static_cast<float*>(norms));
    } else {
      std::copy(result.begin(), result.end(), static_cast<double*>(norms));
    }
  });
}
