#include "preparation/split_facts.hpp"

#include "comm/sums.hpp"
#include "sparse/lanczos.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Enough to find the ends of a mass matrix's spectrum to a few percent.
constexpr int lanczos_steps = 8;
/// A mass matrix's spectrum hardly depends on its coefficient. It is taken to be as before while
/// the constant vector's quotient moves by less than this share.
constexpr double same_spectrum = 0.01;
/// A row whose sum is below this share of its diagonal sums to zero.
constexpr double zero_sum = 1e-8;
/// Degenerate elements may give this share of the constraints the wrong sign.
constexpr double stray_share = 0.01;
/// F's sums are taken over at most about this many of its block rows.
constexpr Index sampled_rows = 8192;

/// From a sample of F's rows. Its least eigenvalue is that of the constant vector.
void sample_free_rows(const Exec& exec, const Problem& F, SplitFacts& facts) {
  enum Total { rows, massive, sum, diagonal, skew, totals };
  const Matrix& A = F.A;
  const Matrix mirrored = F.is_symmetric ? A.borrow() : with_ghost_rows(exec, A, *A.halo);
  const auto spacing = static_cast<Index>(A.partition.total() / sampled_rows + 1);
  const Index samples = A.rows / spacing * A.height;
  Array<Values<totals>> of_rows(exec, samples);
  Values<totals>* of_row = of_rows.data();
  for_each_lane(
      exec, "sample free rows", samples, warp_size,
      [=, a = A.view(), mirror = mirrored.view(), is_symmetric = F.is_symmetric,
       d = F.reference.data()] PLINTHOS_DEVICE(Index t, Group group) {
        const int size = a.height;
        const int r = t % size;
        const Index i = t / size * spacing + static_cast<Index>(scramble(t / size) % spacing);
        double row_sum = 0;
        double row_skew = 0;
        for (Index k = a.begin(i) + group.lane; k < a.end(i); k += group.size) {
          const Index back = is_symmetric ? -1 : mirror.find(a.columns[k], i);
          for (int c = 0; c < size; ++c) {
            const double value = a.block(k)[r * size + c];
            row_sum += value;
            if (is_symmetric) continue;
            row_skew += fabs(value - (back < 0 ? 0 : mirror.block(back)[c * size + r]));
          }
        }
        row_sum = group.sum(row_sum);
        row_skew = group.sum(row_skew);
        const double own = d[Size{i} * size + r];
        if (group.lane > 0) return;
        of_row[t] = {{1, fabs(row_sum) > zero_sum * own ? 1.0 : 0.0, row_sum, own, row_skew}};
      });
  const auto total = reduce_over_ranks<Sum, totals>(
      exec, A.comm(), "sum samples", samples, [=] PLINTHOS_DEVICE(Size t) { return of_row[t]; });
  facts.massive_share = ratio(total.at[massive], total.at[rows]);
  facts.skewness = ratio(total.at[skew], 2 * total.at[diagonal]);
  facts.least_eigenvalue = facts.greatest_eigenvalue = facts.constant_eigenvalue =
      F.sign * ratio(total.at[sum], total.at[diagonal]);
}

/// Returns whether D has one sign.
bool count_free_rows(const Exec& exec, const SplitSystem& split, SplitFacts& facts) {
  const auto counts = reduce_over_ranks<Sum, 2>(
      exec, split.G.comm(), "count free rows", split.G.rows,
      [g = split.G.view(), d = split.diagonal.data(), sign = split.F.sign] PLINTHOS_DEVICE(Size i) {
        const auto [begin, end] = g.span(static_cast<Index>(i));
        bool is_coupled = false;
        for (Index k = begin; k < end && !is_coupled; ++k) is_coupled = g.values[k] != 0;
        return Values<2>{{is_coupled ? 1.0 : 0.0, sign * d[i] < 0 ? 1.0 : 0.0}};
      });
  facts.coupled_share = ratio(counts.at[0], static_cast<double>(split.free.partition().total()));
  return counts.at[1] == 0;
}

/// Returns whether the signs of C − B·D⁻¹·G are regular.
bool count_constraints(const Exec& exec, const SplitSystem& split, SplitFacts& facts) {
  enum Count { strays, zeros, corner, products, counts };
  const Matrix& C = split.C;
  Array<double> spreads(exec, C.rows);
  double* spread = spreads.data();
  const auto total = reduce_over_ranks<Sum, counts>(
      exec, C.comm(), "count constraints", C.rows,
      [=, c = C.view(), b = split.B.view(), s = split.coupling_diagonal.data(),
       sign = split.schur_sign] PLINTHOS_DEVICE(Size row) {
        const auto i = static_cast<Index>(row);
        double own = 0;
        double others = 0;
        for (Index k = c.begin(i); k < c.end(i); ++k) {
          own += c.columns[k] == i ? c.values[k] : 0;
          others += c.columns[k] == i ? 0 : fabs(c.values[k]);
        }
        const double schur = sign * (own - mass_weight * s[i]);
        spread[i] = 1 + ratio(others, fabs(schur));
        return Values<counts>{{schur < 0 ? 1.0 : 0.0, schur == 0 ? 1.0 : 0.0, fabs(own) + others,
                               square<double>(b.length(i))}};
      });
  facts.corner_spread =
      reduce_over_ranks<Largest, 1>(exec, C.comm(), "corner spread", C.rows,
                                    [=] PLINTHOS_DEVICE(Size i) { return Values<1>{{spread[i]}}; })
          .at[0];
  facts.has_corner = total.at[corner] > 0;
  const Matrix& F = split.F.A;
  const double entries = static_cast<double>(F.entries()) * F.area() * split.F.copies;
  facts.augmentation_fill = ratio(total.at[products], C.comm().reduce(entries, Reduction::sum));
  return total.at[zeros] == 0 &&
         total.at[strays] <= stray_share * static_cast<double>(facts.constraints);
}

}  // namespace

SplitFacts examine_split(const Exec& exec, const SplitSystem& split,
                         const std::optional<SplitFacts>& last) {
  const Phase phase(exec, "split facts");
  const Problem& F = split.F;
  SplitFacts facts;
  facts.constraints = split.constraints.partition().total();
  facts.node_size = F.A.height;
  facts.copies = F.copies;
  facts.modes = F.modes.count;
  facts.has_vertex_space = F.embedded_space != nullptr;
  facts.has_given_schur = split.given_schur.has_value();
  const bool has_one_sign = count_free_rows(exec, split, facts);
  facts.has_regular_signs = count_constraints(exec, split, facts) && has_one_sign;
  sample_free_rows(exec, F, facts);
  if (facts.least_eigenvalue < mass_like_eigenvalue || facts.skewness >= slight_skewness)
    return facts;
  if (last && std::abs(last->constant_eigenvalue / facts.constant_eigenvalue - 1) < same_spectrum) {
    facts.least_eigenvalue = last->least_eigenvalue;
    facts.greatest_eigenvalue = last->greatest_eigenvalue;
    return facts;
  }
  const RitzValues ends = lanczos(exec, F.A, F.reference, lanczos_steps);
  facts.least_eigenvalue = F.sign > 0 ? ends.least : -ends.greatest;
  facts.greatest_eigenvalue = F.sign > 0 ? ends.greatest : -ends.least;
  return facts;
}

}  // namespace plinthos::PLINTHOS_BACKEND
