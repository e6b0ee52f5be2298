#pragma once

#include "sparse/input.hpp"
#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: the caller's matrix in the back end's memory, with checked offsets and local
/// columns. Its entries keep their order, so its rows may be unsorted. It is square unless this
/// rank's share of the columns is given. An error about a column calls it `name`.
Matrix import_matrix(const Exec& exec, const Communicator& comm, const MatrixInput& input,
                     std::optional<Index> owned_columns = {}, const char* name = "the matrix");

/// The caller's values for the pattern of A.
Array<double> import_values(const Exec& exec, const Csr& A, const double* values);

}  // namespace plinthos::PLINTHOS_BACKEND
