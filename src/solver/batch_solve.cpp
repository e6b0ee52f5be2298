#include "solver/batch_solve.hpp"

#include "exec/primitives.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A batch costs as much as three or four single columns, however few of its own are in use.
constexpr std::size_t fewest_in_batch = batch_columns / 2;

bool takes_batches(Solver& solver) {
  const Matrix& A = solver.system().matrix();
  return solver.preconditioner().traits().takes_batches &&
         !A.comm().any(A.scalar_rows() * batch_columns > largest_index);
}

void scale_batch(const Exec& exec, const Array<double>* factors, Array<double>& batch) {
  if (factors == nullptr) return;
  for_each(exec, "scale batch", batch.size(),
           [factor = factors->data(), x = batch.data()] PLINTHOS_DEVICE(Size k) {
             x[k] *= factor[k / batch_columns];
           });
}

void precondition_batch(const Exec& exec, Solver& solver, const double* const* r, double* const* z,
                        int count) {
  PreparedSystem& system = solver.system();
  const Size size = system.matrix().scalar_rows();
  std::vector<Array<double>> inputs(count);
  std::vector<Array<double>> staged(count);  // results on their way to another kind of memory
  Batch from{};
  Batch to{};
  for (int c = 0; c < count; ++c) {
    inputs[c] = reach(exec, r[c], size);
    from.columns[c] = inputs[c].data();
    if (!exec.holds(z[c])) staged[c] = Array<double>(exec, size);
    to.columns[c] = staged[c].empty() ? z[c] : staged[c].data();
  }
  Array<double> in(exec, size * batch_columns);
  Array<double> out(exec, in.size());
  solver.preconditioner().reserve_batches(true);
  system.reserve(batch_columns);
  system.matrix().comm().checkpoint();

  interleave(exec, from, in);
  scale_batch(exec, system.preparation().row_scale, in);
  system.precondition(solver.preconditioner(), in.data(), out.data(), batch_columns);
  scale_batch(exec, system.preparation().column_scale, out);
  separate(exec, out, to);
  for (int c = 0; c < count; ++c) exec.copy(z[c], staged[c].data(), staged[c].bytes());
}

}  // namespace

void solve_together(Solver& solver, const std::vector<Refinement*>& refinements,
                    const KrylovOptions& options) {
  if (refinements.size() < fewest_in_batch || refinements.front()->monitor().reads_residuals())
    return;
  Preconditioner& M = solver.preconditioner();
  const Attempt attempt = solver.current_attempt(options);
  if (attempt.krylov != KrylovMethod::cg || !takes_batches(solver)) return;
  const std::shared_ptr<void> gives_room_back(nullptr, [&](void*) { M.reserve_batches(false); });
  M.reserve_batches(true);
  Refinement::run_together(refinements, solver.linear_system(batch_columns), attempt.stagnation);
}

std::size_t precondition_together(const Exec& exec, Solver& solver,
                                  const std::vector<const double*>& r,
                                  const std::vector<double*>& z) {
  if (r.size() < fewest_in_batch || !takes_batches(solver)) return 0;
  std::size_t done = 0;
  while (r.size() - done >= fewest_in_batch) {
    const auto count = static_cast<int>(smaller<std::size_t>(batch_columns, r.size() - done));
    precondition_batch(exec, solver, &r[done], &z[done], count);
    done += count;
  }
  return done;
}

}  // namespace plinthos::PLINTHOS_BACKEND
