#include "sparse/examine.hpp"

#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/shape.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// An asymmetry below this share of the entries is the rounding of their assembly.
constexpr double rounding_asymmetry = 1e-13;

// Symmetry needs no look at the transpose: with random weights f_ij = −f_ji, the sum of all
// f_ij·a_ij is zero for a symmetric matrix, and for any other only by rare chance.
PLINTHOS_INLINE double antisymmetric_weight(GlobalIndex i, GlobalIndex j) {
  const auto row = static_cast<std::uint32_t>(i);
  const auto column = static_cast<std::uint32_t>(j);
  const double weight = noise(row * column + (row + column) * 0x9e3779b9U);
  return i < j ? weight : -weight;
}

struct RowSums {
  double* diagonal;  ///< with its sign
  double* off_diagonal;
  double* asymmetry;  ///< for each block row
  Index* is_disordered;
};

template <int B>
void sum_rows(const Exec& exec, const Matrix& A, Extent<B> size, RowSums sums) {
  for_each_lane(
      exec, "examine", A.rows, A.row_lanes(),
      [=, a = A.view(), global = A.halo->numbering()] PLINTHOS_DEVICE(Index i, Group group) {
        const Index end = a.end(i);
        double diagonal[Extent<B>::bound] = {};
        double off_diagonal[Extent<B>::bound] = {};
        double asymmetry = 0;
        for (Index k = a.begin(i) + group.lane; k < end; k += group.size) {
          const Index j = a.columns[k];
          if (k + 1 < end && j >= a.columns[k + 1]) atomic_max(sums.is_disordered, 1);
          PLINTHOS_UNROLL
          for (int e = 0; e < size * size; ++e) {
            const GlobalIndex row = (global.first + i) * size + e / size;
            const GlobalIndex column = global(j) * size + e % size;
            const double value = a.values[Size{k} * (size * size) + e];
            if (row == column) {
              diagonal[e / size] += value;
            } else {
              asymmetry += antisymmetric_weight(row, column) * value;
              off_diagonal[e / size] += fabs(value);
            }
          }
        }
        asymmetry = group.sum(asymmetry);
        if (group.lane == 0) sums.asymmetry[i] = asymmetry;
        PLINTHOS_UNROLL
        for (int r = 0; r < size; ++r) {
          const double own = group.sum(diagonal[r]);
          const double others = group.sum(off_diagonal[r]);
          if (group.lane > 0) continue;
          sums.diagonal[Size{i} * size + r] = own;
          sums.off_diagonal[Size{i} * size + r] = others;
        }
      });
}

enum Total {
  disorder,
  asymmetry,
  off_diagonal,
  not_finite,
  zero,
  lone,
  dominant,
  positive,
  negative,
  sizes,
  reciprocal_sizes,
  dominance,
  undominated,
  dense,
  hubs,
  stray_zeros,
  totals
};

/// One row in this many is looked at for stray zeros, unless it is longer than a mesh's.
constexpr int stray_spacing = 64;
constexpr Index longest_stray_row = 16;
/// A stored zero strays if it is this many times as far from the diagonal as any nonzero of its
/// row. An element's zeros do not. They are worth a copy of the matrix from this share on.
constexpr GlobalIndex stray_distance = 4;
constexpr double least_stray_share = 0.1;

/// The stray zeros of a row of scalars, less that share of its entries.
PLINTHOS_INLINE double excess_of_stray_zeros(const CsrView& a, const Numbering& global, Index i) {
  const auto distance = [&](Index k) {
    const GlobalIndex step = global(a.columns[k]) - global(i);
    return larger(step, -step);
  };
  if (a.length(i) > longest_stray_row) return -least_stray_share * a.length(i);
  GlobalIndex reach = 0;
  for (Index k = a.begin(i); k < a.end(i); ++k)
    reach = larger(reach, a.values[k] != 0 ? distance(k) : 0);
  if (reach == 0) return 0;  // a fixed row keeps its mesh's pattern
  double excess = -least_stray_share * a.length(i);
  for (Index k = a.begin(i); k < a.end(i); ++k)
    excess += distance(k) > stray_distance * reach ? 1 : 0;
  return excess;
}

/// It also takes the signs off the diagonal.
Values<totals> add_up(const Exec& exec, const Matrix& A, RowSums sums) {
  return reduce_over_ranks<Sum, totals>(
      exec, A.comm(), "add up rows", A.scalar_rows(),
      [=, nodes = A.rows, global = A.halo->numbering(), a = A.view(),
       dense_length = dense_row_length(A), hub = hub_length(A)] PLINTHOS_DEVICE(Size row) {
        const double own = sums.diagonal[row];
        const double others = sums.off_diagonal[row];
        const double size = fabs(own) + others;
        if (own < 0) sums.diagonal[row] = -own;
        const bool stands_out = own != 0 && others <= dominated_share * fabs(own);
        Values<totals> mine{};
        mine.at[disorder] = row == 0 ? *sums.is_disordered : 0;
        mine.at[asymmetry] = row < nodes ? sums.asymmetry[row] : 0;
        mine.at[off_diagonal] = others;
        mine.at[not_finite] = std::isfinite(size) ? 0 : 1;
        mine.at[zero] = own == 0 ? 1 : 0;
        mine.at[lone] = stands_out && others == 0 ? 1 : 0;
        mine.at[dominant] = stands_out && others > 0 ? 1 : 0;
        mine.at[positive] = !stands_out && own > 0 ? 1 : 0;
        mine.at[negative] = !stands_out && own < 0 ? 1 : 0;
        mine.at[sizes] = stands_out ? 0 : size;
        mine.at[reciprocal_sizes] = stands_out ? 0 : ratio(1.0, size);
        // A zero on the diagonal counts as one at the row's rounding.
        mine.at[dominance] = stands_out ? 0 : ratio(others, larger(fabs(own), 1e-16 * others));
        mine.at[undominated] = others > dominated_row_share * fabs(own) ? 1 : 0;
        const Index length = row < nodes ? a.length(static_cast<Index>(row)) : 0;
        mine.at[dense] = length > dense_length ? 1 : 0;
        mine.at[hubs] = length > hub ? 1 : 0;
        if (a.height == 1 && row % stray_spacing == 0)
          mine.at[stray_zeros] = excess_of_stray_zeros(a, global, static_cast<Index>(row));
        return mine;
      });
}

void refuse_non_finite(const Exec& exec, const Matrix& A) {
  const Size row =
      find_first(exec, A.scalar_rows(), [a = A.view()] PLINTHOS_DEVICE(Size scalar_row) {
        const auto i = static_cast<Index>(scalar_row / a.height);
        double nothing = 0;
        for (Index k = a.begin(i); k < a.end(i); ++k) {
          for (int c = 0; c < a.width; ++c)
            nothing += 0 * a.block(k)[scalar_row % a.height * a.width + c];
        }
        return nothing != 0;
      });
  if (row >= 0) {
    throw InputError({ErrorObject::matrix, A.partition.first() * A.height + row},
                     "the matrix has a NaN or an infinity in {row}");
  }
  A.comm().checkpoint();
}

}  // namespace

Examined examine(const Exec& exec, const Matrix& A) {
  Examined found{{}, Array<double>(exec, A.scalar_rows()), Array<double>(exec, A.scalar_rows())};
  Array<double> row_asymmetry(exec, A.rows);
  Array<Index> is_disordered = zeros<Index>(exec, 1);
  const RowSums sums{found.diagonal.data(), found.off_diagonal.data(), row_asymmetry.data(),
                     is_disordered.data()};
  with_shape([&](auto size) { sum_rows(exec, A, size, sums); }, SquareShapes{}, A.height);
  const Values<totals> total = add_up(exec, A, sums);
  if (total.at[not_finite] > 0) refuse_non_finite(exec, A);

  const auto count = [&](Total which) { return static_cast<GlobalIndex>(total.at[which]); };
  MatrixFacts& facts = found.facts;
  facts.is_sorted_and_merged = total.at[disorder] == 0;
  facts.is_symmetric = std::abs(total.at[asymmetry]) <= rounding_asymmetry * total.at[off_diagonal];
  facts.unknowns = A.global_unknowns();
  facts.zero_diagonals = count(zero);
  facts.lone_diagonals = count(lone);
  facts.dominant_diagonals = count(dominant);
  facts.positive_diagonals = count(positive);
  facts.negative_diagonals = count(negative);
  const double others = total.at[zero] + total.at[positive] + total.at[negative];
  facts.row_spread = ratio(total.at[sizes], others) * ratio(total.at[reciprocal_sizes], others);
  facts.mean_dominance = ratio(total.at[dominance], others);
  facts.undominated_rows = count(undominated);
  facts.dense_rows = count(dense);
  facts.has_hubs = count(hubs) > 0;
  facts.has_stray_zeros = total.at[stray_zeros] > 0;
  return found;
}

}  // namespace plinthos::PLINTHOS_BACKEND
