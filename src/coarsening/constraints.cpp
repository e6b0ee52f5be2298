#include "coarsening/constraints.hpp"

#include "coarsening/reference_diagonal.hpp"
#include "comm/sums.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/examine.hpp"
#include "sparse/regroup.hpp"
#include "sparse/remote_rows.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The kinds, where the rows with a positive score that are not fixed are the constraints.
template <class Score>
Array<Kind> classify(const Exec& exec, const Matrix& A, const Score& score) {
  Array<Kind> kinds(exec, A.halo->extended());
  for_each(exec, "classify", A.rows,
           [=, a = A.view(), kind = kinds.data()] PLINTHOS_DEVICE(Index i) {
             bool is_alone = true;
             for (Index k = a.begin(i); k < a.end(i) && is_alone; ++k)
               is_alone = a.columns[k] == i || a.values[k] == 0;
             kind[i] = is_alone ? Kind::fixed : score(i) > 0 ? Kind::constraint : Kind::free;
           });
  A.halo->update(exec, kinds.data());
  return kinds;
}

struct Census {
  double free;
  double constraints;
};

/// Counts the unknowns first, first + stride, …
Census count(const Exec& exec, const Matrix& A, const Array<Kind>& kinds, int first = 0,
             int stride = 1) {
  const auto counts = reduce_over_ranks<Sum, 2>(
      exec, A.comm(), "census", A.rows / stride, [=, kind = kinds.data()] PLINTHOS_DEVICE(Size k) {
        const Kind mine = kind[first + k * stride];
        return Values<2>{{mine == Kind::free ? 1.0 : 0.0, mine == Kind::constraint ? 1.0 : 0.0}};
      });
  return {counts.at[0], counts.at[1]};
}

/// A gradient's entry and its negative in the divergence count even where a stiff C dwarfs them.
PLINTHOS_INLINE double skew_share(double ij, double ji, double ii, double jj) {
  constexpr double least_of_opposites = 0.01;
  const double coupling = smaller(skew_coupling(ij, ji, ii, jj), 1e100);
  return coupling > 0 && are_opposite(ij, ji) ? larger(coupling, least_of_opposites) : coupling;
}

// Constraints are the fewer side of the skew couplings, so their sums of them are the larger. The
// score is how far a row's logarithmic sum exceeds its partners'; a few sweeps make it agree with
// theirs.
Array<double> skew_scores(const Exec& exec, const Matrix& A, const Array<double>& diagonal) {
  const Matrix mirrored = with_ghost_rows(exec, A, *A.halo);
  const Array<double> diagonals = extend(exec, *A.halo, diagonal);
  Array<double> shares(exec, A.entries());
  Array<double> scores(exec, A.halo->extended());
  Array<double> sums(exec, A.rows);
  const CsrView a = A.view();
  double* share = shares.data();
  double* sum = sums.data();
  for_each(exec, "skew couplings", A.rows,
           [=, mirror = mirrored.view(), d = diagonals.data(),
            score = scores.data()] PLINTHOS_DEVICE(Index i) {
             double total = 0;
             for (Index k = a.begin(i); k < a.end(i); ++k) {
               const Index j = a.columns[k];
               const Index back = mirror.find(j, i);
               total += share[k] =
                   back < 0 ? 0 : skew_share(a.values[k], mirror.values[back], d[i], d[j]);
             }
             sum[i] = total;
             score[i] = log(total + 1e-3);
           });
  for (int sweep = 0; sweep < 6; ++sweep) {
    A.halo->update(exec, scores.data());
    Array<double> next(exec, scores.size());
    for_each(exec, "skew scores", A.rows,
             [=, score = scores.data(), to = next.data()] PLINTHOS_DEVICE(Index i) {
               double around = 0;
               for (Index k = a.begin(i); k < a.end(i); ++k)
                 around += share[k] * score[a.columns[k]];
               to[i] = sum[i] > 0.02 ? (score[i] - around / sum[i]) / 2 : 0;
             });
    scores = std::move(next);
  }
  return scores;
}

/// By the plainest evidence there is: zeros on the diagonal, the rarer sign there, or the
/// couplings.
Array<Kind> find_kinds(const Exec& exec, const Matrix& A, const MatrixFacts& facts) {
  const Array<double> diagonal = diagonal_blocks(exec, A);
  const double* d = diagonal.data();
  const auto is_zero = [=] PLINTHOS_DEVICE(Index i) -> double { return d[i] == 0 ? 1 : 0; };
  if (100 * facts.zero_diagonals >= A.global_unknowns()) return classify(exec, A, is_zero);

  const Census by_sign =
      count(exec, A, classify(exec, A, [=] PLINTHOS_DEVICE(Index i) -> double { return -d[i]; }));
  if (by_sign.free > 0 && by_sign.constraints > 0) {
    const double rarer = by_sign.constraints <= by_sign.free ? -1 : 1;
    return classify(exec, A,
                    [=] PLINTHOS_DEVICE(Index i) -> double { return rarer * d[i] + is_zero(i); });
  }
  if (facts.zero_diagonals > 0 && facts.is_symmetric) return classify(exec, A, is_zero);
  const Array<double> scores = skew_scores(exec, A, diagonal);
  return classify(exec, A, [=, score = scores.data()] PLINTHOS_DEVICE(Index i) -> double {
    return score[i] - 0.03 + 1e9 * is_zero(i);
  });
}

/// Gives each place in a node the kind that most of its unknowns have, unless too many disagree.
bool align_with_nodes(const Exec& exec, const Matrix& A, int node_size, bool is_certain,
                      Array<Kind>& kinds) {
  std::uint64_t places = 0;
  for (int place = 0; place < node_size; ++place) {
    const Census census = count(exec, A, kinds, place, node_size);
    const bool is_constraint = census.constraints > census.free;
    const double dissent = is_constraint ? census.free : census.constraints;
    if (dissent > (is_certain && !is_constraint ? 0 : 0.25 * (census.free + census.constraints)))
      return false;
    places |= std::uint64_t{is_constraint} << place;
  }
  kinds = classify(exec, A, [=] PLINTHOS_DEVICE(Index i) -> double {
    return static_cast<double>(places >> i % node_size & 1U);
  });
  return true;
}

Array<Kind> last_field(const Exec& exec, const Matrix& A, const GivenFields& given) {
  return classify(exec, A,
                  [field = given.of_unknown.data(), last = given.count - 1] PLINTHOS_DEVICE(
                      Index i) -> double { return field[i] == last ? 1 : 0; });
}

Array<Kind> classify_by(const Exec& exec, const Matrix& A, const Array<double>& scores) {
  return classify(exec, A,
                  [score = scores.data()] PLINTHOS_DEVICE(Index i) -> double { return score[i]; });
}

}  // namespace

std::optional<Fields> find_fields(const Exec& exec, const Matrix& A, int node_size,
                                  const MatrixFacts& facts, const GivenFields* given) {
  const Phase phase(exec, "constraints");
  const bool is_told = given != nullptr && given->count > 1;
  Fields fields{is_told ? last_field(exec, A, *given) : find_kinds(exec, A, facts)};
  const bool is_certain = is_told || facts.zero_diagonals > 0;
  if (node_size > 1 && align_with_nodes(exec, A, node_size, is_certain, fields.kinds))
    fields.node_size = node_size;
  // Block Jacobi copes with whatever does not fit the nodes, unless their blocks have zeros to
  // divide by.
  if (fields.node_size != node_size && !is_certain) return {};
  const Census census = count(exec, A, fields.kinds);
  // A few stray scores, as along a boundary, are no field.
  const double fewest = is_certain ? 0 : 0.03 * census.free;
  if (census.constraints <= fewest || census.free == 0) return {};
  if (census.constraints > census.free && !is_told) return {};
  return fields;
}

std::optional<SaddlePoint> find_saddle_point(const Exec& exec, const Matrix& A,
                                             const MatrixFacts& facts, const GivenFields* given) {
  Matrix scalars = ungroup(exec, A, true);
  std::optional<Fields> fields = find_fields(exec, scalars, A.height, facts, given);
  if (!fields) return {};
  return SaddlePoint{std::move(scalars), std::move(*fields)};
}

Fields restrict_fields(const Exec& exec, const Matrix& R, const Fields& fields,
                       const Matrix& coarse) {
  const Array<double> reach =
      restrict_reference(exec, R, indicator(exec, fields, R.halo->owned(), true), true);
  return {classify_by(exec, coarse, reach), fields.node_size};
}

Array<double> indicator(const Exec& exec, const Fields& fields, Index rows, bool of_constraints) {
  Array<double> values(exec, rows);
  for_each(exec, "indicator", rows,
           [=, kind = fields.kinds.data(), to = values.data()] PLINTHOS_DEVICE(Index i) {
             to[i] = (kind[i] == Kind::constraint) == of_constraints ? 1 : 0;
           });
  return values;
}

}  // namespace plinthos::PLINTHOS_BACKEND
