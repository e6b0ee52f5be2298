#include "coarsening/tied_nodes.hpp"

#include "coarsening/galerkin_coarsener.hpp"
#include "coarsening/reference_diagonal.hpp"
#include "comm/sums.hpp"
#include "sparse/filter.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// A tied node's diagonal is at least this many times that of some neighbour. Softer springs cost
/// aggregation only a few iterations.
constexpr double least_stiffness = 20;
/// Its weights sum to one, so its row sums to about its diagonal in magnitude. The rows of the
/// nodes that it follows, which are also coupled to each other, sum to more.
constexpr double largest_row_share = 1.2;
/// Weights below this are left out. The new unknown makes up for them.
constexpr double least_weight = 1e-3;
/// Of two nodes that both seem tied and have this weight for each other, one must stay free.
constexpr double least_rival_weight = 0.05;

/// A spring of stiffness κ adds κ·w₁·w₂ between two nodes that are followed, and other springs add
/// more. Between the ends of a quadratic element's edge there is at most half of that.
constexpr double least_repulsion = 0.9;

/// An interface holds more than one node in a thousand even at 10⁹ nodes. A few springs that the
/// sample misses cost a few iterations.
constexpr int sampled_nodes = 2048;
/// Where more nodes than this share seem tied, that is the way of the elements.
constexpr double largest_tied_share = 0.25;

struct Springs {
  CsrView a;
  const double* reference;  ///< extended
  int sign;

  PLINTHOS_INLINE double trace(Index k) const {
    double sum = 0;
    for (int r = 0; r < a.height; ++r) sum += a.block(k)[r * (a.width + 1)];
    return sign * sum;
  }

  PLINTHOS_INLINE double stiffness(Index node) const {
    double sum = 0;
    for (int r = 0; r < a.height; ++r) sum += reference[Size{node} * a.height + r];
    return sum;
  }

  PLINTHOS_INLINE bool seems_tied(Index i) const {
    const double own = stiffness(i);
    double softest = own;
    for (Index k = a.begin(i); k < a.end(i); ++k)
      softest = smaller(softest, stiffness(a.columns[k]));
    if (own < least_stiffness * softest) return false;
    double sum = 0;
    double magnitudes = 0;
    for (Index k = a.begin(i); k < a.end(i); ++k) {
      sum -= a.columns[k] == i ? 0 : trace(k);
      magnitudes += a.columns[k] == i ? 0 : fabs(trace(k));
    }
    return sum * largest_row_share > own && magnitudes < largest_row_share * own;
  }

  /// Whether the two nodes that i follows most push each other away, as CᵀC makes them and no jump
  /// in a coefficient does. Where both are on other ranks, the other signs must do.
  PLINTHOS_INLINE bool joins_rivals(Index i, Index owned) const {
    Candidate first{0, -1};
    Candidate second{0, -1};
    for (Index k = a.begin(i); k < a.end(i); ++k) {
      const Candidate next{-trace(k), a.columns[k]};
      second = second.best_of(next.value > first.value ? first : next);
      if (next.value > first.value) first = next;
    }
    if (second.position < 0) return false;
    const Index row = smaller(first.position, second.position);
    if (row >= owned) return true;
    const Index k = a.find(row, larger(first.position, second.position));
    const double expected = first.value * (second.value / stiffness(i));
    return k >= 0 && second.value > least_rival_weight * first.value &&
           trace(k) > least_repulsion * expected;
  }
};

/// 1 for each tied node; extended.
Array<Index> flag_tied(const Exec& exec, const Matrix& A, const Springs& springs) {
  Array<Index> candidates(exec, A.halo->extended());
  Array<Index> flags(exec, A.halo->extended());
  Index* candidate = candidates.data();
  for_each(exec, "seem tied", A.rows,
           [=] PLINTHOS_DEVICE(Index i) { candidate[i] = springs.seems_tied(i) ? 1 : 0; });
  A.halo->update(exec, candidate);
  for_each(exec, "flag tied", A.rows,
           [=, global = A.halo->numbering(), flag = flags.data()] PLINTHOS_DEVICE(Index i) {
             const CsrView& a = springs.a;
             bool is_tied = candidate[i] != 0;
             for (Index k = a.begin(i); is_tied && k < a.end(i); ++k) {
               const Index j = a.columns[k];
               const bool is_rival = candidate[j] != 0 &&
                                     -springs.trace(k) > least_rival_weight * springs.stiffness(i);
               const bool yields = springs.stiffness(j) == springs.stiffness(i)
                                       ? global(j) > global(i)
                                       : springs.stiffness(j) < springs.stiffness(i);
               is_tied = !(is_rival && yields);
             }
             flag[i] = is_tied ? 1 : 0;
           });
  A.halo->update(exec, flags.data());
  return flags;
}

/// The identity, but for the rows of the tied nodes: W = −A_ii⁻¹·A_ij, and I − ΣW on the diagonal.
Matrix following_basis(const Exec& exec, const Problem& fine) {
  const Matrix& A = fine.A;
  const int size = A.height;
  const Array<double> references = extend(exec, *A.halo, fine.reference, size);
  const Springs springs{A.view(), references.data(), fine.sign};
  const Array<Index> flags = flag_tied(exec, A, springs);
  Matrix P = filter(exec, A, [=, is_tied = flags.data()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
    const Index j = springs.a.columns[k];
    return j == i || (is_tied[i] != 0 && is_tied[j] == 0 &&
                      fabs(springs.trace(k)) > least_weight * springs.stiffness(i));
  });
  scale_rows(exec, invert_blocks(exec, diagonal_blocks(exec, A), size), -1, P);
  for_each(exec, "complete basis", Size{A.rows} * A.area(),
           [=, p = P.view(), values = P.values.data()] PLINTHOS_DEVICE(Size t) {
             const auto i = static_cast<Index>(t / (size * size));
             const auto e = static_cast<int>(t % (size * size));
             const Index own = p.find(i, i);
             double rest = e % (size + 1) == 0 ? 1 : 0;
             for (Index k = p.begin(i); k < p.end(i); ++k) rest -= k == own ? 0 : p.block(k)[e];
             if (own >= 0) values[Size{own} * size * size + e] = rest;
           });
  return P;
}

class TiedCoarsener : public GalerkinCoarsener {
 public:
  using GalerkinCoarsener::GalerkinCoarsener;

  /// Which nodes are tied, and to which, depends on the values.
  bool can_reuse() const override { return false; }

 private:
  std::optional<Prolongator> make_prolongator(const Problem& fine,
                                              const Scaling& /*smoother*/) override {
    return Prolongator{following_basis(exec_, fine), fine.modes.borrow()};
  }

  void complete(const Problem& fine, const Matrix& /*R*/, Problem& coarse) override {
    coarse.reference = reference_diagonal(exec_, coarse.A);
    coarse.fixed_rows = fine.fixed_rows.borrow();
  }
};

}  // namespace

bool has_tied_nodes(const Exec& exec, const Problem& problem) {
  const Matrix& A = problem.A;
  const Array<double> references = extend(exec, *A.halo, problem.reference, A.height);
  const auto counts = reduce_over_ranks<Sum, 3>(
      exec, A.comm(), "sample tied nodes", A.rows > 0 ? sampled_nodes : 0,
      [springs = Springs{A.view(), references.data(), problem.sign},
       rows = A.rows] PLINTHOS_DEVICE(Size t) {
        const auto i = static_cast<Index>(scramble(t) % rows);
        const bool seems_tied = springs.seems_tied(i);
        return Values<3>{
            {1, seems_tied ? 1.0 : 0.0, seems_tied && springs.joins_rivals(i, rows) ? 1.0 : 0.0}};
      });
  return counts.at[2] > counts.at[1] / 2 && counts.at[1] < largest_tied_share * counts.at[0];
}

std::unique_ptr<Coarsener> make_tied_coarsener(const Exec& exec) {
  return std::make_unique<TiedCoarsener>(exec);
}

}  // namespace plinthos::PLINTHOS_BACKEND
