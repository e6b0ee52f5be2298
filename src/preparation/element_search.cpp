#include "preparation/element_search.hpp"

#include "coarsening/embedded_space.hpp"
#include "coarsening/tied_nodes.hpp"
#include "comm/sums.hpp"
#include "preparation/block_size.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int sampled_nodes = 4096;
constexpr Index longest_row = 256;

/// In a flat element the two couplings across it make up nearly all of the diagonal, and there are
/// positive entries, which a finite difference stencil lacks.
constexpr double flat_share = 0.9;
constexpr double least_positive_share = 0.01;
/// In a long one, some positive entry outweighs every negative one by this much.
constexpr double needle_ratio = 1.5;
/// Its negative entries balance most of the positive ones. Those of a mass matrix do not.
constexpr double least_balanced_share = 0.8;

/// A boundary layer holds few of a mesh's nodes, but ruins the convergence. Among blocks the test
/// is rougher: up to a tenth of a cube's nodes pass it, and over two fifths of a plate's.
constexpr double least_stretched_scalars = 0.005;
constexpr double least_stretched_blocks = 0.25;

/// Springs make some rows far larger than the rest, and so raise this measure of their spread.
constexpr double least_spread_of_springs = 1.2;

struct RowShape {
  bool is_flat;
  bool is_needle;
  Index strongest;  ///< the column of the largest negative coupling
};

/// Blocks are judged by their traces, which are the couplings of a translation.
PLINTHOS_INLINE RowShape shape_of(const CsrView& a, Index i, int sign) {
  Index strongest = i;
  double diagonal = 0;
  double first = 0;  // the two largest negative couplings
  double second = 0;
  double positive_sum = 0;
  double negative_sum = 0;
  double largest_positive = 0;
  const auto load = [&](Index k) {
    double trace = *a.block(k);
    for (int r = 1; r < a.height; ++r) trace += a.block(k)[r * (a.width + 1)];
    return pair_of(a.columns[k], sign * trace);
  };
  const Index end = a.begin(i) + smaller(a.length(i), longest_row);
  walk<16>(Alone{}, a.begin(i), end, load, [&](Index /*k*/, Pair<Index, double> entry) {
    const double value = entry.second;
    if (entry.first == i) {
      diagonal = value;
    } else if (value > 0) {
      positive_sum += value;
      largest_positive = larger(largest_positive, value);
    } else {
      negative_sum -= value;
      if (-value > first) strongest = entry.first;
      second = larger(second, smaller(first, -value));
      first = larger(first, -value);
    }
  });
  const bool is_flat =
      first + second > flat_share * diagonal && positive_sum > least_positive_share * diagonal;
  const bool is_balanced = negative_sum > least_balanced_share * (diagonal + positive_sum);
  return {is_flat, is_balanced && largest_positive > needle_ratio * first, strongest};
}

/// Flat elements lie in layers. A sliver, or a corner of a stiff inclusion, makes only one row
/// flat.
PLINTHOS_INLINE bool is_stretched(const CsrView& a, Index owned, Index i, int sign) {
  const RowShape own = shape_of(a, i, sign);
  if (own.is_needle || !own.is_flat) return own.is_needle;
  return a.height > 1 || own.strongest >= owned || shape_of(a, own.strongest, sign).is_flat;
}

bool has_stretched_elements(const Exec& exec, const Problem& problem) {
  const Matrix& A = problem.A;
  const auto counts = reduce_over_ranks<Sum, 2>(
      exec, A.comm(), "sample stretched rows", A.rows > 0 ? sampled_nodes : 0,
      [a = A.view(), rows = A.rows, sign = problem.sign] PLINTHOS_DEVICE(Size t) {
        const auto weight = static_cast<double>(rows);
        return Values<2>{
            {weight,
             is_stretched(a, rows, static_cast<Index>(scramble(t) % rows), sign) ? weight : 0}};
      });
  return counts.at[1] >
         (A.height == 1 ? least_stretched_scalars : least_stretched_blocks) * counts.at[0];
}

}  // namespace

Elements examine_elements(const Exec& exec, Problem& problem, const MatrixFacts& facts,
                          const Points& points) {
  const Phase phase(exec, "elements");
  const Matrix& A = problem.A;
  const auto keeps = [&](std::optional<EmbeddedSpace> space) {
    if (space) problem.embedded_space = std::make_shared<EmbeddedSpace>(std::move(*space));
    return space.has_value();
  };
  if (!problem.modes.are_given() && A.height >= smallest_element && !is_vector_field(exec, A) &&
      keeps(find_continuous_space(exec, problem)))
    return Elements::discontinuous;
  if (facts.row_spread > least_spread_of_springs && has_tied_nodes(exec, problem))
    return Elements::tied;
  if (has_stretched_elements(exec, problem)) return Elements::stretched;
  if (problem.modes.count > A.height && keeps(find_vertex_space(exec, problem)))
    return Elements::quadratic;
  const bool is_plain_scalar = A.height == 1 && !problem.modes.are_given();
  if (is_plain_scalar && keeps(find_vertex_space(exec, problem, points)))
    return Elements::quadratic;
  return Elements::ordinary;
}

}  // namespace plinthos::PLINTHOS_BACKEND
