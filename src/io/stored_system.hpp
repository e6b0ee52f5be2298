#pragma once

#include <numeric>
#include <string>
#include <vector>

#include "sparse/host_matrix.hpp"
#include "sparse/input_checks.hpp"

namespace plinthos::io {

constexpr int most_rhs_columns = 256;

/// One rank's part of what a file holds.
struct StoredSystem : System {
  HostArray<double> guess;  ///< empty where the file has none
  bool has_rhs = false;
  std::vector<std::string> notes = {};  ///< what the files hold besides, which was not read
  int rhs_columns = 1;                  ///< `rhs` and `guess` hold so many, one after another
};

/// What a PETSc file means that holds only an upper triangle. It does not say so itself.
enum class Triangle { unknown, symmetric, general };

/// How a matrix is read. A rank takes an even share of the nodes, of `node_size` unknowns each.
struct Reading {
  int node_size = 1;
  int rank = 0;
  int ranks = 1;
  GlobalIndex nodes = 0;  ///< if it is known, and divides the rows, it decides the node size
  Triangle triangle = Triangle::unknown;

  /// The unknowns that stay together, for a file with so many scalar rows in blocks of this size.
  int group(GlobalIndex rows, int block_size) const {
    const bool nodes_decide = block_size == 1 && nodes > 0 && rows >= nodes && rows % nodes == 0 &&
                              rows / nodes <= largest_block_size;
    return nodes_decide ? static_cast<int>(rows / nodes) : std::lcm(node_size, block_size);
  }
  /// In scalar rows, of which there must be a multiple of the group.
  RowRange share(GlobalIndex rows, int block_size) const {
    const int size = group(rows, block_size);
    const RowRange groups = even_share(rows / size, rank, ranks);
    return {groups.begin * size, groups.end * size};
  }
};

/// What a file of vectors must look like.
struct VectorShape {
  GlobalIndex rows;
  int most_columns;
  std::string description;
  bool holds_points = false;   ///< one PETSc Vec may then list each row's values in turn
  bool is_one_object = false;  ///< PETSc's Vecs after the first are then no further columns

  template <class File>
  void check(const File& file, GlobalIndex length, GlobalIndex width) const {
    if (length == rows && 1 <= width && width <= most_columns) return;
    file.refuse("the file is ", length, " x ", width, ", but ", description, " must be ", rows,
                " x 1", most_columns > 1 ? " to " + std::to_string(most_columns) : "");
  }
};

/// What every format asks of a matrix's shape. `file.refuse` throws.
template <class File>
void check_square(const File& file, GlobalIndex rows, GlobalIndex columns, int group) {
  if (rows != columns) file.refuse("the matrix is ", rows, " x ", columns, ", but must be square");
  if (rows % group != 0)
    file.refuse("the ", rows, " rows are not a multiple of the block size, ", group);
}

/// A row or column takes memory even if the file says nothing about it.
template <class File>
void check_filled(const File& file, GlobalIndex count, GlobalIndex entries, const char* what) {
  constexpr GlobalIndex most_unfilled = 1000000;
  if (count <= entries + most_unfilled) return;
  file.refuse("the header promises ", count, " ", what, ", but too few entries: more than ",
              most_unfilled, " ", what, " would be empty");
}

template <class File>
void check_index_range(const File& file, Size count, const char* what) {
  if (count <= most_on_a_rank) return;
  file.refuse(count, " ", what, " on one rank are more than the limit of ", most_on_a_rank,
              "; use more ranks");
}

}  // namespace plinthos::io
