// From the caller's gradient, curl and coordinates to a checked de Rham complex.
#pragma once

#include <memory>

#include "coarsening/de_rham.hpp"
#include "sparse/input.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective. Null if neither a gradient nor a curl is given.
std::shared_ptr<const DeRham> import_de_rham(const Exec& exec, const Matrix& A,
                                             const NearNullspaceInput& input);

}  // namespace plinthos::PLINTHOS_BACKEND
