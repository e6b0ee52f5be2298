// A sparse matrix that comes with a system and need not be square, in any text format.
#pragma once

#include <string>

#include "io/stored_system.hpp"

namespace plinthos::io {

/// The rows that such a file must have, and this rank's part of them.
struct RectangleRows {
  GlobalIndex total;
  RowRange own;
  std::string description;  ///< as in "the gradient needs a row for each edge"
};

/// The ranks get even shares of the columns.
HostRectangle read_rectangle(const std::string& path, const RectangleRows& rows, int rank,
                             int ranks);

}  // namespace plinthos::io
