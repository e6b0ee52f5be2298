#pragma once

#include <functional>

#include "gallery/grid.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::gallery {

/// An operator on a grid. Couplings to nodes outside it are dropped, which holds those at zero.
struct Model {
  Grid grid;
  Stencil stencil;
  int block_size = 1;
  /// Writes a node's row-major blocks, one for each step of the stencil, over zeros.
  std::function<void(const Node& node, double* blocks)> couple;
  /// Nodes are renumbered at random within consecutive windows of this many.
  GlobalIndex window = 1;
  /// If set, a node's place in space.
  std::function<Node(const Node& node)> position = nullptr;
};

/// A rank's even share of the model's rows, with a right-hand side that is uniform in [0, 1).
System assemble(const Model& model, int rank, int ranks);

}  // namespace plinthos::gallery
