// What a solver prints. The tables keep the labels and the columns that scripts look for in AMGX's.
#pragma once

#include "amgx/plan.hpp"

namespace plinthos::amgx {

/// Before the first setup.
std::string introduction(const Config& config, const Plan& plan);
std::string setup_statistics(const Config& config, const SetupReport& setup);
std::string solve_statistics(const Config& config, const SetupReport& setup,
                             const SolveReport& solve);

}  // namespace plinthos::amgx
