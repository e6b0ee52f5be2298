// The method for edge and face elements.
#pragma once

#include "method/method.hpp"
#include "policy/options.hpp"

namespace plinthos {

/// The user's options for multigrid go to the nodal hierarchy. Its smoother and precision serve on
/// the edges and faces too.
AuxiliarySpace auxiliary_space_method(const MultigridOptions& options, Role role);

}  // namespace plinthos
