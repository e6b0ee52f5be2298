// The host's copy of a BlockCrsOperator's rows, from which Ifpack2 and the conversions read.
#pragma once

#include <vector>

#include "comm/partition.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos {

/// Block CSR with ascending, distinct local columns. Column i < rows() is this rank's row i.
struct LocalBlocks {
  /// Takes the pattern of `given`, whose arrays are in host memory and whose first row has the
  /// number `first_row`, in blocks of `size`: a multiple of its own that divides its unknowns.
  LocalBlocks(const MatrixInput& given, GlobalIndex first_row, int size);

  /// Takes values in host memory, in the order of the pattern that was given.
  void assign(const double* given_values);
  Size given_value_count() const;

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

  /// Given `width` items for each of this rank's block rows, those of each column. Collective.
  template <class T>
  std::vector<T> spread_to_columns(const Communicator& comm, std::vector<T> items,
                                   Size width) const {
    const Partition partition(comm, rows());
    std::vector<std::vector<GlobalIndex>> requests(comm.size());
    for (auto id = column_ids.begin() + rows(); id != column_ids.end(); ++id) {
      requests[partition.owner(*id)].push_back(*id);
    }
    std::vector<std::vector<T>> replies;
    for (const auto& request : comm.deliver(std::move(requests))) {
      std::vector<T>& reply = replies.emplace_back();
      for (const GlobalIndex id : request) {
        const auto first = items.begin() + (id - partition.first()) * width;
        reply.insert(reply.end(), first, first + width);
      }
    }
    for (const auto& reply : comm.deliver(std::move(replies))) {
      items.insert(items.end(), reply.begin(), reply.end());
    }
    return items;
  }

  int block_size;
  std::vector<Size> offsets{0};
  std::vector<Index> columns;
  std::vector<double> values;           ///< row-major blocks
  std::vector<GlobalIndex> column_ids;  ///< in the engine's numbering; those of others ascend

 private:
  int given_block_size_;
  std::vector<Size> places_;  ///< where in `values` each given block starts
};

}  // namespace plinthos
