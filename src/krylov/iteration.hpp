// The Krylov methods. Their scalars stay in the back end's memory; the host reads one residual an
// iteration.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "comm/communicator.hpp"
#include "exec/exec.hpp"
#include "krylov/monitor.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Matrix;

/// Collective: y = op(x), in the back end's memory. y is never x.
using LinearMap = std::function<void(const double* x, double* y)>;

struct LinearSystem {
  const Exec& exec;
  const Communicator& comm;
  Size size;
  LinearMap matrix;
  LinearMap preconditioner;
  const Matrix* entries = nullptr;  ///< of the matrix, if it has any: they give a truer residual
};

class Iteration {
 public:
  virtual ~Iteration() = default;
  /// Collective: sets x ≈ A⁻¹r for an r of norm 1, which it may overwrite. It allocates nothing.
  /// It returns the monitor's verdict, a breakdown, or nothing at the end of a restart cycle.
  virtual std::optional<Status> run(double* r, double* x, Monitor& monitor) = 0;
};

/// Conjugate gradients in the flexible form, which bears a preconditioner that varies slightly.
std::unique_ptr<Iteration> make_cg(const LinearSystem& system);
/// The same on a system of batch_columns interleaved columns, each with a monitor, or a null one if
/// it is not in use. It ends when every column has its verdict.
void run_batch_cg(const LinearSystem& system, double* r, double* x,
                  const std::array<Monitor*, batch_columns>& monitors);
/// One cycle of flexible GMRES.
std::unique_ptr<Iteration> make_gmres(const LinearSystem& system, int restart);
/// Right-preconditioned BiCGStab.
std::unique_ptr<Iteration> make_bicgstab(const LinearSystem& system);
/// The preconditioner as a solver.
std::unique_ptr<Iteration> make_stationary(const LinearSystem& system);

}  // namespace plinthos::PLINTHOS_BACKEND
