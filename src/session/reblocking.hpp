// Grouping a matrix in host memory into larger blocks, with sorted and merged columns. The engine
// does the same to matrices in the back end's memory (sparse/regroup.hpp).
#pragma once

#include <functional>
#include <vector>

#include "sparse/host_matrix.hpp"

namespace plinthos {

struct BlockPattern {
  HostArray<Index> offsets{0};
  HostArray<GlobalIndex> columns;
};

/// Where each block of one pattern goes among larger blocks, so that new values can follow.
class Reblocking {
 public:
  /// For blocks of `size`: a multiple of the given size that divides the given unknowns. Global
  /// block column j becomes column(j), by which the rows are sorted.
  Reblocking(const MatrixInput& given, int size,
             const std::function<GlobalIndex(GlobalIndex)>& column);

  /// The pattern of the larger blocks. It can be taken once.
  BlockPattern take_pattern() { return std::move(pattern_); }

  Size given_value_count() const {
    return static_cast<Size>(places_.size()) * given_size_ * given_size_;
  }
  /// Adds values in the given pattern's order to those of the larger blocks.
  void add(const double* given_values, double* values) const;

 private:
  int given_size_;
  int size_;
  BlockPattern pattern_;
  std::vector<Size> places_;  ///< where among the values each given block starts
};

/// The same rows in blocks of `size`, a multiple of their own, with ascending columns and with
/// duplicates summed. The rows must start and end at the edges of such blocks.
HostMatrix in_blocks(const HostMatrix& matrix, int size);

}  // namespace plinthos
