#include "amgx/properties.hpp"

#include <algorithm>
#include <cmath>

#include "io/gather.hpp"
#include "session/reblocking.hpp"

namespace plinthos::amgx {
namespace {

/// Relative differences below this are rounding errors.
constexpr double slack = 1e-12;

HostMatrix tidy_rows(const Matrix& matrix) {
  const HostMatrix rows = matrix.on_host();
  return in_blocks(rows, rows.block_size);
}

/// `A` is whole and tidy.
Symmetry compare_with_transpose(const HostMatrix& A) {
  const Size size = A.block_size;
  Symmetry symmetry;
  for (Index row = 0; row < A.rows(); ++row) {
    for (Size entry = A.offsets[row]; entry < A.offsets[row + 1]; ++entry) {
      const auto end = A.columns.begin() + A.offsets[A.columns[entry] + 1];
      const auto mirror =
          std::lower_bound(A.columns.begin() + A.offsets[A.columns[entry]], end, row);
      if (mirror == end || *mirror != row) return {false, false};
      for (Size k = 0; k < size * size; ++k) {
        const double a = A.values[entry * size * size + k];
        const double b =
            A.values[((mirror - A.columns.begin()) * size + k % size) * size + k / size];
        if (!(std::abs(a - b) <= slack * std::abs(a))) symmetry.of_values = false;
      }
    }
  }
  return symmetry;
}

bool dominates(const HostMatrix& A, Index row, Size i) {
  const Size size = A.block_size;
  double margin = 0;
  for (Size entry = A.offsets[row]; entry < A.offsets[row + 1]; ++entry) {
    for (Size j = 0; j < size; ++j) {
      const bool is_diagonal = j == i && A.columns[entry] == A.first_row + row;
      margin += (is_diagonal ? 1 + slack : -1) * std::abs(A.values[(entry * size + i) * size + j]);
    }
  }
  return margin >= 0;
}

}  // namespace

Symmetry symmetry_of(const Matrix& matrix) {
  const Communicator& ranks = matrix.ranks();
  Symmetry symmetry;
  ranks.collectively(
      [&] { symmetry = compare_with_transpose(io::gather(tidy_rows(matrix), ranks)); });
  return {!ranks.any(!symmetry.of_pattern), !ranks.any(!symmetry.of_values)};
}

bool is_diagonally_dominant(const Matrix& matrix) {
  bool is_dominant = true;
  matrix.ranks().collectively([&] {
    const HostMatrix A = tidy_rows(matrix);
    for (Size k = 0; k < A.unknowns() && is_dominant; ++k)
      is_dominant = dominates(A, static_cast<Index>(k / A.block_size), k % A.block_size);
  });
  return !matrix.ranks().any(!is_dominant);
}

}  // namespace plinthos::amgx
