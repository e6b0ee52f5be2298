// Checks an application's block CSR arrays, and brings them to the engine's numbering.
#pragma once

#include <optional>
#include <vector>

#include "Plinthos_BlockCrsArrays.hpp"
#include "session/session.hpp"
#include "sparse/host_matrix.hpp"
#include "sparse/input_checks.hpp"

namespace plinthos {

struct ArrayMatrix {
  HostMatrix matrix;
  GlobalIndex index_base = 0;  ///< the application's number for the first row of all
  /// Where an owner was given for each row, the application's numbers for this rank's.
  std::optional<std::vector<GlobalIndex>> row_ids;
};

/// Collective. An InputError names rows and columns as the application does.
ArrayMatrix read_arrays(Session& session, const Plinthos::BlockCrsArrays& arrays);

/// A copy of values that lie in any kind of memory. Not collective.
HostArray<double> fetch_values(Session& session, const double* values, Size count);

/// The way back: arrays that point into `matrix`.
Plinthos::BlockCrsArrays as_arrays(const HostMatrix& matrix, MPI_Comm comm);

}  // namespace plinthos
