// Matrices and vectors that a front owns, in host memory.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "exec/types.hpp"
#include "sparse/input.hpp"

namespace plinthos {

template <class T>
struct UninitializedAllocator : std::allocator<T> {
  template <class U>
  struct rebind {
    using other = UninitializedAllocator<U>;
  };
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  template <class U, class Value>
  void construct(U* place, Value&& value) {
    ::new (static_cast<void*>(place)) U(std::forward<Value>(value));
  }
};

/// A vector whose resize(n) leaves the new items unset, so that threads can be the first to write.
template <class T>
using HostArray = std::vector<T, UninitializedAllocator<T>>;

/// The rows [begin, end).
struct RowRange {
  GlobalIndex begin = 0;
  GlobalIndex end = 0;

  Size size() const { return end - begin; }
  bool contains(GlobalIndex row) const { return begin <= row && row < end; }
};

/// A rank's part when `rows` are split as evenly as they can be.
RowRange even_share(GlobalIndex rows, int rank, int ranks);

/// One rank's consecutive block rows of a square matrix, in block CSR form.
struct HostMatrix {
  GlobalIndex first_row = 0;
  GlobalIndex global_rows = 0;
  int block_size = 1;
  HostArray<Index> offsets{0};
  HostArray<GlobalIndex> columns;
  HostArray<double> values;  ///< row-major blocks

  Index rows() const { return static_cast<Index>(offsets.size() - 1); }
  Size unknowns() const { return Size{rows()} * block_size; }
  MatrixInput input() const;
};

/// One rank's consecutive rows of a scalar matrix that need not be square.
struct HostRectangle {
  HostMatrix matrix;
  GlobalIndex global_columns = 0;
  RowRange owned_columns;

  RectangleInput input() const {
    return {matrix.input(), static_cast<Index>(owned_columns.size())};
  }
};

/// This rank's part of A·x, given all of x. It shares no code with the engine, and so can check it.
HostArray<double> multiply(const HostMatrix& matrix, const double* whole_x);

/// One rank's rows of some vectors, column after column.
struct HostColumns {
  Size rows = 0;
  int columns = 0;  ///< 0 stands for "not given"
  HostArray<double> values;

  ColumnsInput input() const { return {values.data(), rows, columns, rows}; }
};

/// One rank's part of A·x = b, with what is known of A's near-nullspace.
struct System {
  HostMatrix matrix;
  HostArray<double> rhs;
  HostColumns coordinates;  ///< a row for each node
  HostColumns nullspace;    ///< a row for each unknown
  std::optional<HostRectangle> gradient = {};
  std::optional<HostRectangle> curl = {};
  HostColumns fields = {};  ///< a row for each unknown
  std::optional<HostMatrix> schur = {};

  /// It borrows from this system.
  NearNullspaceInput near_nullspace() const;
};

}  // namespace plinthos
