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
#include "sparse/narrow_form.hpp"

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

/// What a Krylov method's steps need of a system whose vectors have entries V.
template <class V>
struct Operators {
  const Exec& exec;
  const Communicator& comm;
  Size size;
  std::function<void(const V* x, V* y)> matrix;
  /// Returns where M·r is: in `room`, or in a vector of the preconditioner's own.
  std::function<const V*(const V* r, V* room)> preconditioner;
  V* input = nullptr;          ///< if there is one, the preconditioner reads it in the place of r
  const V* weights = nullptr;  ///< if there are any, ‖r‖² is Σ weight_i·r_i²
};

/// The problem that the preconditioner was built for, and its form in floats.
struct NarrowProblem {
  const Matrix& A;
  NarrowForm form;
  /// x = what `solve`, a map for the problem, makes of the system's r.
  std::function<void(const LinearMap& solve, const double* r, double* x)> around;
  /// Collective: the system's product in doubles is to be used often after all.
  std::function<void()> prepare_doubles;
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
  /// That of the current preconditioner, if it has one.
  std::function<std::optional<NarrowProblem>()> narrow = {};

  Operators<double> operators(const LinearMap& product) const {
    return {exec, comm, size, product, [M = preconditioner](const double* r, double* z) {
              M(r, z);
              return z;
            }};
  }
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
/// These two work in floats, and give the monitor no residual vector. See narrow_system.hpp.
/// CG may go on in doubles, and then allocates once, on all ranks at the same step.
std::unique_ptr<Iteration> make_narrow_cg(const LinearSystem& system, NarrowProblem problem);
std::unique_ptr<Iteration> make_narrow_gmres(const Exec& exec, NarrowProblem problem, int restart);
/// Right-preconditioned BiCGStab.
std::unique_ptr<Iteration> make_bicgstab(const LinearSystem& system);
/// The preconditioner as a solver.
std::unique_ptr<Iteration> make_stationary(const LinearSystem& system);

}  // namespace plinthos::PLINTHOS_BACKEND
