// Runs the Krylov method of one attempt.
#pragma once

#include "krylov/refinement.hpp"
#include "policy/attempt.hpp"
#include "solver/report.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::unique_ptr<Iteration> make_iteration(const LinearSystem& system, const Attempt& attempt,
                                          const Monitor& monitor);

/// Collective: until the solve has converged or the attempt can do no more. The report gets the
/// Krylov method, the memory of its vectors and the status.
void run_krylov(Refinement& refinement, const LinearSystem& system, const Attempt& attempt,
                SolveReport& report, Monitor::Judge judge = {});

}  // namespace plinthos::PLINTHOS_BACKEND
