// How a front describes its caller's matrix to the engine.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "exec/types.hpp"

namespace plinthos {

/// The most rows or columns of a block, and the most near-nullspace vectors.
constexpr int largest_block_size = 64;

/// Up to this many copies of one scalar matrix share a pass over it, as interleaved columns.
constexpr int copy_columns = 4;

/// Borrowed 32-bit or 64-bit integers.
struct IntegerArray {
  IntegerArray() = default;
  template <class Integer>
  IntegerArray(const Integer* integers) : data(integers), is_wide(sizeof(Integer) == 8) {
    static_assert(sizeof(Integer) == 4 || sizeof(Integer) == 8);
  }
  const void* data = nullptr;
  bool is_wide = false;
};

/// This rank's rows of a square matrix in block CSR form, counted from 0. Ranks own consecutive
/// ranges of rows, in rank order. Columns may be unsorted or repeated, and repeats are summed.
/// Each array may be in host, pinned, managed or device memory.
struct MatrixInput {
  Index rows = 0;
  int block_size = 1;
  IntegerArray offsets;            ///< rows + 1 of them; may be null where rows is 0
  IntegerArray columns;            ///< global columns, or positions in `column_ids`
  const double* values = nullptr;  ///< row-major blocks
  const GlobalIndex* column_ids = nullptr;
  Size column_id_count = 0;
};

/// The transfers between a level and the next, in scalars. The rows of P are the finer level's.
struct TransferInput {
  MatrixInput P;
  std::optional<MatrixInput> R;  ///< Pᵀ if empty
  Index coarse_rows = 0;         ///< this rank's share of the coarser level
};

/// A matrix of scalars that need not be square. Ranks own consecutive ranges of its columns too.
struct RectangleInput {
  MatrixInput matrix;
  Index owned_columns = 0;
};

/// Borrowed column-major vectors, in any kind of memory.
struct ColumnsInput {
  const double* values = nullptr;
  Size rows = 0;
  int columns = 0;  ///< 0 stands for "not given"
  Size stride = 0;  ///< from one column to the next
};

/// What is known of the vectors that A nearly annihilates. The modes win where both are given.
struct NearNullspaceInput {
  ColumnsInput modes;        ///< a row for each unknown
  ColumnsInput coordinates;  ///< a row for each node, 1 to 3 columns
  /// From the finest level down. They take the place of both, and of aggregation.
  std::vector<TransferInput> transfers = {};
  /// Of edge or face elements: edges × vertices. The coordinates are then the vertices'.
  std::optional<RectangleInput> gradient = {};
  std::optional<RectangleInput> curl = {};  ///< of face elements: faces × edges
  /// One column with the field of each unknown, from 0. Any constraints are the last field.
  ColumnsInput fields = {};
  /// About minus the Schur complement: a row and a column for each unknown of the last field.
  std::optional<MatrixInput> schur = {};
};

/// How a matrix is laid out for products with vectors.
enum class StorageFormat { automatic, csr, sliced_ell, hybrid };

struct StorageOptions {
  StorageFormat owned = StorageFormat::automatic;  ///< the columns that this rank owns
  StorageFormat ghost = StorageFormat::automatic;  ///< the other columns
};

}  // namespace plinthos
