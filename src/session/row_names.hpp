// The engine's errors count rows from 0, rank after rank. A front names them as its caller does.
#pragma once

#include <functional>
#include <string>

#include "comm/communicator.hpp"
#include "exec/error.hpp"

namespace plinthos {

/// The caller's names for this rank's rows of one input.
struct RowNames {
  Size rows = 0;
  std::function<std::string(Size i)> name;  ///< such as "global row 17"
};

using RowNamesOf = std::function<RowNames(ErrorObject)>;

/// Runs a collective call of the engine, whose InputError then names its row as the caller does.
void naming_rows(const Communicator& comm, const RowNamesOf& names_of,
                 const std::function<void()>& call);

/// What follows the name of a rank's scalar row i, which lies in `block_row`.
std::string place_in_block(Size i, int block_size, GlobalIndex block_row);

}  // namespace plinthos
