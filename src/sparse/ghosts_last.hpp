#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A row that is sorted by its global columns starts with the ghosts of lower ranks, whose local
/// numbers come after the owned ones. This moves them there, which is far quicker than sorting. It
/// borrows A if no row needs that, and else A's offsets. Not collective.
Matrix with_ghosts_last(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
