#include "solver/solver.hpp"

#include "exec/error.hpp"
#include "multigrid/multigrid.hpp"
#include "sparse/examine.hpp"
#include "sparse/regroup.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// How many of A's block rows make one node.
int rows_per_node(const Matrix& A, std::optional<int> block_size) {
  const int size = block_size.value_or(A.height);
  if (size == 1) return 1;
  if (size < 1 || size > largest_block_size || size % A.height != 0) {
    throw InputError(text("the block size (number of equations) is ", size,
                          ", but must be a multiple of the matrix's own, ", A.height,
                          ", and at most ", largest_block_size));
  }
  if (A.scalar_rows() % size != 0) {
    throw InputError(text("the block size (number of equations) is ", size,
                          ", which does not divide the ", A.scalar_rows(), " rows"));
  }
  return size / A.height;
}

Modes near_nullspace_of(const Exec& exec, const Matrix& A, const NearNullspaceInput& input) {
  if (A.comm().any(input.modes.columns > 0)) return import_modes(exec, A, input.modes);
  if (A.comm().any(input.coordinates.columns > 0))
    return rigid_body_modes(exec, A, input.coordinates);
  return {};
}

}  // namespace

const char* to_string(Storage storage) {
  if (storage == Storage::fp16) return "fp16";
  return storage == Storage::fp32 ? "fp32" : "fp64";
}

Solver::Solver(const Exec& exec, const Matrix& A, const PreconditionerOptions& options,
               const NearNullspaceInput& near_nullspace, Role role)
    : exec_(exec) {
  const int factor = rows_per_node(A, options.block_size);
  A_ = factor > 1 ? regroup(exec, A, factor) : A.with(A.borrow());
  MatrixFacts facts = examine(exec, A_);
  if (!facts.is_tidy) {
    A_ = regroup(exec, A, 1);
    facts = examine(exec, A_);
  }
  modes_ = near_nullspace_of(exec, A_, near_nullspace);
  rungs_ = plan_ladder(facts, options, role);
  preconditioner();
}

Preconditioner& Solver::preconditioner() {
  if (!preconditioner_)
    preconditioner_ = std::make_unique<Multigrid>(exec_, A_, modes_, rungs_[rung_].recipe);
  return *preconditioner_;
}

bool Solver::climb() {
  if (rung_ + 1 == rungs_.size()) return false;
  if (!rungs_[++rung_].keeps_preconditioner) preconditioner_.reset();
  return true;
}

void Solver::solve(Refinement& refinement, LinearSystem system, const KrylovOptions& options,
                   SolveReport& report) {
  for (;;) {
    Preconditioner& M = preconditioner();
    system.preconditioner = [&M](const double* r, double* z) { M.apply(r, z); };
    run_rung(refinement, system, adapt(rungs_[rung_], options, rung_ + 1 == rungs_.size()), report);
    const bool is_stuck = report.status == Status::stagnation || report.status == Status::breakdown;
    if (!is_stuck || refinement.is_at_rounding_level()) return;
    const std::string failure =
        text(report.krylov, " with ", M.description().method, " in ",
             to_string(M.description().storage), " ended in ", to_string(report.status),
             " at iteration ", refinement.monitor().iterations());
    if (!climb()) return;
    const Description& next = preconditioner().description();
    report.notes.push_back(
        text(failure, "; changed to ", next.method, " in ", to_string(next.storage), "."));
  }
}

void run_rung(Refinement& refinement, const LinearSystem& system, const Rung& rung,
              SolveReport& report) {
  std::unique_ptr<Method> method;
  if (rung.krylov == KrylovMethod::cg) {
    report.krylov = "CG";
    method = make_cg(system);
  } else if (rung.krylov == KrylovMethod::bicgstab) {
    report.krylov = "BiCGStab";
    method = make_bicgstab(system);
  } else if (rung.krylov == KrylovMethod::stationary) {
    report.krylov = "Richardson";
    method = make_stationary(system);
  } else {
    report.krylov = "GMRES";
    method = make_gmres(system, rung.restart);
  }
  report.status = refinement.run(*method, rung.patience);
}

}  // namespace plinthos::PLINTHOS_BACKEND
