#include "preparation/asymmetry.hpp"

#include "comm/sums.hpp"
#include "sparse/examine.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

constexpr int sampled_rows = 256;
constexpr int lanes = 16;
/// So that a dense row does not hold up the sample.
constexpr Index most_blocks = 256;

/// A saddle point's skew couplings to other nodes sum to more than this a row, counting at most one
/// for each. Those of convection do only where it is too strong for any stabilisation.
constexpr double least_skew_per_row = 0.2;
/// Under a strong stabilisation less is enough, of pairs that are each other's negatives, as those
/// of a gradient and a divergence are.
constexpr double least_opposite_per_row = 0.1;
/// However weak they are, such pairs show one if they are this share of the asymmetry.
constexpr double opposite_share = 0.9;
/// One pair â_ij, â_ji that differs by this much can break CG down, however rare it is.
constexpr double lopsided_difference = 0.05;
/// Rounding noise in place of zeros has any sign, but far less than this share of the weight.
constexpr double most_one_way_share = 1e-3;

enum Total { rows, skew, opposite, opposite_gap, difference, sum, one_way, lopsided, totals };

Values<totals> measure(const Exec& exec, const Matrix& A, const ScalarEntries& a, bool is_sample) {
  const Size count = is_sample && A.rows > 0 ? sampled_rows : A.scalar_rows();
  return reduce_over_ranks<Sum, totals>(
      exec, A.comm(), "asymmetry", count * lanes, [=, nodes = A.rows] PLINTHOS_DEVICE(Size t) {
        const int size = a.a.height;
        const Size k = t / lanes;
        const auto i = static_cast<Index>(is_sample ? scramble(k) % nodes * size + k % size : k);
        const double own = a.diagonal(i);
        const Index length = is_sample ? smaller(a.length(i), most_blocks * size) : a.length(i);
        Values<totals> mine{};
        mine.at[rows] = 1.0 / lanes;
        for (auto e = static_cast<Index>(t % lanes); e < length; e += lanes) {
          const auto [j, value] = a.entry(i, e);
          if (j == i) continue;
          const double back = a.at(j, i);
          const double theirs = a.diagonal(j);
          const bool is_opposite = j / size != i / size && are_opposite(value, back);
          if (j / size != i / size) {
            const double coupling = smaller(1.0, skew_coupling(value, back, own, theirs));
            mine.at[skew] += coupling;
            mine.at[opposite] += is_opposite ? coupling : 0;
          }
          const double unit = sqrt(fabs(own)) * sqrt(fabs(theirs));
          const double gap = ratio(fabs(value - back), unit);
          mine.at[difference] += gap;
          mine.at[opposite_gap] += is_opposite ? gap : 0;
          mine.at[sum] += ratio(fabs(value + back), unit);
          mine.at[one_way] += ratio(value, own) * ratio(back, theirs) > 0 ? 0 : gap;
          mine.at[lopsided] += gap > lopsided_difference ? 1 : 0;
        }
        return mine;
      });
}

double asymmetry_of(const Values<totals>& total) {
  return total.at[difference] < total.at[sum] ? total.at[difference] / total.at[sum] : 1;
}

}  // namespace

bool measure_asymmetry(const Exec& exec, const Matrix& A, const ScalarEntries& entries,
                       MatrixFacts& facts) {
  Values<totals> total = measure(exec, A, entries, true);
  facts.has_skew_couplings = total.at[skew] > least_skew_per_row * total.at[rows] ||
                             total.at[opposite] > least_opposite_per_row * total.at[rows] ||
                             (asymmetry_of(total) > largest_mild_asymmetry &&
                              total.at[opposite_gap] > opposite_share * total.at[difference]);
  if (facts.zero_diagonals > 0) {
    facts.asymmetry = 1;
    return false;
  }
  if (asymmetry_of(total) <= largest_mild_asymmetry) total = measure(exec, A, entries, false);
  facts.asymmetry = asymmetry_of(total);
  facts.has_lopsided_rows = total.at[lopsided] > 0;
  return total.at[one_way] <= most_one_way_share * (total.at[difference] + total.at[sum]);
}

}  // namespace plinthos::PLINTHOS_BACKEND
