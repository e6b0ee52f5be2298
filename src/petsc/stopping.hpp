// A KSP's stopping rule as the session's options, and the session's report as the KSP's outcome.
#pragma once

#include "petsc/calls.hpp"
#include "solver/report.hpp"

namespace plinthos::petsc {

/// The options, with the KSP's tolerances and limit.
KrylovOptions with_stopping_rule(KSP ksp, KrylovOptions options);

/// Sets the iterations, the residual's history and the reason, and calls the monitors.
void publish(KSP ksp, const SolveReport& report);

}  // namespace plinthos::petsc
