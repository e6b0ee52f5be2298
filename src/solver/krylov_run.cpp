#include "solver/krylov_run.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

const char* name_of(KrylovMethod method) {
  if (method == KrylovMethod::cg) return "CG";
  if (method == KrylovMethod::bicgstab) return "BiCGStab";
  return method == KrylovMethod::stationary ? "Richardson" : "GMRES";
}

/// A longer cycle of GMRES gains more digits than floats hold, and so would have to restart early.
constexpr int longest_narrow_restart = 12;

}  // namespace

std::unique_ptr<Iteration> make_iteration(const LinearSystem& system, const Attempt& attempt,
                                          const Monitor& monitor) {
  if (const auto narrow =
          system.narrow && !monitor.reads_residuals() ? system.narrow() : std::nullopt) {
    if (attempt.krylov == KrylovMethod::cg) return make_narrow_cg(system, *narrow);
    if (attempt.krylov == KrylovMethod::gmres && attempt.restart <= longest_narrow_restart)
      return make_narrow_gmres(system.exec, *narrow, attempt.restart);
  }
  switch (attempt.krylov) {
    case KrylovMethod::cg:
      return make_cg(system);
    case KrylovMethod::bicgstab:
      return make_bicgstab(system);
    case KrylovMethod::stationary:
      return make_stationary(system);
    default:
      return make_gmres(system, attempt.restart);
  }
}

void run_krylov(Refinement& refinement, const LinearSystem& system, const Attempt& attempt,
                SolveReport& report, Monitor::Judge judge) {
  const Size bytes_before = system.exec.usage().bytes;
  std::unique_ptr<Iteration> iteration;
  if (!refinement.has_converged())
    iteration = make_iteration(system, attempt, refinement.monitor());
  const Size bytes = system.exec.usage().bytes - bytes_before;
  if (iteration) report.status = refinement.run(*iteration, attempt.stagnation, std::move(judge));
  report.krylov = name_of(attempt.krylov);
  report.krylov_method = attempt.krylov;
  report.restart = attempt.restart;
  report.krylov_bytes = larger(report.krylov_bytes, bytes);
}

}  // namespace plinthos::PLINTHOS_BACKEND
