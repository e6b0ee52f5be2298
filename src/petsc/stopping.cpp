#include "petsc/stopping.hpp"

#include <petsc/private/kspimpl.h>

#include <algorithm>
#include <limits>

namespace plinthos::petsc {
namespace {

/// As a smoother does, it is to make so many iterations whatever the residual.
bool skips_the_test(KSP ksp) {
  return ksp->normtype == KSP_NORM_NONE || ksp->converged == KSPConvergedSkip;
}

/// Null under a test of the program's own.
const KSPConvergedDefaultCtx* default_test(KSP ksp) {
  return ksp->converged == KSPConvergedDefault ? static_cast<KSPConvergedDefaultCtx*>(ksp->cnvP)
                                               : nullptr;
}

ResidualScale scale_of(KSP ksp) {
  const KSPConvergedDefaultCtx* test = default_test(ksp);
  if (test != nullptr && test->initialrtol == PETSC_TRUE) return ResidualScale::initial_residual;
  if (test != nullptr && test->mininitialrtol == PETSC_TRUE) return ResidualScale::automatic;
  return ResidualScale::prepared_rhs;
}

KSPConvergedReason reason_of(KSP ksp, const SolveReport& report) {
  if (report.status == Status::breakdown) return KSP_DIVERGED_BREAKDOWN;
  if (skips_the_test(ksp)) return KSP_CONVERGED_ITS;
  if (report.converged())
    return ksp->rnorm <= ksp->abstol ? KSP_CONVERGED_ATOL : KSP_CONVERGED_RTOL;
  if (report.status == Status::stagnation) return KSP_DIVERGED_BREAKDOWN;
  const KSPConvergedDefaultCtx* test = default_test(ksp);
  return test != nullptr && test->convmaxits == PETSC_TRUE ? KSP_CONVERGED_ITS : KSP_DIVERGED_ITS;
}

/// Only the last iterate is left, so before it the monitor of the true residual prints the
/// iteration's own norm alone.
void call_monitors(KSP ksp, bool is_last) {
  const auto address = [](auto function) { return reinterpret_cast<void (*)()>(function); };
  for (PetscInt k = 0; k < ksp->numbermonitors; ++k) {
    void* context = ksp->monitorcontext[k];
    if (!is_last && address(ksp->monitor[k]) == address(KSPMonitorTrueResidual)) {
      check(KSPMonitorResidual(ksp, ksp->its, ksp->rnorm,
                               static_cast<PetscViewerAndFormat*>(context)));
    } else {
      check(ksp->monitor[k](ksp, ksp->its, ksp->rnorm, context));
    }
  }
}

}  // namespace

KrylovOptions with_stopping_rule(KSP ksp, KrylovOptions options) {
  options.max_iterations =
      static_cast<int>(std::min<PetscInt>(ksp->max_it, std::numeric_limits<int>::max()));
  options.tolerance = ksp->rtol;
  options.absolute_tolerance = ksp->abstol;
  if (options.scale == ResidualScale::automatic) options.scale = scale_of(ksp);
  if (ksp->rtol == 0) {
    options.scale = ResidualScale::none;
    options.tolerance = ksp->abstol;
  }
  if (skips_the_test(ksp)) {
    options.tolerance = 0;
    options.detects_stalls = false;
    options.keeps_last_iterate = true;
  }
  return options;
}

void publish(KSP ksp, const SolveReport& report) {
  for (std::size_t k = 0; k < report.norms.size(); ++k) {
    ksp->its = static_cast<PetscInt>(k);
    ksp->rnorm = report.norms[k].front();
    if (k == 0) ksp->rnorm0 = ksp->rnorm;
    check(KSPLogResidualHistory(ksp, ksp->rnorm));
    call_monitors(ksp, k + 1 == report.norms.size());
  }
  if (report.iterations == 0) {  // rows with a lone diagonal entry have been solved even so
    const Owned<Vec> r = own(get<Vec>(KSPBuildResidual, ksp, nullptr, nullptr));
    ksp->rnorm = get<PetscReal>(VecNorm, r.get(), NORM_2);
  }
  ksp->reason = reason_of(ksp, report);
}

}  // namespace plinthos::petsc
