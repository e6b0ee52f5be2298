// A block matrix, read scalar by scalar. That is slow, and so for samples and rare cases.
#pragma once

#include "sparse/block_diagonal.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Rows and columns are local, counted in scalars, and the ghosts' are there too.
struct ScalarEntries {
  CsrView a;  ///< the owned rows
  CsrView
      mirror;  ///< those, and the ghosts' rows, in which only the owned columns can be looked up
  const double* ghost_diagonals;
  Index owned;  ///< scalar rows

  /// The entries of an owned row, zeros included.
  PLINTHOS_INLINE Index length(Index row) const { return a.length(row / a.height) * a.width; }

  /// The column and the value of that row's entry e.
  PLINTHOS_INLINE Pair<Index, double> entry(Index row, Index e) const {
    const Index k = a.begin(row / a.height) + e / a.width;
    return {a.columns[k] * a.width + e % a.width,
            a.block(k)[row % a.height * a.width + e % a.width]};
  }

  /// The column must be owned.
  PLINTHOS_INLINE double at(Index row, Index column) const {
    const Index k = mirror.find(row / a.height, column / a.width);
    return k < 0 ? 0 : mirror.block(k)[row % a.height * a.width + column % a.width];
  }

  PLINTHOS_INLINE double diagonal(Index row) const {
    return row < owned ? at(row, row) : ghost_diagonals[Size{row} * a.width + row % a.width];
  }
};

/// Owns what a ScalarEntries reads beyond the matrix.
class ScalarReader {
 public:
  /// Collective. It borrows A, whose rows must be sorted.
  ScalarReader(const Exec& exec, const Matrix& A)
      : A_(A), mirrored_(with_ghost_rows(exec, A, *A.halo)) {
    if (A.halo->is_shared()) diagonals_ = extend(exec, *A.halo, diagonal_blocks(exec, A), A.area());
  }

  ScalarEntries view() const {
    return {A_.view(), mirrored_.view(), diagonals_.data(), static_cast<Index>(A_.scalar_rows())};
  }

 private:
  const Matrix& A_;
  Matrix mirrored_;
  Array<double> diagonals_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
