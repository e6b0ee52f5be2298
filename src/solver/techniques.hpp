// From a rung of the ladder to its preconditioner.
#pragma once

#include <memory>

#include "smoothers/preconditioner.hpp"
#include "solver/ladder.hpp"
#include "solver/problem.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. The problem must meet the rung's precondition, and the result may borrow from it.
std::unique_ptr<Preconditioner> build_preconditioner(const Exec& exec, Problem& problem,
                                                     const Rung& rung);

}  // namespace plinthos::PLINTHOS_BACKEND
