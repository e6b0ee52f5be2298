#pragma once

#include <vector>

#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Colouring {
  Array<Index> of_row;
  std::vector<Array<Index>> rows;  ///< of each colour
};

/// Colours this rank's rows so that few coupled ones share a colour: none, if the pattern is
/// symmetric and 64 colours do.
Colouring colour_rows(const Exec& exec, const Csr& A);

}  // namespace plinthos::PLINTHOS_BACKEND
