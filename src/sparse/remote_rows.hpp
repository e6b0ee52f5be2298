// Moving rows of a matrix between ranks, within the back end's memory.
#pragma once

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: A's rows followed by those of the halo's ghosts. Without ghosts it borrows A.
Matrix with_ghost_rows(const Exec& exec, const Matrix& A, const Halo& halo);

/// Collective: B with the rows that A·B reads, and with the halo of that product.
Matrix right_factor(const Exec& exec, const Matrix& A, const Matrix& B);

/// Collective, for a transpose: A's rows followed by the other ranks' that have an entry in this
/// rank's columns. Only those columns keep their meaning, and the result's halo is of its rows.
Matrix with_rows_in_owned_columns(const Exec& exec, const Matrix& A);

}  // namespace plinthos::PLINTHOS_BACKEND
