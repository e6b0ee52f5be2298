#include "solver/krylov_run.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

const char* name_of(KrylovMethod method) {
  if (method == KrylovMethod::cg) return "CG";
  if (method == KrylovMethod::bicgstab) return "BiCGStab";
  return method == KrylovMethod::stationary ? "Richardson" : "GMRES";
}

std::unique_ptr<Iteration> make_iteration(const LinearSystem& system, const Attempt& attempt) {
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

}  // namespace

void run_krylov(Refinement& refinement, const LinearSystem& system, const Attempt& attempt,
                SolveReport& report) {
  report.krylov = name_of(attempt.krylov);
  report.krylov_method = attempt.krylov;
  report.restart = attempt.restart;
  if (refinement.has_converged()) return;
  const Size bytes_before = system.exec.usage().bytes;
  const std::unique_ptr<Iteration> iteration = make_iteration(system, attempt);
  report.krylov_bytes = larger(report.krylov_bytes, system.exec.usage().bytes - bytes_before);
  report.status = refinement.run(*iteration, attempt.stagnation);
}

}  // namespace plinthos::PLINTHOS_BACKEND
