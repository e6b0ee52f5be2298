#pragma once

#include <array>

#include "sparse/host_matrix.hpp"

namespace plinthos::amgx {

using Extents = std::array<int, 3>;

/// One rank's box of `points` in a grid of `boxes`, for the 7-point Dirichlet Laplacian. Points and
/// boxes are both numbered with x fastest.
HostMatrix laplacian_box(const Extents& points, const Extents& boxes, int rank, int ranks);

}  // namespace plinthos::amgx
