// Measuring the blocks of a saddle point, for the choice of its method.
#pragma once

#include "coarsening/split_system.hpp"
#include "policy/coupled_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
SplitFacts examine_split(const Exec& exec, const SplitSystem& split);

}  // namespace plinthos::PLINTHOS_BACKEND
