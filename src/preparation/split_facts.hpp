// Measuring the blocks of a saddle point, for the choice of its method.
#pragma once

#include "coarsening/split_system.hpp"
#include "policy/coupled_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. `last` are the facts of other values on the same pattern, if there are any.
SplitFacts examine_split(const Exec& exec, const SplitSystem& split,
                         const std::optional<SplitFacts>& last);

}  // namespace plinthos::PLINTHOS_BACKEND
