// Several methods as one: added, z = Σ M_k·r, or one after another, z += M_k·(r − A·z).
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective.
std::unique_ptr<Preconditioner> make_composite(const Builder& build, const Composite& method,
                                               const Problem& problem);

}  // namespace plinthos::PLINTHOS_BACKEND
