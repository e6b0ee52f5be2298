// Multigrid as a preconditioner.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
std::unique_ptr<Preconditioner> make_multigrid(const Builder& build, const Multigrid& method,
                                               const Problem& problem);

}  // namespace plinthos::PLINTHOS_BACKEND
