// The Krylov methods. Their scalars stay in the back end's memory; the host reads one residual an
// iteration.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "comm/communicator.hpp"
#include "exec/exec.hpp"
#include "krylov/monitor.hpp"
#include "sparse/fixed_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: y = op(x), in the back end's memory. y is never x.
using LinearMap = std::function<void(const double* x, double* y)>;

/// How a system stands to the caller's A: its matrix is row_scale·A·column_scale. Each of these is
/// null on all ranks or on none.
struct Preparation {
  const FixedRows* fixed = nullptr;
  const Array<double>* row_scale = nullptr;
  const Array<double>* column_scale = nullptr;
  /// The reciprocals of its rows' norms, where those differ widely.
  const Array<double>* equilibration = nullptr;
};

struct LinearSystem {
  const Exec& exec;
  const Communicator& comm;
  Size size;
  LinearMap matrix;
  LinearMap preconditioner;
  const Matrix* entries = nullptr;  ///< of the caller's A, if it has any: they give the residual
  LinearMap callers_matrix = {};    ///< without entries, where it is not `matrix`
  Preparation preparation = {};
  /// Those that the current preconditioner gives the squares of the residual, if it has any.
  std::function<std::optional<const double*>()> weights = {};
  /// If set, it takes the matrix's place for the vector that the preconditioner has just made.
  LinearMap image = {};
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
