#include "solver/solve_call.hpp"

#include <deque>

#include "exec/stopwatch.hpp"
#include "policy/plan.hpp"
#include "solver/batch_solve.hpp"
#include "solver/krylov_run.hpp"
#include "solver/matrix_free.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The caller's function, on vectors in the back end's memory.
LinearMap on_host_vectors(const SolveCall& call, const HostOperator& function) {
  const Size size = is_gpu ? call.request.size : 0;
  const auto buffer = std::make_shared<std::vector<double>>(2 * size);
  return [&call, &function, buffer, size](const double* x, double* y) {
    double* host_y = is_gpu ? buffer->data() + size : y;
    call.exec.copy(buffer->data(), x, size * Size{sizeof(double)});
    function(is_gpu ? buffer->data() : x, host_y);
    call.exec.copy(y, host_y, size * Size{sizeof(double)});
    call.comm.checkpoint();  // the function may have thrown on another rank
  };
}

/// With the caller's own matrix or preconditioner in it, the system cannot be scaled.
LinearSystem make_system(const SolveCall& call) {
  const SolveRequest& request = call.request;
  const bool is_own = request.matrix || request.preconditioner;
  LinearSystem system = is_own ? LinearSystem{call.exec, call.comm, request.size, {}, {}}
                               : call.solver->linear_system();
  if (request.matrix) {
    system.matrix = on_host_vectors(call, request.matrix);
  } else {
    system.entries = &call.matrix->as_given();
    system.preparation = call.prepared->preparation();
  }
  if (request.preconditioner) {
    system.preconditioner = on_host_vectors(call, request.preconditioner);
  } else if (is_own) {
    call.solver->preconditioner();
    system.preconditioner = [&call](const double* r, double* z) {
      call.solver->precondition(r, z);
    };
  }
  if (is_own && !request.matrix) {
    system.matrix = [&exec = call.exec, &A = call.matrix->packed()](const double* x, double* y) {
      apply(exec, A, x, y);
    };
    system.preparation.row_scale = system.preparation.column_scale = nullptr;
  }
  return system;
}

/// One right-hand side on its way.
struct Column {
  Array<double> b;
  std::optional<Refinement> refinement;
  SolveReport report;
};

void finish(const SolveCall& call, const LinearSystem& system, Column& column) {
  Refinement& refinement = *column.refinement;
  SolveReport& report = column.report;
  Findings findings;
  if (call.request.preconditioner) {
    run_krylov(refinement, system, with_krylov_options({}, call.options, true), report);
    findings.is_at_rounding_floor = refinement.is_at_rounding_floor();
    findings.has_own_preconditioner = true;
  } else {
    findings = call.solver->solve(refinement, system, call.options, report);
  }
  report.iterations = refinement.monitor().iterations();
  report.history = refinement.monitor().history();
  report.norms = refinement.monitor().norms();
  report.residual = refinement.reported_residual();
  if (call.solver != nullptr) {
    for (std::string& note :
         call.solver->system().unused_input(call.solver->method(), call.solver->traits()))
      report.notes.push_back(std::move(note));
  }
  if (report.converged()) return;
  for (std::string& note : advice(report.status, findings, call.options))
    report.notes.push_back(std::move(note));
}

/// Solves up to batch_columns columns, and leaves their solutions in the back end's memory.
void solve_batch(const SolveCall& call, const std::vector<Column*>& batch,
                 const std::vector<Array<double>>& guesses) {
  const LinearSystem plain = make_system(call);
  const bool probes = call.request.matrix && (call.options.scale == ResidualScale::automatic ||
                                              call.options.scale == ResidualScale::prepared_rhs);
  const std::optional<Array<double>> factors = probes ? probe_equilibration(plain) : std::nullopt;
  // Scaled rows would spoil the symmetry that CG needs, so there they only enter the stopping rule.
  const bool scales_rows =
      factors && call.solver == nullptr && call.options.method != KrylovMethod::cg;
  LinearSystem system = scales_rows ? with_scaled_rows(plain, *factors) : plain;
  if (factors && !scales_rows) system.preparation.equilibration = &*factors;
  std::vector<Refinement*> refinements;
  for (std::size_t c = 0; c < batch.size(); ++c) {
    const double unused = 0;  // every rank must know that there is a guess, also an empty one
    const double* guess = guesses[c].empty() ? &unused : guesses[c].data();
    refinements.push_back(&batch[c]->refinement.emplace(
        system, batch[c]->b.data(), call.request.guess_is_zero ? nullptr : guess, call.options,
        call.request.progress));
  }
  // Interleaved progress would confuse whoever follows it.
  if (call.matrix != nullptr && call.solver != nullptr && !call.request.progress) {
    solve_together(*call.solver, refinements, call.options);
  }
  // Each ends with the norm of its residual, which is the checkpoint before x is written.
  for (Column* column : batch) finish(call, system, *column);
  call.exec.wait();
}

}  // namespace

std::vector<SolveReport> SolveCall::run(int columns, Size b_stride, Size x_stride) const {
  std::vector<SolveReport> reports;
  std::vector<Array<double>> solutions;  // x stays as it is until every column has been accepted
  const Stopwatch whole{};
  for (int first = 0; first < columns; first += batch_columns) {
    std::deque<Column> batch(smaller(batch_columns, columns - first));
    std::vector<Column*> members;
    std::vector<Array<double>> guesses;
    for (Column& column : batch) {
      const Size c = first + static_cast<Size>(members.size());
      column.b = reach(exec, request.b + c * b_stride, request.size);
      guesses.push_back(
          reach(exec, request.x + c * x_stride, request.guess_is_zero ? 0 : request.size));
      members.push_back(&column);
    }
    const Traffic before = comm.traffic();
    const Stopwatch clock{};
    solve_batch(*this, members, guesses);
    const double seconds = clock.seconds();
    batch.front().report.traffic = comm.traffic() - before;
    for (Column& column : batch) {
      column.report.seconds = seconds / static_cast<double>(batch.size());
      column.report.peak_bytes = exec.usage().peak_bytes;
      reports.push_back(std::move(column.report));
      solutions.push_back(std::move(*column.refinement).take_solution());
    }
  }
  double solve_seconds = 0;
  for (int c = 0; c < columns; ++c) {
    exec.copy(request.x + c * x_stride, solutions[c].data(), solutions[c].bytes());
    solve_seconds += reports[c].seconds;
  }
  const double transfer_seconds = whole.seconds() - solve_seconds;
  for (SolveReport& report : reports) report.transfer_seconds = transfer_seconds / columns;
  return reports;
}

}  // namespace plinthos::PLINTHOS_BACKEND
