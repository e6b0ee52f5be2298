// Recognising incompressible flow in stabilised elements of equal order. Each node holds a velocity
// and a pressure. The pressure's own block is a symmetric Laplacian, and its couplings to the
// velocity are skew, as a divergence and a gradient are.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective, from a sample of the nodes.
bool is_stabilised_flow(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
