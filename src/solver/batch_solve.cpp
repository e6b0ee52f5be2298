#include "solver/batch_solve.hpp"

#include "exec/primitives.hpp"

namespace plinthos::PLINTHOS_BACKEND {

void solve_together(Solver& solver, const std::vector<Refinement*>& refinements,
                    const KrylovOptions& options) {
  // A batch costs as much as three or four single solves, however few of its columns are in use.
  if (refinements.size() < batch_columns / 2 || refinements.front()->monitor().reads_residuals())
    return;
  Preconditioner& M = solver.preconditioner();
  const Attempt attempt = solver.current_attempt(options);
  const Matrix& A = solver.system().matrix();
  if (attempt.krylov != KrylovMethod::cg || !M.traits().takes_batches ||
      A.comm().any(A.scalar_rows() * batch_columns > largest_index))
    return;
  const std::shared_ptr<void> gives_room_back(nullptr, [&](void*) { M.reserve_batches(false); });
  M.reserve_batches(true);
  Refinement::run_together(refinements, solver.linear_system(batch_columns), attempt.stagnation);
}

}  // namespace plinthos::PLINTHOS_BACKEND
