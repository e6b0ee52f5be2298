// Subspace correction: z = P·M·R·r, where M is any method for R·A·P.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
std::unique_ptr<Preconditioner> make_subspace(const Builder& build, const Subspace& method,
                                              const Problem& problem);

}  // namespace plinthos::PLINTHOS_BACKEND
