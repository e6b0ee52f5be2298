// A test as a program that uses AMGX's API, with its own copy of the system.
#pragma once

#include <amgx_c.h>
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "gallery/gallery.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, AMGX_RC_OK) << printed

namespace plinthos::test {

using Values = HostArray<double>;

inline Values random_values(Size count, unsigned seed) {
  std::mt19937 random(seed);
  Values values(count);
  for (double& value : values) value = std::uniform_real_distribution(-1.0, 1.0)(random);
  return values;
}

/// The norm ("L1", "L2" or "LMAX") of each component of b − Ax.
inline std::vector<double> residual_norms(const System& system, const Values& x,
                                          const std::string& norm = "L2", int components = 1) {
  const Values product = multiply(system.matrix, x.data());
  std::vector<double> norms(components);
  for (std::size_t k = 0; k < x.size(); ++k) {
    const double r = std::abs(system.rhs[k] - product[k]);
    double& total = norms[k % components];
    total = norm == "L1" ? total + r : norm == "L2" ? std::hypot(total, r) : std::max(total, r);
  }
  return norms;
}

inline double relative_residual(const System& system, const Values& x) {
  return residual_norms(system, x)[0] / residual_norms(system, Values(x.size(), 0.0))[0];
}

class Program : public WithScratchFolder {
 protected:
  /// A monitored solver in scope "s", over one cycle in scope "p".
  static std::string krylov(const std::string& solver, const std::string& more = "") {
    return text("config_version=2, solver(s)=", solver, ", s:preconditioner(p)=AMG, p:max_iters=1,",
                "s:monitor_residual=1, s:store_res_history=1, s:convergence=RELATIVE_INI,",
                "s:tolerance=1e-9, s:use_scalar_norm=1, s:max_iters=300,", more);
  }

  Program() {
    AMGX_initialize();
    AMGX_register_print_callback(
        [](const char* lines, int length) { printed.append(lines, length); });
  }
  ~Program() override { AMGX_finalize(); }

  /// Makes new objects. The modes are given as their host twins.
  void start(const std::string& settings, AMGX_Mode host_mode = AMGX_mode_hDDI) {
    printed.clear();
    mode = AMGX_SET_MODE_VAL(AMGX_MemorySpace, host_mode,
                             backend() == Backend::cuda ? AMGX_device : AMGX_host);
    MPI_Comm comm = MPI_COMM_WORLD;
    const int device = 0;
    EXPECT_OK(AMGX_config_create(&config, settings.c_str()));
    EXPECT_OK(AMGX_resources_create(&resources, config, &comm, 1, &device));
    EXPECT_OK(AMGX_matrix_create(&A, resources, mode));
    EXPECT_OK(AMGX_vector_create(&b, resources, mode));
    EXPECT_OK(AMGX_vector_create(&x, resources, mode));
    EXPECT_OK(AMGX_solver_create(&solver, resources, mode, config));
  }

  /// As a matrix of this rank alone.
  void upload(const System& system) {
    const HostMatrix& matrix = system.matrix;
    const std::vector<int> columns(matrix.columns.begin(), matrix.columns.end());
    EXPECT_OK(AMGX_matrix_upload_all(A, matrix.rows(), matrix.offsets.back(), matrix.block_size,
                                     matrix.block_size, matrix.offsets.data(), columns.data(),
                                     matrix.values.data(), nullptr));
    EXPECT_OK(AMGX_vector_upload(b, matrix.rows(), matrix.block_size, system.rhs.data()));
  }

  Values download(AMGX_vector_handle vector) const {
    int rows = 0;
    int block_size = 0;
    EXPECT_OK(AMGX_vector_get_size(vector, &rows, &block_size));
    Values values(Size{rows} * block_size);
    EXPECT_OK(AMGX_vector_download(vector, values.data()));
    return values;
  }

  Values solve_from_zero() {
    EXPECT_OK(AMGX_solver_solve_with_0_initial_guess(solver, b, x));
    return download(x);
  }

  /// From nothing. An empty guess stands for zero.
  Values solve(const std::string& settings, const System& system, const Values& guess = {}) {
    start(settings);
    upload(system);
    EXPECT_OK(AMGX_solver_setup(solver, A));
    if (guess.empty()) return solve_from_zero();
    EXPECT_OK(AMGX_vector_upload(x, system.matrix.rows(), system.matrix.block_size, guess.data()));
    EXPECT_OK(AMGX_solver_solve(solver, b, x));
    return download(x);
  }

  AMGX_SOLVE_STATUS status() const {
    AMGX_SOLVE_STATUS result = AMGX_SOLVE_FAILED;
    EXPECT_OK(AMGX_solver_get_status(solver, &result));
    return result;
  }

  int iterations() const {
    int count = -1;
    EXPECT_OK(AMGX_solver_get_iterations_number(solver, &count));
    return count;
  }

  double history(int iteration, int component = 0) const {
    double norm = NAN;
    EXPECT_OK(AMGX_solver_get_iteration_residual(solver, iteration, component, &norm));
    return norm;
  }

  static testing::AssertionResult has_printed(const std::string& words) {
    if (printed.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "printed: " << printed;
  }

  static void expect_error(AMGX_RC code, AMGX_RC expected, const std::string& cause) {
    EXPECT_EQ(code, expected) << cause;
    EXPECT_TRUE(has_printed(cause)) << cause;
    printed.clear();
  }

  static inline std::string printed;
  AMGX_Mode mode = AMGX_unset;
  AMGX_config_handle config = nullptr;
  AMGX_resources_handle resources = nullptr;
  AMGX_matrix_handle A = nullptr;
  AMGX_vector_handle b = nullptr;
  AMGX_vector_handle x = nullptr;
  AMGX_solver_handle solver = nullptr;
};

}  // namespace plinthos::test
