#pragma once

#include <limits>
#include <numeric>

#include "sparse/host_matrix.hpp"

namespace plinthos::io {

/// One rank's part of what a file holds.
struct StoredSystem : System {
  HostArray<double> guess;  ///< empty where the file has none
  bool has_rhs = false;
};

/// Which rows a rank reads: an even share of the nodes, which have `node_size` unknowns each.
struct Reading {
  int node_size = 1;
  int rank = 0;
  int ranks = 1;

  /// The unknowns that stay together, for a file with blocks of this size.
  int group(int block_size) const { return std::lcm(node_size, block_size); }
  /// In scalar rows, of which there must be a multiple of the group.
  RowRange share(GlobalIndex rows, int block_size) const {
    const RowRange groups = even_share(rows / group(block_size), rank, ranks);
    return {groups.begin * group(block_size), groups.end * group(block_size)};
  }
};

/// What every format asks of a matrix's shape. `file.refuse` throws.
template <class File>
void check_square(const File& file, GlobalIndex rows, GlobalIndex columns, int group) {
  if (rows != columns) file.refuse("the matrix is ", rows, " x ", columns, ", but must be square");
  if (rows % group != 0)
    file.refuse("the ", rows, " rows are not a multiple of the block size, ", group);
}

template <class File>
void check_index_range(const File& file, Size count, const char* what) {
  constexpr Size largest = std::numeric_limits<Index>::max();
  if (count <= largest) return;
  file.refuse(count, " ", what, " on one rank are more than the limit of ", largest,
              "; use more ranks");
}

}  // namespace plinthos::io
