#pragma once

#include <functional>

#include "sparse/block_diagonal.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A cycle's own form of its problem: Â·x̂ = gain·left·b in floats, with x = right·x̂ / gain. It
/// borrows from the cycle.
struct NarrowForm {
  const PackedMatrix& A;  ///< Â = left·A·right, from pack_accurately
  const Scaling& scaling;
  double gain;
  const float* weights;  ///< with which the scaled residual's norm is about that of b − A·x
  float* input;
  /// Collective: runs the cycle on the input, and returns where the result is.
  std::function<const float*()> cycle;
};

}  // namespace plinthos::PLINTHOS_BACKEND
