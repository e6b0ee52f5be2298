// The block sparse matrix that setup works on.
#pragma once

#include "comm/halo.hpp"
#include "exec/kernels.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// A Csr, for kernels.
struct CsrView {
  const Index* offsets;
  const Index* ends;
  const Index* columns;
  const double* values;
  int height;
  int width;

  constexpr Index begin(Index row) const { return offsets[row]; }
  constexpr Index end(Index row) const { return ends[row]; }
  constexpr Pair<Index, Index> span(Index row) const { return {begin(row), end(row)}; }
  constexpr Index length(Index row) const { return end(row) - begin(row); }
  constexpr const double* block(Index entry) const {
    return values + Size{entry} * (height * width);
  }

  /// The entry at (row, column), or −1.
  constexpr Index find(Index row, Index column) const {
    const Index entry = lower_bound(columns, begin(row), end(row), column);
    return entry < end(row) && columns[entry] == column ? entry : -1;
  }
};

/// Compressed rows of row-major blocks, on this rank alone. Unless it is a caller's as given, its
/// rows are sorted and merged: the columns of each are distinct and ascending.
struct Csr {
  Index rows = 0;
  Index column_count = 0;
  int height = 1;  ///< of a block
  int width = 1;
  Array<Index> offsets;
  Array<Index> columns;
  Array<double> values;
  /// Only if the rows lie scattered, in any order and with gaps, which only a product can read:
  /// where each ends, and about how much of the arrays is in use.
  Array<Index> ends{};
  double fill = 1;

  int area() const { return height * width; }
  Index entries() const { return static_cast<Index>(columns.size()); }
  Size scalar_rows() const { return Size{rows} * height; }
  double mean_length() const { return ratio<double>(fill * entries(), rows); }
  CsrView view() const {
    return {offsets.data(), ends.empty() ? offsets.data() + 1 : ends.data(),
            columns.data(), values.data(),
            height,         width};
  }

  /// The lanes with which to walk each row once.
  int row_lanes() const { return lanes_for(rows, mean_length(), 4); }

  /// Borrows this pattern, for new blocks that are yet to be written.
  Csr same_pattern(const Exec& exec, int new_height, int new_width) const {
    return {rows,
            column_count,
            new_height,
            new_width,
            offsets.borrow(),
            columns.borrow(),
            Array<double>(exec, Size{entries()} * new_height * new_width)};
  }
  Csr borrow() const {
    return {rows,
            column_count,
            height,
            width,
            offsets.borrow(),
            columns.borrow(),
            values.borrow(),
            ends.borrow(),
            fill};
  }
};

/// This rank's rows of a distributed matrix. Its columns are the halo's local indices, so the
/// owned ones come first in every row.
struct Matrix : Csr {
  Partition partition;  ///< of the rows
  SharedHalo halo;

  const Communicator& comm() const { return partition.comm(); }
  GlobalIndex global_unknowns() const { return partition.total() * height; }
  /// Other local rows, distributed as these are.
  Matrix with(Csr local) const { return {std::move(local), partition, halo}; }
  Matrix borrow() const { return with(Csr::borrow()); }
};

/// The matrix with one entry in each row i, at columns[i], or with none where that is negative.
/// Its blocks are yet to be written.
Csr one_entry_per_row(const Exec& exec, const Array<Index>& columns, Index rows, Index column_count,
                      int height, int width);

/// Each scalar entry times the identity of the given size.
Matrix times_identity(const Exec& exec, Matrix scalars, int size);

}  // namespace plinthos::PLINTHOS_BACKEND
