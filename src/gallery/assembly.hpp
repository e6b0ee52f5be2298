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

/// A rank's even share of the nodes. Throws if rows of that mean length overflow the offsets.
RowRange checked_share(GlobalIndex nodes, int row_length, int rank, int ranks);

/// A right-hand side for these rows that is uniform in [0, 1).
HostArray<double> random_rhs(const HostMatrix& matrix);

/// Slabs are even shares of the grid's own numbering. Boxes renumber the nodes.
enum class Cut { slabs, boxes };

/// A rank's share of the model's rows, with such a right-hand side.
System assemble(const Model& model, int rank, int ranks, Cut cut = Cut::slabs);

}  // namespace plinthos::gallery
