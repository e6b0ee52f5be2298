// A preset with the user's options in it.
#pragma once

#include "method/method.hpp"
#include "policy/options.hpp"

namespace plinthos {

/// `given_levels` of the caller's own transfers go before the preset's coarsening.
Multigrid customise(Multigrid preset, const MultigridOptions& options, int given_levels, Role role);

/// Whether they leave nothing of a saddle point's own smoother or prolongator.
bool sets_smoother_or_transfers(const MultigridOptions& options);

/// Whether they name a method, rather than only tune the automatic one.
bool sets_method(const PreconditionerOptions& options);

}  // namespace plinthos
