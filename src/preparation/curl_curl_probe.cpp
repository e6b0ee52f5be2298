#include "preparation/curl_curl_probe.hpp"

#include "comm/sums.hpp"
#include "smoothers/scaling.hpp"
#include "sparse/packed.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Lowest-order edges have 16 entries a row on tetrahedra and 33 on hexahedra, and faces fewer.
constexpr double longest_mean_row = 36;
/// Their couplings follow orientations, and so have both signs about equally. Those of nodal
/// elements are mostly of one.
constexpr double least_share_of_each_sign = 0.25;
/// Scaled to a unit diagonal, their squares sum to a half or more in a row. Those of a quadratic
/// mass matrix, which also has both signs, sum to a quarter.
constexpr double least_squares = 0.35;

/// Flat nodal elements have both signs too, but nearly all their rows sum to zero within rounding.
constexpr double balanced_share = 1e-9;
constexpr double most_balanced_rows = 0.8;

/// The gradients are a seventh of the edges of a tetrahedral mesh, and more of any other.
constexpr double least_stubborn_share = 0.08;
/// After this many steps, doubling their number takes less than this share of what is left.
constexpr int steps = 32;
constexpr double most_late_decay = 0.4;

enum Tally {
  sampled_rows,
  coupled_rows,
  balanced_rows,
  couplings,
  positive,
  negative,
  squares,
  tallies
};

Values<tallies> sample_couplings(const Exec& exec, const Problem& problem) {
  const Matrix& A = problem.A;
  constexpr int samples = 256;
  constexpr int lanes = 16;
  constexpr Index most_entries = 128;
  return reduce_over_ranks<Sum, tallies>(
      exec, A.comm(), "sample signs", A.rows > 0 ? samples * lanes : 0,
      [a = A.view(), rows = A.rows, sign = problem.sign,
       diagonal = problem.reference.data()] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t / lanes) % rows);
        const Index end = a.begin(i) + smaller(a.length(i), most_entries);
        Values<tallies> sums{};
        for (Index k = a.begin(i) + static_cast<int>(t % lanes); k < end; k += lanes) {
          const Index j = a.columns[k];
          const double unit = sqrt(diagonal[i]) * sqrt(diagonal[j < rows ? j : i]);
          const double coupling = j == i ? 0 : ratio(sign * a.values[k], unit);
          sums.at[squares] += square(coupling);
          sums.at[couplings] += coupling != 0 ? 1 : 0;
          sums.at[positive] += larger(coupling, 0.0);
          sums.at[negative] += larger(-coupling, 0.0);
        }
        if (t % lanes > 0) return sums;
        sums.at[sampled_rows] = 1;
        double row_sum = 0;
        walk<8>(
            Alone{}, a.begin(i), end, [&](Index k) { return pair_of(a.columns[k], a.values[k]); },
            [&](Index /*k*/, Pair<Index, double> entry) {
              row_sum += entry.second;
              if (entry.first != i && entry.second != 0) sums.at[coupled_rows] = 1;
            });
        sums.at[balanced_rows] = fabs(row_sum) < balanced_share * diagonal[i] ? 1 : 0;
        return sums;
      });
}

double squared_norm(const Exec& exec, const Communicator& comm, const Array<float>& x) {
  return reduce_over_ranks<Sum, 1>(exec, comm, "squared norm", x.size(),
                                   [entry = x.data()] PLINTHOS_DEVICE(Size i) {
                                     return Values<1>{{square<double>(entry[i])}};
                                   })
      .at[0];
}

/// Smooths Â·x = 0 from random signs, by Chebyshev polynomials of the fourth kind.
bool resists_smoothing(const Exec& exec, const Problem& problem, double coupled_share) {
  const Matrix& A = problem.A;
  const Scaling scaling = definite_scaling(exec, A, problem.reference, problem.sign);
  const PackedMatrix scaled = pack(exec, A, Storage::fp32, {&scaling.left, &scaling.right});
  Array<float> x(exec, A.rows);
  Array<float> other = zeros<float>(exec, A.rows);
  for_each(exec, "random signs", A.rows,
           [first = A.partition.first(), to = x.data()] PLINTHOS_DEVICE(Index i) {
             to[i] = noise(first + i) < 0 ? -1.0F : 1.0F;
           });
  A.comm().checkpoint();

  const double start = coupled_share * static_cast<double>(A.global_unknowns());
  double left = 1;
  double left_before = 1;
  for (int k = 0; k < steps; ++k) {
    const double momentum = k == 0 ? 0 : (2.0 * k - 1) / (2 * k + 3);
    const double weight = (8.0 * k + 4) / (2 * k + 3);
    apply(exec, scaled, x.data(), other.data(),
          {-weight, 1 + momentum, x.data(), -momentum, other.data()});
    x.swap(other);
    const bool has_doubled = k > 0 && (k & (k + 1)) == 0;
    if (!has_doubled) continue;
    left_before = std::exchange(left, squared_norm(exec, A.comm(), x) / start);
    if (left < least_stubborn_share || left > left_before) return false;
  }
  return left >= (1 - most_late_decay) * left_before;
}

}  // namespace

bool looks_like_curl_curl(const Exec& exec, const Problem& problem) {
  if (problem.A.height > 1 || !problem.is_symmetric || problem.modes.are_given()) return false;
  const Phase phase(exec, "curl-curl probe");
  const Values<tallies> sample = sample_couplings(exec, problem);
  const double both = sample.at[positive] + sample.at[negative];
  const bool may_be =
      sample.at[balanced_rows] < most_balanced_rows * sample.at[coupled_rows] &&
      sample.at[squares] > least_squares * sample.at[coupled_rows] &&
      sample.at[couplings] < longest_mean_row * sample.at[coupled_rows] &&
      smaller(sample.at[positive], sample.at[negative]) > least_share_of_each_sign * both;
  return may_be &&
         resists_smoothing(exec, problem, sample.at[coupled_rows] / sample.at[sampled_rows]);
}

}  // namespace plinthos::PLINTHOS_BACKEND
