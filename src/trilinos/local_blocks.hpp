// The host's copy of a BlockCrsOperator's rows, from which Ifpack2 and the conversions read.
#pragma once

#include <vector>

#include "comm/ghost_plan.hpp"
#include "session/reblocking.hpp"

namespace plinthos {

/// Block CSR with ascending, distinct local columns. Column i < rows() is this rank's row i.
struct LocalBlocks {
  /// Collective. Takes the pattern of `given`, whose arrays are in host memory, in blocks of
  /// `size`: a multiple of its own that divides its unknowns.
  LocalBlocks(const Communicator& comm, const MatrixInput& given, int size);

  /// Takes values in host memory, in the order of the pattern that was given.
  void assign(const double* given_values);
  Size given_value_count() const { return reblocking_.given_value_count(); }

  Index rows() const { return static_cast<Index>(offsets.size() - 1); }
  Size block_area() const { return Size{block_size} * block_size; }
  MatrixInput input() const;
  std::vector<double> diagonal_blocks() const;

  Size scalar_row_length(Index row) const;
  Size longest_scalar_row() const;

  /// Calls visit(column, position in `values`) for the entries of a scalar row, in order.
  template <class Visit>
  void for_each_in_scalar_row(Index row, const Visit& visit) const {
    const Size row_in_block = row % block_size;
    for (Size k = offsets[row / block_size]; k < offsets[row / block_size + 1]; ++k) {
      for (int j = 0; j < block_size; ++j) {
        visit(columns[k] * block_size + j, k * block_area() + row_in_block * block_size + j);
      }
    }
  }

  int block_size;
  GhostPlan ghost_plan;
  std::vector<Size> offsets;
  std::vector<Index> columns;
  std::vector<double> values;           ///< row-major blocks
  std::vector<GlobalIndex> column_ids;  ///< in the engine's numbering; those of others ascend

 private:
  Reblocking reblocking_;
};

}  // namespace plinthos
