// The engine's errors count rows from 0, rank after rank. A front names them as its caller does.
#pragma once

#include <functional>
#include <string>

#include "comm/communicator.hpp"

namespace plinthos {

/// The caller's name for this rank's row i, such as "global row 17".
using RowName = std::function<std::string(Size i)>;

/// A message of the engine's, with the caller's name for the row in it, if there is one. This rank
/// has `rows` of that kind. Collective.
std::string with_row_name(std::string message, const Communicator& comm, Size rows,
                          const RowName& name);

/// What follows the name of a rank's scalar row i, which lies in `block_row`.
std::string place_in_block(Size i, int block_size, GlobalIndex block_row);

}  // namespace plinthos
