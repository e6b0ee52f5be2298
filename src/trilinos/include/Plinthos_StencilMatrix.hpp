// Builds a block sparse matrix from a stencil over boxes of a structured grid.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "Plinthos_BlockCrsArrays.hpp"

namespace Plinthos {

/// A cell of the grid, or a step from one to another. Dimensions that are left out are 0.
using GridIndex = std::array<int, 3>;

/// The cells from `lower` to `upper`, both included. They are counted with x fastest, then y, z.
struct Box {
  GridIndex lower{};
  GridIndex upper{};
};

/// Each cell is a block row. A rank's rows are the cells of its boxes, box after box: vectors are
/// in that order. A coupling to a cell that no box holds is dropped, as at a zero Dirichlet
/// boundary.
///
/// Only the constructor and assemble() are collective, so it is they that throw, on every rank.
///
///     Plinthos::BlockCrsOperator<> A(stencilMatrix.assemble());
class StencilMatrix {
 public:
  /// \param myBoxes this rank's boxes, if any. No two of any ranks may overlap.
  /// \param stencil the step to the neighbour, for each entry
  /// \param periods the period of each dimension, or 0 where it has none
  StencilMatrix(MPI_Comm comm, const std::vector<Box>& myBoxes,
                const std::vector<GridIndex>& stencil, int blockSize = 1,
                const GridIndex& periods = {});
  StencilMatrix(const StencilMatrix&) = delete;
  StencilMatrix& operator=(const StencilMatrix&) = delete;
  ~StencilMatrix();

  /// Sets some entries of the stencil: `values` holds, for each cell of `box`, a row-major block
  /// for each of `entries`. Cells of other ranks are passed over. What is never set is zero.
  void setBoxValues(const Box& box, const std::vector<int>& entries, const double* values);
  /// Sets every cell of this rank to the same blocks, one for each entry of the stencil.
  void setConstantValues(const double* values);

  /// The block row of a cell among this rank's, or -1 if the cell is not this rank's.
  int getLocalRow(const GridIndex& cell) const;

  /// The arrays last until the next call. Its values then suit BlockCrsOperator::replaceValues.
  BlockCrsArrays assemble();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace Plinthos
