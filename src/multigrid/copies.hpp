// Several copies of one scalar matrix, which share a cycle as the columns of a small batch.
#pragma once

#include "sparse/input.hpp"
#include "sparse/vector_view.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The interleaved columns of that cycle.
constexpr int columns_for(int copies) {
  return copies > 1 ? copy_columns : 1;
}

/// y = factor·diag(d)·x, from x's number of interleaved columns to y's. Further ones are zero.
void scale_copies(const Exec& exec, const Array<double>& d, double factor, ConstVector x,
                  int x_columns, Vector y, int y_columns);

}  // namespace plinthos::PLINTHOS_BACKEND
