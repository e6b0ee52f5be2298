// A whole matrix in the layouts that cuSPARSE takes, with 32-bit indices.
#pragma once

#include "sparse/host_matrix.hpp"

namespace plinthos::benchmark {

struct Layout {
  HostArray<Index> offsets;
  HostArray<Index> columns;
  HostArray<double> values;
};

/// The scalar rows in sliced ELL form, padded with the column −1. A height of 1 gives CSR.
Layout in_slices(const HostMatrix& A, int height);

}  // namespace plinthos::benchmark
