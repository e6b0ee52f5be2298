// The engine as the fronts see it: one matrix, on one back end, on the ranks of a communicator.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "comm/communicator.hpp"
#include "policy/options.hpp"
#include "solver/report.hpp"
#include "sparse/input.hpp"

namespace plinthos {

/// y = op(x) on this rank's part of two vectors in host memory. It is called on every rank.
using HostOperator = std::function<void(const double* x, double* y)>;

struct SolveRequest {
  Size size = 0;  ///< this rank's unknowns
  const double* b = nullptr;
  double* x = nullptr;          ///< the guess, then the solution; unchanged if solve throws
  bool guess_is_zero = false;   ///< x need not be read
  HostOperator matrix;          ///< if set, replaces the engine's matrix
  HostOperator preconditioner;  ///< if set, replaces the engine's, and no setup is needed
  std::function<void(int iteration, double residual)> progress;
};

/// Every call is collective, returns when its work is done, and throws the same InputError or
/// Error on every rank. The error carries its row as a number, which the fronts translate.
/// Vectors hold this rank's unknowns, in any kind of memory.
class Engine {
 public:
  /// With MPI_COMM_NULL the engine has one rank and never calls MPI.
  static std::unique_ptr<Engine> create(MPI_Comm comm, Backend backend);
  /// Whether this build has the CUDA back end and a GPU is visible.
  static bool has_gpu();

  virtual ~Engine() = default;

  /// Backend::cuda or Backend::host.
  virtual Backend backend() const = 0;
  virtual const Communicator& communicator() const = 0;

  /// Replaces the matrix and drops the preconditioner. Arrays that already lie in the back end's
  /// memory are borrowed: they must outlive the next set_matrix or the engine.
  virtual void set_matrix(const MatrixInput& matrix, const StorageOptions& storage) = 0;
  /// New values for the pattern of the last set_matrix, in its order. A solve needs a new setup.
  virtual void set_values(const double* values) = 0;

  /// y = βy + α·A·x, or with Aᵀ. Where β is 0, y is not read. Needs no setup.
  virtual void multiply(double alpha, const double* x, double beta, double* y, bool transposed) = 0;

  /// An engine for the transpose of the matrix as it is now, which lasts as long as this one. It
  /// needs a setup of its own, and a new one after each change of the matrix.
  virtual Engine& transposed() = 0;

  /// Checks the matrix and builds the preconditioner: from nothing, unless set_values was called
  /// since a setup of the same method, and the options allow reuse. The near-nullspace is copied.
  virtual void setup(const PreconditionerOptions& options, const NearNullspaceInput& near_nullspace,
                     Role role) = 0;
  /// The preconditioner as it is now; a solve that changes the method changes this too.
  virtual const SetupReport& setup_report() const = 0;

  /// z = M·r, after a setup as Role::fixed_operator. z may be r.
  void precondition(const double* r, double* z) { precondition_columns({r}, {z}); }
  /// The same for several columns, of which up to eight share each pass over the matrices.
  virtual void precondition_columns(const std::vector<const double*>& r,
                                    const std::vector<double*>& z) = 0;
  SolveReport solve(const SolveRequest& request, const KrylovOptions& options) {
    return solve_columns(request, 1, 0, 0, options).front();
  }
  /// For the request's b and x and the columns that follow them. Where CG runs and nobody follows
  /// its progress, up to eight columns share each pass over the matrices. The reports' times add up
  /// to the whole.
  virtual std::vector<SolveReport> solve_columns(const SolveRequest& request, int columns,
                                                 Size b_stride, Size x_stride,
                                                 const KrylovOptions& options) = 0;

  virtual Norms measure(const double* x, Size size, const NormOptions& options) = 0;

  /// Zeroed memory of the back end, which must not outlive the engine. Not collective.
  virtual std::shared_ptr<void> allocate(Size bytes) = 0;
  /// Copies between any two kinds of memory. Not collective.
  virtual void copy(void* to, const void* from, Size bytes) = 0;

  /// While on, each kernel is timed alone, which slows the whole. Turning it on clears the profile.
  virtual void set_profiling(bool on) = 0;
  virtual std::vector<ProfileEntry> profile() const = 0;

  /// For tests: the given one of this rank's allocations, counted from now, fails. 0 means none.
  virtual void fail_allocation(Size number) = 0;
};

}  // namespace plinthos
