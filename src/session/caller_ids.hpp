// The engine counts rows from 0, one rank's after another's. An error names them as the caller
// does.
#pragma once

#include <functional>

#include "comm/communicator.hpp"
#include "exec/error.hpp"

namespace plinthos {

/// The caller's id for this rank's row i. It is called only when there is an error to report.
using RowIds = std::function<GlobalIndex(Size i)>;

/// Without `block_rows`, the caller counts as the engine does.
struct CallerIds {
  RowIds block_rows = {};
  RowIds equations = {};    ///< of A and b; by default, block row × block size + component
  RowIds unknowns = {};     ///< of x and the near-nullspace; by default, the equations'
  RowIds coordinates = {};  ///< by default, the engine's numbers
  bool are_local = false;   ///< the ids mean something only on their own rank
};

/// This rank's share of each kind of row.
struct RowCounts {
  Size unknowns = 0;
  int block_size = 1;
  Size coordinates = 0;
};

/// Collective: the error, with the caller's name for its row if it has a row.
ErrorData with_row_named(ErrorData error, const Communicator& comm, const CallerIds& ids,
                         const RowCounts& counts);

}  // namespace plinthos
