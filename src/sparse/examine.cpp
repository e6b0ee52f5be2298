#include "sparse/examine.hpp"

#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/remote_rows.hpp"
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
              sums.at[on_diagonal] += fabs(value);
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

PLINTHOS_INLINE double scalar_at(const CsrView& a, Index i, int r, Index j, int c) {
  const Index entry = a.find(i, j);
  return entry < 0 ? 0 : a.block(entry)[r * a.width + c];
}

/// Whether, in a sample of the rows, the skew couplings to other nodes sum to more than a fifth a
/// row, counting at most one for each.
bool has_skew_couplings(const Exec& exec, const Matrix& A) {
  constexpr int samples = 256;
  constexpr int lanes = 16;
  const Matrix mirrored = with_ghost_rows(exec, A, *A.halo);
  const Array<double> owned_diagonal =
      A.comm().size() > 1 ? diagonal_blocks(exec, A) : Array<double>();
  const Array<double> diagonals =
      extend(exec, *A.halo, owned_diagonal, A.area());  // for the ghosts
  const auto sums = reduce_over_ranks<Sum, 2>(
      exec, A.comm(), "sample skew couplings", A.rows > 0 ? samples * lanes : 0,
      [a = A.view(), mirror = mirrored.view(), d = diagonals.data(),
       rows = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t / lanes) % rows);
        const auto r = static_cast<int>(t / lanes % a.height);
        const double diagonal = scalar_at(a, i, r, i, r);
        const Index items = smaller(a.length(i), 256) * a.width;
        double sum = 0;
        for (auto item = static_cast<Index>(t % lanes); item < items; item += lanes) {
          const Index k = a.begin(i) + item / a.width;
          const Index j = a.columns[k];
          const int c = item % a.width;
          if (j == i) continue;
          const double other =
              j < rows ? scalar_at(a, j, c, j, c) : d[(Size{j} * a.width + c) * a.width + c];
          sum += smaller(1.0, skew_coupling(a.block(k)[r * a.width + c],
                                            scalar_at(mirror, j, c, i, r), diagonal, other));
        }
        return Values<2>{{sum, 1.0 / lanes}};
      });
  return sums.at[0] > 0.2 * sums.at[1];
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
    throw InputError({ErrorObject::matrix, A.partition.first() * A.height + row},
                     "the matrix has a NaN or an infinity in {row}");
  }
  A.comm().checkpoint();
}

}  // namespace

MatrixFacts examine(const Exec& exec, const Matrix& A) {
  Values<tallies> sums{};
  with_shape([&](auto size) { sums = tally(exec, A, size); }, SquareShapes{}, A.height);
  if (!std::isfinite(sums.at[on_diagonal] + sums.at[off_diagonal])) refuse_non_finite(exec, A);
  MatrixFacts facts;
  facts.is_sorted_and_merged = sums.at[disorder] == 0;
  facts.is_symmetric = std::abs(sums.at[asymmetry]) <= 1e-13 * sums.at[off_diagonal];
  facts.has_skew_couplings =
      !facts.is_symmetric && facts.is_sorted_and_merged && has_skew_couplings(exec, A);
  facts.unknowns = A.global_unknowns();
  facts.positive_diagonals = static_cast<GlobalIndex>(sums.at[positive]);
  facts.negative_diagonals = static_cast<GlobalIndex>(sums.at[negative]);
  facts.zero_diagonals = A.global_unknowns() - facts.positive_diagonals - facts.negative_diagonals;
  return facts;
}

int find_block_size(const Exec& exec, const Matrix& A) {
  constexpr int sizes = 7;  // 2 to 8
  constexpr int samples = 64;
  constexpr Index longest_row = 512;
  // For each size, the entries in a sample of the block rows, and the places in their blocks.
  const auto counts = reduce_over_ranks<Sum, 2 * sizes>(
      exec, A.comm(), "find block size", samples * sizes * 8,
      [a = A.view(), rows = A.rows] PLINTHOS_DEVICE(Size t) {
        const int size = 2 + static_cast<int>(t / 8 / samples);
        const auto r = static_cast<int>(t % 8);
        double entries = 0;
        double places = rows % size == 0 ? 0 : 1e18;
        if (r < size && rows > 0 && places == 0) {
          const Index top = static_cast<Index>(scramble(t / 8) % (rows / size)) * size;
          const Index begin = a.begin(top + r);
          const Index end = begin + smaller(a.length(top + r), longest_row);
          for (Index k = begin; k < end && a.columns[k] < rows; ++k) {
            const Index left = a.columns[k] - a.columns[k] % size;
            bool is_first =
                k == begin || a.columns[k - 1] < left;  // a block counts where it first shows
            for (Index above = top; above < top + r && is_first; ++above) {
              const Index entry = lower_bound(a.columns, a.begin(above), a.end(above), left);
              is_first = entry == a.end(above) || a.columns[entry] >= left + size;
            }
            entries += 1;
            places += is_first ? size * size : 0;
          }
        }
        Values<2 * sizes> mine{};
        PLINTHOS_UNROLL
        for (int s = 0; s < sizes; ++s) {
          mine.at[s] = s + 2 == size ? entries : 0;
          mine.at[sizes + s] = s + 2 == size ? places : 0;
        }
        return mine;
      });
  // Blocks are also full of smaller ones, so the largest size near the best fill wins.
  int found = 1;
  double least_fill = 2.0 / 3;
  for (int s = 0; s < sizes; ++s) {
    const double fill = ratio(counts.at[s], counts.at[sizes + s]);
    if (fill < least_fill) continue;
    found = s + 2;
    least_fill = larger(least_fill, fill - 0.03);
  }
  return found;
}

}  // namespace plinthos::PLINTHOS_BACKEND
