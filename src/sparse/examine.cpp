#include "sparse/examine.hpp"

#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

enum Tally { disorder, asymmetry, off_diagonal, on_diagonal, positive, negative, tallies };

// Symmetry needs no look at the transpose: with random weights f_ij = −f_ji, the sum of all
// f_ij·a_ij is zero for a symmetric matrix, and for any other only by rare chance.
PLINTHOS_INLINE double antisymmetric_weight(GlobalIndex i, GlobalIndex j) {
  const auto row = static_cast<std::uint32_t>(i);
  const auto column = static_cast<std::uint32_t>(j);
  const double weight = noise(row * column + (row + column) * 0x9e3779b9U);
  return i < j ? weight : -weight;
}

template <int B>
Values<tallies> tally(const Exec& exec, const Matrix& A, Extent<B> size) {
  const int log_lanes = ceil_log2(A.row_lanes());
  return reduce_over_ranks<Sum, tallies>(
      exec, A.comm(), "examine", Size{A.rows} << log_lanes,
      [=, a = A.view(), global = A.halo->numbering()] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(t >> log_lanes);
        const int lanes = 1 << log_lanes;
        const Index end = a.end(i);
        Values<tallies> sums{};
        for (Index k = a.begin(i) + static_cast<int>(t & (lanes - 1)); k < end; k += lanes) {
          const Index j = a.columns[k];
          if (k + 1 < end && j >= a.columns[k + 1]) sums.at[disorder] = 1;
          PLINTHOS_UNROLL
          for (int e = 0; e < size * size; ++e) {
            const GlobalIndex row = (global.first + i) * size + e / size;
            const GlobalIndex column = global(j) * size + e % size;
            const double value = a.values[Size{k} * (size * size) + e];
            if (row == column) {
              sums.at[on_diagonal] += 0 * value;  // zero, unless the value is not finite
              sums.at[positive] += value > 0 ? 1 : 0;
              sums.at[negative] += value < 0 ? 1 : 0;
            } else {
              sums.at[asymmetry] += antisymmetric_weight(row, column) * value;
              sums.at[off_diagonal] += fabs(value);
            }
          }
        }
        return sums;
      });
}

void refuse_non_finite(const Exec& exec, const Matrix& A) {
  const Size row =
      find_first(exec, A.scalar_rows(), [a = A.view()] PLINTHOS_DEVICE(Size scalar_row) {
        const auto i = static_cast<Index>(scalar_row / a.height);
        double zero = 0;
        for (Index k = a.begin(i); k < a.end(i); ++k) {
          for (int c = 0; c < a.width; ++c)
            zero += 0 * a.block(k)[scalar_row % a.height * a.width + c];
        }
        return zero != 0;
      });
  if (row >= 0) {
    throw InputError(text("the matrix has a NaN or an infinity in row ",
                          A.partition.first() * A.height + row, ", counted in scalars from 0"));
  }
  A.comm().checkpoint();
}

}  // namespace

MatrixFacts examine(const Exec& exec, const Matrix& A) {
  Values<tallies> sums{};
  with_shape([&](auto size) { sums = tally(exec, A, size); }, SquareShapes{}, A.height);
  if (!std::isfinite(sums.at[on_diagonal] + sums.at[off_diagonal])) refuse_non_finite(exec, A);
  MatrixFacts facts;
  facts.is_tidy = sums.at[disorder] == 0;
  facts.is_symmetric = std::abs(sums.at[asymmetry]) <= 1e-13 * sums.at[off_diagonal];
  facts.positive_diagonals = static_cast<GlobalIndex>(sums.at[positive]);
  facts.negative_diagonals = static_cast<GlobalIndex>(sums.at[negative]);
  facts.zero_diagonals = A.global_unknowns() - facts.positive_diagonals - facts.negative_diagonals;
  return facts;
}

}  // namespace plinthos::PLINTHOS_BACKEND
