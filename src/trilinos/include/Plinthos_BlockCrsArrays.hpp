// How an application that has no Tpetra matrix describes its own.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <type_traits>

namespace Plinthos {

/// A pointer to 32-bit or 64-bit integers.
class IndexArray {
 public:
  IndexArray() = default;
  template <class Integer>
  IndexArray(const Integer* data) : data_(data), width_(sizeof(Integer)) {
    static_assert(std::is_integral_v<Integer> && (sizeof(Integer) == 4 || sizeof(Integer) == 8));
  }

  const void* data() const { return data_; }
  /// Bytes for each integer.
  int width() const { return width_; }

 private:
  const void* data_ = nullptr;
  int width_ = 4;
};

/// This rank's block rows of a square matrix, in block CSR form. Each array may be in host, pinned,
/// managed or device memory. BlockCrsOperator copies them.
struct BlockCrsArrays {
  MPI_Comm comm = MPI_COMM_NULL;  ///< the ranks that share the matrix; null for this one alone
  int blockSize = 1;
  int numRows = 0;                 ///< block rows on this rank
  std::int64_t numBlocks = 0;      ///< blocks on this rank
  IndexArray rowOffsets;           ///< numRows + 1 of them, from 0 to numBlocks
  IndexArray columns;              ///< global block columns, in any order; repeats are summed
  const double* values = nullptr;  ///< row-major blocks

  // Who owns which rows. With neither array, ranks own consecutive ranges from 0, in rank order.

  /// Rank r owns the rows from rankOffsets[r] up to rankOffsets[r + 1]. The first need not be 0.
  IndexArray rankOffsets;
  /// The rank of each of the numGlobalRows rows. A rank lists its rows in ascending order.
  IndexArray owners;
  std::int64_t numGlobalRows = 0;  ///< read only with `owners`
};

}  // namespace Plinthos
